"""What kind of file an attachment is, by its extension."""

import posixpath
from mimetypes import MimeTypes

UNKNOWN_TYPE = "application/octet-stream"

# Spelled out, because Python's own table differs between versions and lacks several of these.
_PLAYABLE = {
    ".apng": "image/apng",
    ".avif": "image/avif",
    ".bmp": "image/bmp",
    ".gif": "image/gif",
    ".ico": "image/x-icon",
    ".jpeg": "image/jpeg",
    ".jpg": "image/jpeg",
    ".png": "image/png",
    ".svg": "image/svg+xml",
    ".webp": "image/webp",
    ".aac": "audio/aac",
    ".flac": "audio/flac",
    ".m4a": "audio/mp4",
    ".mp3": "audio/mpeg",
    ".oga": "audio/ogg",
    ".ogg": "audio/ogg",
    ".opus": "audio/ogg",
    ".wav": "audio/wav",
    ".m4v": "video/mp4",
    ".mkv": "video/x-matroska",
    ".mov": "video/quicktime",
    ".mp4": "video/mp4",
    ".ogv": "video/ogg",
    ".webm": "video/webm",
}
_KNOWN = MimeTypes().types_map[True] | {".canvas": "application/json", ".md": UNKNOWN_TYPE}
_ALSO_TEXT = (".base", ".css", ".edn", ".js", ".log", ".mjs", ".org", ".toml", ".yaml", ".yml")


def playable_type(path: str) -> str | None:
    """The content type of an image, a sound or a video that a page can show in place."""
    return _PLAYABLE.get(_extension(path))


def content_type(path: str) -> str:
    # Scripts and styles are plain text, or the dashboard's CSP would accept them as its own.
    if _extension(path) in _ALSO_TEXT:
        return "text/plain"
    return playable_type(path) or _KNOWN.get(_extension(path), UNKNOWN_TYPE)


def _extension(path: str) -> str:
    return posixpath.splitext(path)[1].lower()
