"""Values that are only partly known, and the absolute path that a known one names."""

import posixpath
import re

UNKNOWN = "\ufdd0"
"""Stands for text that only running the script would tell. Unicode never assigns it."""
GLOB = "\ufdd1"
"""Comes before a wildcard that the shell would expand."""
MAX_PATH = 1024
_DRIVE = re.compile(r"[A-Za-z]:(?:[\\/]|\Z)")
_MOUNTED_DRIVE = re.compile(r"(?:/cygdrive)?/([A-Za-z])(?:/|\Z)")
_NOT_IN_A_NAME = re.compile(f"[\\x00-\\x1f\ud800-\udfff{UNKNOWN}]")
_DEVICE = re.compile(r"/dev(?:/|\Z)|/proc/self/fd/")
_FILE_NAME = re.compile(r"\.[A-Za-z][A-Za-z0-9]{0,9}\Z|(?:\A|/)(?:Makefile|Dockerfile|README|LICENSE|Gemfile)\Z")
_FOLDER_NAME = re.compile(r"\.d\Z|(?:\A|/)\.(?:git|github|venv|config|cache|ssh|local|claude|codex|vscode|next|tox)\Z")


def is_literal(value: str) -> bool:
    return UNKNOWN not in value and GLOB not in value


def is_windows(path: str | None) -> bool:
    return path is not None and bool(_DRIVE.match(path) or path.startswith(("\\\\", "//")))


def is_device(path: str) -> bool:
    return bool(_DEVICE.match(path))


def names_a_file(value: str) -> bool:
    """For an operand that could as well be a folder, a revision or a target."""
    return bool(_FILE_NAME.search(value)) and not _FOLDER_NAME.search(value) and "://" not in value


def base_name(value: str) -> str:
    return value.rstrip("/").rpartition("/")[2]


def absolute(path: str, cwd: str | None) -> str | None:
    """With forward slashes, and a Windows drive as `C:/`. None if any of it is unknown."""
    if not path or len(path) > MAX_PATH or _NOT_IN_A_NAME.search(path):
        return None
    if is_windows(cwd) or (cwd is None and (_DRIVE.match(path) or path.startswith("\\\\"))):
        path = path.replace("\\", "/").removeprefix("//?/")
        if mounted := _MOUNTED_DRIVE.match(path):
            path = f"{mounted[1]}:/{path[mounted.end() :]}"
        if _DRIVE.match(path):
            return f"{path[0].upper()}:{posixpath.normpath('/' + path[2:].lstrip('/'))}"
        if path.startswith("/"):
            return posixpath.normpath(path)
    elif path.startswith("/"):
        return posixpath.normpath("/" + path.lstrip("/"))
    if cwd is None:
        return None
    if cwd.startswith("~"):
        # Another machine's home, whose own path is not known.
        joined = posixpath.normpath(path if path.partition("/")[0] == "~" else f"{cwd}/{path}")
        return joined if joined.startswith("~") else None
    return absolute(f"{cwd.rstrip('/')}/{path}", cwd)
