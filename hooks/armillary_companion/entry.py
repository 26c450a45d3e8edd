"""Where companion.pyz starts. Nothing is loaded until it is known to be needed, as `emit` must be quick."""

from __future__ import annotations

import os
import sys

_SLUG_CHARACTERS = "abcdefghijklmnopqrstuvwxyz0123456789"


def _emit(arguments: list[str]) -> None:
    """Reads its arguments forgivingly, because an error here would stop the tool that called it."""
    from armillary_companion.emit import emit

    source, payload, rest = "", None, iter(arguments)
    for argument in rest:
        if argument == "--source":
            source = next(rest, "")
        elif argument.startswith("--source="):
            source = argument.partition("=")[2]
        else:
            payload = argument
    slug = "".join(c if c in _SLUG_CHARACTERS else "-" for c in source.lower()).strip("-")[:32]
    if payload is not None or not os.isatty(0):
        emit(os.path.expanduser("~/.armillary"), slug or "claude-code", payload)  # noqa: PTH111


def main() -> None:
    if sys.version_info < (3, 9):  # noqa: UP036
        sys.exit("The Armillary companion needs Python 3.9 or later.")
    command, arguments = sys.argv[1:2], sys.argv[2:]
    if command == ["emit"] and arguments not in (["-h"], ["--help"]):
        try:
            _emit(arguments)
        finally:
            os._exit(0)
    elif command == ["_send"]:
        from armillary_companion.sending.background import serve

        serve(sys.argv[0], int(arguments[0]) if arguments else None)
    else:
        from armillary_companion.cli import run

        sys.exit(run(sys.argv[1:]))
