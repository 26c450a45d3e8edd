"""Reads a vault's files safely, and turns their bytes and names into text that Postgres accepts."""

import codecs
import errno
import hashlib
import os
import stat
import unicodedata
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

MAX_NOTE_BYTES = 4 * 1024 * 1024

# UTF-32 comes first because its little-endian mark begins with UTF-16's.
BYTE_ORDER_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8-sig"),
)


@dataclass(frozen=True, slots=True)
class Decoded:
    text: str
    warning: str | None = None


def open_file(root: Path, disk_path: str | bytes) -> BinaryIO:
    """Opens a regular file below `root`, or raises OSError. No symbolic link below the root is followed."""
    *folders, name = parts = os.fsencode(disk_path).split(b"/")
    if any(part in (b"", b".", b"..") or b"\0" in part for part in parts):
        raise FileNotFoundError(errno.ENOENT, "Not a path inside the vault")
    # Each step opens from the last one's descriptor, so swapping in a link midway gains nothing.
    parent = os.open(root, os.O_RDONLY | os.O_DIRECTORY)
    try:
        for folder in folders:
            child = os.open(folder, os.O_RDONLY | os.O_DIRECTORY | os.O_NOFOLLOW, dir_fd=parent)
            os.close(parent)
            parent = child
        # Without O_NONBLOCK, opening a FIFO waits for a writer.
        flags = os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK
        try:
            # Memory takes a topic file's access time to mean that somebody has seen it. Only an owner may spare it.
            descriptor = os.open(name, flags | getattr(os, "O_NOATIME", 0), dir_fd=parent)
        except PermissionError:
            descriptor = os.open(name, flags, dir_fd=parent)
    finally:
        os.close(parent)
    if not stat.S_ISREG(os.fstat(descriptor).st_mode):
        os.close(descriptor)
        raise OSError(errno.EINVAL, "Not a regular file")
    return os.fdopen(descriptor, "rb", buffering=0)


def read_bytes(root: Path, disk_path: str | bytes) -> bytes:
    """A note's bytes. Raises OSError, with EFBIG for one over the size limit."""
    with open_file(root, disk_path) as file:
        size, data = os.fstat(file.fileno()).st_size, b""
        # A file may grow while it is read, and some mounts report no true size.
        while size <= MAX_NOTE_BYTES and (piece := file.read(max(size, 65_536))):
            data += piece
            size = max(size, len(data))
    if size > MAX_NOTE_BYTES:
        raise OSError(errno.EFBIG, f"Larger than the limit of {MAX_NOTE_BYTES >> 20} MiB")
    return data


def digest_of(data: bytes) -> str:
    return hashlib.blake2b(data, digest_size=16).hexdigest()


def unreadable(error: OSError) -> str:
    """The warning for a note whose content could not be had."""
    return f"its content is not indexed ({error.strerror or error})"


def decode(data: bytes) -> Decoded:
    """Never fails. The text has no byte order mark, NUL or lone surrogate, and its lines end in LF."""
    encoding = next((name for mark, name in BYTE_ORDER_MARKS if data.startswith(mark)), "utf-8")
    warning = None
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError:
        text = data.decode(encoding, "replace")
        damaged = text.count("\ufffd")
        # Mostly valid UTF-8 with a torn character would be ruined by a single-byte reading.
        if encoding == "utf-8" and len(text) - len(text.encode("ascii", "ignore")) < 2 * damaged:
            text = data.decode("cp1252", "replace")
            warning = "it is not UTF-8, so it was read as Windows-1252; save it as UTF-8"
        else:
            warning = "some of its bytes are not valid text; save it as UTF-8"
    if "\0" in text:
        text = text.replace("\0", "")
        warning = "it holds NUL bytes, which were left out; save it as UTF-8"
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    return Decoded(text, warning)


def shown_path(disk_path: str) -> str:
    """The path that the API uses: NFC, with a name that is not UTF-8 read as Windows-1252."""
    if disk_path.isascii():
        return disk_path
    return nfc("/".join(map(_decode_name, os.fsencode(disk_path).split(b"/"))))


def _decode_name(name: bytes) -> str:
    try:
        return name.decode()
    except UnicodeDecodeError:
        return name.decode("cp1252", "replace")


def nfc(text: str) -> str:
    return unicodedata.normalize("NFC", text)


def fold(text: str) -> str:
    """The form in which names are compared: blind to case, composition and non-breaking spaces."""
    if text.isascii():
        return text.lower()
    return nfc(nfc(text).lower()).replace("\u00a0", " ").replace("\u202f", " ").replace("ς", "σ")
