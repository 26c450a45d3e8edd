"""The process that reads one file: its bytes come on standard input, and JSON goes to standard output."""

import json
import resource
import signal
import sys
from contextlib import suppress
from dataclasses import asdict

from armillary.domain.documents.formats.choosing import read_file
from armillary.domain.documents.formats.converted import OversizedError, RefusedError

MAX_MEMORY = 1024 * 1024 * 1024


def _confine(seconds: int) -> None:
    # Its own alarm ends it even if its parent has died.
    signal.alarm(seconds)
    for limit, most in ((resource.RLIMIT_CORE, 0), (resource.RLIMIT_AS, MAX_MEMORY)):
        with suppress(ValueError, OSError):  # macOS takes no memory limit.
            resource.setrlimit(limit, (most, most))


def main() -> None:
    name, encoding, seconds = json.loads(sys.argv[1])
    _confine(seconds)
    try:
        answer = asdict(read_file(name, sys.stdin.buffer.read(), encoding))
    except MemoryError:
        answer = {"refused": "it needs too much memory to read. Split it, and import the parts", "oversized": True}
    except RefusedError as error:
        answer = {"refused": str(error), "oversized": isinstance(error, OversizedError)}
    json.dump(answer, sys.stdout)


if __name__ == "__main__":
    main()
