"""Reads and replaces a file that an editor may be saving at the same moment.

Linux can tell whether another program has a file open for writing (a lease), and Linux and macOS can swap two
names in one step. So a save that slips in after the last check is seen in the file that was swapped out, and put
back. Without those, a window of a few microseconds stays open.
"""

import ctypes
import errno
import fcntl
import os
import secrets
import signal
import stat
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

MAX_BYTES = 32 * 1024 * 1024
PATIENCE_SECONDS = 0.5
TEMPORARY = ".armillary-saving-"
_LIBC = ctypes.CDLL(None, use_errno=True)
_SWAP = getattr(_LIBC, "renameat2" if sys.platform == "linux" else "renameatx_np", None)
_SWAP_FLAG = 2


class MovedError(Exception):
    """The file is no longer what the caller read. Nothing was written."""


class Content(NamedTuple):
    data: bytes
    status: os.stat_result


@contextmanager
def folder_of(root: Path, path: str, *, create: bool = False) -> Iterator[tuple[int, str]]:
    """A descriptor of the file's folder, reached through no symbolic link, and the file's name."""
    *folders, name = path.split("/")
    parent = os.open(root, os.O_RDONLY | os.O_DIRECTORY)
    try:
        for folder in folders:
            if create:
                with suppress(FileExistsError):
                    os.mkdir(folder, dir_fd=parent)
                    os.fsync(parent)
            outer, parent = parent, os.open(folder, os.O_RDONLY | os.O_DIRECTORY | os.O_NOFOLLOW, dir_fd=parent)
            os.close(outer)
        yield parent, name
    finally:
        os.close(parent)


@contextmanager
def _opened(folder: int, name: str, flags: int = os.O_RDONLY) -> Iterator[int]:
    flags |= os.O_NOFOLLOW | os.O_NONBLOCK
    try:
        # Our own reads must not count as somebody having seen the file: see `witness`.
        descriptor = os.open(name, flags | getattr(os, "O_NOATIME", 0), 0o666, dir_fd=folder)
    except PermissionError:
        descriptor = os.open(name, flags, 0o666, dir_fd=folder)
    try:
        if not stat.S_ISREG(os.fstat(descriptor).st_mode):
            raise OSError(errno.EINVAL, "It is not a regular file")
        yield descriptor
    finally:
        os.close(descriptor)


def _lease(descriptor: int) -> bool | None:
    """False while another program has the file open for writing, and None if there is no telling."""
    if sys.platform != "linux":
        return None
    try:
        # Breaking a lease signals its holder, by default fatally. This signal is ignored.
        fcntl.fcntl(descriptor, fcntl.F_SETSIG, signal.SIGURG)
        fcntl.fcntl(descriptor, fcntl.F_SETLEASE, fcntl.F_RDLCK)
    except OSError as error:
        return False if error.errno == errno.EAGAIN else None
    return True


def _content(descriptor: int) -> Content:
    status, pieces, size = os.fstat(descriptor), [], 0
    while piece := os.pread(descriptor, max(status.st_size, 65_536) if size < MAX_BYTES else 1, size):
        pieces.append(piece)
        if (size := size + len(piece)) > MAX_BYTES:
            raise OSError(errno.EFBIG, f"It is larger than {MAX_BYTES >> 20} MiB")
    return Content(b"".join(pieces), status)


def read(root: Path, path: str) -> Content | None:
    """None if there is no such file. Waits a little for a save in place to end."""
    deadline = time.monotonic() + PATIENCE_SECONDS
    while True:
        try:
            with folder_of(root, path) as (folder, name), _opened(folder, name) as descriptor:
                if _lease(descriptor) is not False or time.monotonic() > deadline:
                    return _content(descriptor)
        except FileNotFoundError:
            return None
        time.sleep(0.002)


def _write_all(descriptor: int, data: bytes) -> None:
    left = memoryview(data)
    while left:
        left = left[os.write(descriptor, left) :]
    os.fsync(descriptor)


@contextmanager
def draft(folder: int, data: bytes, like: os.stat_result | None) -> Iterator[str]:
    """The name of a hidden file that holds `data`, on disk. Whatever has that name afterwards is removed."""
    name = TEMPORARY + secrets.token_hex(8)
    try:
        with _opened(folder, name, os.O_WRONLY | os.O_CREAT | os.O_EXCL) as descriptor:
            if like:
                for owner in (like.st_uid, -1):
                    with suppress(OSError):
                        os.fchown(descriptor, owner, like.st_gid)
                with suppress(OSError):
                    os.fchmod(descriptor, stat.S_IMODE(like.st_mode))
            _write_all(descriptor, data)
        yield name
    finally:
        with suppress(OSError):
            os.unlink(name, dir_fd=folder)


def _swap(folder: int, one: str, other: str) -> bool:
    if _SWAP and _SWAP(folder, os.fsencode(one), folder, os.fsencode(other), _SWAP_FLAG) == 0:
        return True
    if _SWAP and ctypes.get_errno() == errno.ENOENT:
        raise MovedError
    return False


def _copy_attributes(descriptor: int, folder: int, drafted: str) -> None:
    if sys.platform == "linux":
        with suppress(OSError), _opened(folder, drafted) as copy:
            for attribute in os.listxattr(descriptor):
                os.setxattr(copy, attribute, os.getxattr(descriptor, attribute))


def _create(folder: int, drafted: str, name: str) -> None:
    try:
        os.link(drafted, name, src_dir_fd=folder, dst_dir_fd=folder)
    except FileExistsError:
        raise MovedError from None
    except OSError:
        if os.access(name, os.F_OK, dir_fd=folder):
            raise MovedError from None
        os.rename(drafted, name, src_dir_fd=folder, dst_dir_fd=folder)
    os.fsync(folder)


def _put_back(folder: int, drafted: str, name: str, ours: Content) -> None:
    _swap(folder, drafted, name)
    with _opened(folder, drafted) as descriptor:
        saved_again = _lease(descriptor) is False or _content(descriptor).data != ours.data
    if saved_again:
        # The editor saved twice within our one step, and its second save is the later.
        _swap(folder, drafted, name)
        kept = f"{name.removesuffix('.md')} (conflicted copy {drafted[-6:]}).md"
        os.rename(drafted, kept, src_dir_fd=folder, dst_dir_fd=folder)
    os.fsync(folder)


def install(folder: int, drafted: str, name: str, expected: bytes | None) -> None:
    """Gives the draft that name, if the file still holds `expected` (None for no file). Else raises `MovedError`."""
    if expected is None:
        _create(folder, drafted, name)
        return
    with _opened(folder, drafted) as descriptor:
        ours = _content(descriptor)
    try:
        with _opened(folder, name) as old:
            if not os.access(name, os.W_OK, dir_fd=folder):
                raise PermissionError(errno.EACCES, "It is read-only")
            _copy_attributes(old, folder, drafted)
            leased = _lease(old)

            def untouched(called: str) -> bool:
                same = os.path.samestat(os.fstat(old), os.stat(called, dir_fd=folder, follow_symlinks=False))
                if sys.platform == "linux" and leased and fcntl.fcntl(old, fcntl.F_GETLEASE) != fcntl.F_RDLCK:
                    return False
                return same and _content(old).data == expected

            if leased is False or not untouched(name):
                raise MovedError
            if not _swap(folder, drafted, name):
                os.rename(drafted, name, src_dir_fd=folder, dst_dir_fd=folder)
                os.fsync(folder)
                return
            if untouched(drafted):
                os.fsync(folder)
                # An editor may have found the old file by its name, and not yet opened it, at the first look.
                if untouched(drafted):
                    return
            _put_back(folder, drafted, name, ours)
            raise MovedError
    except FileNotFoundError:
        raise MovedError from None


def append(folder: int, name: str, expected: bytes, tail: bytes) -> None:
    """For a file that never rests long enough to be replaced. It goes in one write, after whatever is there."""
    with _opened(folder, name, os.O_RDWR | os.O_APPEND) as descriptor:
        if _content(descriptor).data != expected:
            raise MovedError
        try:
            _write_all(descriptor, tail)
        except OSError:
            if (expected + tail).startswith(_content(descriptor).data):
                os.ftruncate(descriptor, len(expected))
            raise


def replace(root: Path, path: str, change: Callable[[bytes], bytes]) -> None:
    """For the small files that no editor is expected to have open."""
    old = read(root, path)
    data = change(old.data if old else b"")
    with (
        folder_of(root, path, create=True) as (folder, name),
        draft(folder, data, old.status if old else None) as drafted,
    ):
        install(folder, drafted, name, old.data if old else None)
