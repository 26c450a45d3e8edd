"""The files that a patch changes."""

import re

_ENVELOPE = re.compile(r"^\*\*\* (?:(?:Add|Update|Delete) File|Move to|Move File): *(.+)$", re.M)
_HEADER = re.compile(r"^--- ([^\t\r\n]++).*+\n\+\+\+ ([^\t\r\n]++).*+\n@@", re.M)
_RENAME = re.compile(r"^rename (?:from|to) ([^\r\n]+)", re.M)


def patched_files(patch: str) -> list[str]:
    """Of the `*** Begin Patch` format, which Codex and Hermes use. A move changes both its ends."""
    return [path.strip() for named in _ENVELOPE.findall(patch) for path in named.split(" -> ")]


def unified_diff_files(diff: str, strip: int | None) -> list[str]:
    """`strip` is the number of leading folders to drop, and None drops them all, as in `patch`."""
    named = [old if new == "/dev/null" else new for old, new in _HEADER.findall(diff)]
    parts = [path.strip().strip('"').split("/") for path in named]
    return ["/".join(each[-1 if strip is None else strip :]) for each in parts] + _RENAME.findall(diff)
