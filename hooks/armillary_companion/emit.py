"""The hook: puts one event in the spool, makes sure that a sender is running, and exits 0.

It prints nothing, unless the host has switched on a hook that waits for an answer.

It is installed alone as ~/.armillary/emit.py and run as `emit.py SOURCE EVENT [PAYLOAD]`. Agents' settings hold that
command for good, so whatever a hook does must be decided here. It runs twice for every tool call, and therefore
imports only what is written in C: `os` alone would add a tenth to its time.
"""

import _thread
import sys
import time

if sys.platform == "win32":
    import msvcrt
    import nt as os

    _BINARY = os.O_BINARY
else:
    import fcntl
    import posix as os

    _BINARY = 0

FORMAT = 1
MAX_HEAD = 8 << 20
MAX_TAIL = 64 << 10
STDIN_SECONDS = 2
MAX_UNSENT_FILES = 10_000
MAX_UNSENT_BYTES = 256 << 20
SWITCHES = {
    "PermissionRequest": b'"approvals":true',
    "UserPromptSubmit": b'"whisper":true',
    "BeforeAgent": b'"whisper":true',
    "SessionStart": b'"briefing":true',
}
"""For each event that has a waiting hook, what config.json holds when it is on. Parsing would cost every host."""
_PASSED_ON = (b"HOME", b"PATH", b"LANG", b"LC_ALL", b"LC_CTYPE", b"SSL_CERT_FILE", b"SSL_CERT_DIR")


def read_stdin() -> tuple[bytes, bytes]:
    """The start of the input and, if it is too long to keep, its end. Gives up waiting after `STDIN_SECONDS`."""
    head, tail, finished = bytearray(), [b""], _thread.allocate_lock()

    def read() -> None:
        try:
            while chunk := os.read(0, 1 << 16):
                if len(head) < MAX_HEAD:
                    head.extend(chunk)
                else:
                    tail[0] = (tail[0] + chunk)[-MAX_TAIL:]
        except OSError:
            pass
        finished.release()

    finished.acquire()
    _thread.start_new_thread(read, ())
    finished.acquire(timeout=STDIN_SECONDS)
    return bytes(head), tail[0]


def monotonic_tick() -> int:
    if sys.platform == "win32":
        return time.monotonic_ns()
    # Not time.monotonic, which on macOS before Python 3.10 starts again in each process.
    return time.clock_gettime_ns(time.CLOCK_MONOTONIC)


def boot_id() -> str:
    try:
        return os.read(os.open("/proc/sys/kernel/random/boot_id", os.O_RDONLY), 64).decode().strip() or "-"
    except OSError:
        return "-"


def count_drops(folder: str, count: int = 1) -> None:
    """The count is the file's length, so processes add to it without a lock."""
    file = os.open(f"{folder}/dropped", os.O_WRONLY | os.O_CREAT | os.O_APPEND, 0o600)
    try:
        os.write(file, b"." * count)
    except OSError:
        # A hole needs no space on a full disk.
        os.ftruncate(file, os.fstat(file).st_size + count)
    finally:
        os.close(file)


def _spool(folder: str, source: str, wall: int, tick: int, head: bytes, tail: bytes) -> str:
    content = f"{FORMAT} {source} {boot_id()} {tick} {wall} {len(head)}\n".encode() + head + tail
    path = f"{folder}/spool/{wall:016x}{os.urandom(8).hex()}-{len(content)}"
    file = os.open(f"{path}.part", os.O_WRONLY | os.O_CREAT | os.O_EXCL | _BINARY, 0o600)
    try:
        try:
            while content:
                content = content[os.write(file, content) :]
        finally:
            os.close(file)
        os.rename(f"{path}.part", path)
    except OSError:
        os.unlink(f"{path}.part")
        raise
    return path


def try_lock(path: str) -> "int | None":
    """A descriptor that holds the lock until it is closed or its process dies, or None if another holds it."""
    file = os.open(path, os.O_RDWR | os.O_CREAT, 0o600)
    try:
        if sys.platform == "win32":
            msvcrt.locking(file, msvcrt.LK_NBLCK, 1)
        else:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except OSError:
        os.close(file)
        return None
    return file


def start_sender(folder: str, lock: int) -> None:
    """Gives `lock` away. Where the sender can inherit it, hooks that fire while it loads start no others."""
    command = [sys.executable, "-I", "-S", f"{folder}/companion.pyz", "_send"]
    if sys.platform == "win32":
        import subprocess

        os.close(lock)
        flags, null = subprocess.DETACHED_PROCESS | subprocess.CREATE_NEW_PROCESS_GROUP, subprocess.DEVNULL
        subprocess.Popen(command, stdin=null, stdout=null, stderr=null, cwd=folder, creationflags=flags)
    elif os.fork():
        os.close(lock)
    else:
        try:
            # An agent waits for every pipe that it gave the hook to close, and may kill the hook's process group.
            os.setsid()
            lock, null = fcntl.fcntl(lock, fcntl.F_DUPFD, 10), os.open("/dev/null", os.O_RDWR)
            for kept, target in ((null, 0), (null, 1), (null, 2), (lock, 3)):
                os.dup2(kept, target)
            os.closerange(4, 1024)
            os.chdir("/")
            os.execve(command[0], [*command, "3"], {k: v for k, v in os.environ.items() if k in _PASSED_ON})
        finally:
            os._exit(0)


def _overflows(folder: str) -> bool:
    sizes = [name.rpartition("-")[2] for name in os.listdir(f"{folder}/spool")]
    return len(sizes) > MAX_UNSENT_FILES or sum(int(size) for size in sizes if size.isdigit()) > MAX_UNSENT_BYTES


def _is_switched_on(folder: str, event: str) -> bool:
    if event not in SWITCHES:
        return False
    with open(f"{folder}/config.json", "rb") as config:  # noqa: PTH123
        return SWITCHES[event] in b"".join(config.read().split())


def emit(folder: str, source: str, payload: "str | None", event: str = "") -> None:
    wall, tick, path = time.time_ns(), monotonic_tick(), None
    head, tail = read_stdin() if payload is None else (payload.encode(errors="replace"), b"")
    if not head or head.isspace():
        return
    try:
        path = _spool(folder, source, wall, tick, head, tail)
    except OSError:
        count_drops(folder)
    # Only now: a sender looks at the spool once more after it lets go of the lock, so one of us sees the other.
    lock = try_lock(f"{folder}/sender.lock")
    if lock is not None:
        # A running sender empties the spool. This bounds it when none can start.
        if path and _overflows(folder):
            os.unlink(path)
            count_drops(folder)
        start_sender(folder, lock)
    if not tail and _is_switched_on(folder, event):
        sys.path.insert(0, f"{folder}/companion.pyz")
        from armillary_companion.waiting.hooks import answer

        answer(folder, source, event, path and path.rpartition("/")[2].partition("-")[0], head)


if __name__ == "__main__":
    try:
        emit(sys.argv[0][: -len("/emit.py")], sys.argv[1], sys.argv[3] if len(sys.argv) > 3 else None, sys.argv[2])
    finally:
        os._exit(0)
