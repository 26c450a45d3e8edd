"""Tells a file's format by its bytes and then by its name, and reads it."""

from dataclasses import replace
from pathlib import PurePosixPath

from armillary.domain.documents.formats.converted import (
    MAX_TEXT_BYTES,
    TOO_MUCH_TEXT,
    Converted,
    OversizedError,
    RefusedError,
)
from armillary.domain.documents.formats.escaping import printable

MARKDOWN = (".md", ".markdown", ".mdown", ".mdx")
TEXT = ("", ".txt", ".text", ".log", ".rst", ".adoc", ".org")
_OFFICE_97 = b"\xd0\xcf\x11\xe0"


def read_file(name: str, data: bytes, encoding: str | None = None) -> Converted:
    """Raises RefusedError, or whatever a library makes of a damaged file."""
    converted = _read(PurePosixPath(name).suffix.lower(), data, encoding)
    markdown = printable(converted.markdown).strip("\n").rstrip()
    if not markdown:
        raise RefusedError("it holds no text")
    if len(markdown.encode()) > MAX_TEXT_BYTES:
        raise OversizedError(TOO_MUCH_TEXT)
    return replace(converted, markdown=markdown, title=" ".join(printable(converted.title or "").split())[:200] or None)


def _read(suffix: str, data: bytes, encoding: str | None) -> Converted:
    # Each library takes a tenth of a second to load, and a process reads one file.
    if not data:
        raise RefusedError("it is empty")
    if data.startswith(b"%PDF-") or (suffix == ".pdf" and b"%PDF-" in data[:1024]):
        from armillary.domain.documents.formats.pdf import read_pdf

        return read_pdf(data)
    if data.startswith(b"PK\x03\x04"):
        from armillary.domain.documents.formats.word import read_word

        return read_word(data)
    if data.startswith(_OFFICE_97):
        if "EncryptedPackage".encode("utf-16-le") in data:
            raise RefusedError("it is encrypted. Save a copy without its password, and import that")
        raise RefusedError("it is in an old Office format. Save it as DOCX or PDF")
    if suffix in (".pdf", ".docx"):
        raise RefusedError(f"it is damaged, or is not a {suffix[1:].upper()} file. Save or download it again")
    if suffix not in MARKDOWN + TEXT:
        raise RefusedError(f"{suffix} files are not supported. Save it as PDF, DOCX, text (.txt) or markdown (.md)")
    from armillary.domain.documents.formats.text import read_markdown, read_text

    return (read_markdown if suffix in MARKDOWN else read_text)(data, encoding)
