"""The comment at the end of a bullet, which holds its id and provenance."""

import re
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from urllib.parse import quote, unquote

from armillary.domain.memory.entries import Entry, Hand
from armillary.domain.memory.terms import Authority, State
from armillary.domain.memory.wording import tidy

VERSION = 1
MAX_VALUE = 500
_FLAGS = ("pinned", "promoted", "challenge", "held", "back")
_WHOLE = r"<!--\s*fact\s(?=[^<>]{0,200}\b(?:id=|v\d))(?P<whole>[^<>]*)-->"
_TORN = rf"[<!-]{{0,4}}fact (?P<torn>v\d+(?:\s+(?:[\w-]+=\S*|(?:{'|'.join(_FLAGS)})\b))+)(?:\s*-*>)?"
TRAILER = re.compile(f"{_WHOLE}|{_TORN}")
_VERSION = re.compile(r"v(\d{1,6})")
_ID = re.compile(r"[A-Za-z0-9][\w-]{0,63}", re.ASCII)
_SEAL = re.compile(r"[0-9a-f]{20}")
_ENDS = (State.REPLACED, State.MERGED, State.FORGOTTEN, State.DISMISSED)
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)


class NewerFormatError(Exception):
    """A later version wrote this line, and reading it as ours could mistake its rank or state."""


def _time(moment: int | None) -> str | None:
    if moment is None:
        return None
    precision = "milliseconds" if moment % 1000 else "seconds"
    return (_EPOCH + timedelta(milliseconds=moment)).isoformat(timespec=precision).replace("+00:00", "Z")


def _moment(text: str | None) -> int | None:
    try:
        time = datetime.fromisoformat(text or "")
    except ValueError:
        return None
    moment = (time.replace(tzinfo=time.tzinfo or UTC) - _EPOCH) // timedelta(milliseconds=1)
    return min(max(moment, 0), 253_402_300_799_000)


def _quoted(value: str) -> str:
    # Nothing that is left can end the comment or start another field.
    return re.sub(r"-(?=-|\Z)", "%2D", quote(value, safe=":/@+"))


def _hand_fields(hand: Hand | None, prefix: str = "") -> dict[str, str | None]:
    if hand is None:
        return {}
    fields = {"by": hand.by, "at": _time(hand.at), "host": hand.host, "mark": hand.mark}
    return {prefix + name: value for name, value in (fields | {"agent": hand.agent, "session": hand.session}).items()}


def write_trailer(entry: Entry) -> str:
    fields = {
        "id": entry.id,
        **_hand_fields(entry.writer),
        "project": entry.project,
        "expires": _time(entry.expires),
        "target": entry.target,
        "end": entry.end,
        **_hand_fields(entry.ender, "end-"),
        "next": entry.successor,
        "changed": _time(entry.changed),
        "hash": entry.seal,
    }
    flags = zip(_FLAGS, (entry.pinned, entry.promoted, entry.disputed, entry.held, entry.back), strict=True)
    words = [f"{name}={_quoted(value)}" for name, value in fields.items() if value]
    return f"<!--fact v{VERSION} {' '.join([*words, *(flag for flag, on in flags if on), *entry.unknown])} -->"


class _Fields:
    def __init__(self, words: list[str]) -> None:
        self.left = {word.partition("=")[0]: word for word in reversed(words)}

    def take(self, name: str) -> str | None:
        value = self.left.pop(name, "").partition("=")[2]
        return tidy(unquote(value))[:MAX_VALUE].strip() or None

    def matching(self, name: str, pattern: re.Pattern[str]) -> str | None:
        value = self.take(name)
        return value if value and pattern.fullmatch(value) else None

    def flag(self, name: str) -> bool:
        return self.left.pop(name, None) is not None

    def hand(self, prefix: str = "") -> Hand:
        by, at, *rest = (self.take(prefix + name) for name in ("by", "at", "host", "mark", "agent", "session"))
        return Hand(Authority(by) if by in tuple(Authority) and by else Authority.HUMAN, _moment(at), *rest)


def read_trailer(found: re.Match[str]) -> Entry:
    """What the trailer claims, with no text yet. Its id is empty if none is left. A torn one is a person's doing."""
    words = (found["whole"] or found["torn"].rstrip("->")).split()
    if version := _VERSION.fullmatch(words[0]):
        if int(version[1]) > VERSION:
            raise NewerFormatError
        del words[0]
    fields = _Fields(words)
    writer, ender, ending = fields.hand(), fields.hand("end-"), fields.take("end")
    end = next((state for state in _ENDS if state == ending), None)
    return Entry(
        id=fields.matching("id", _ID) or "",
        text="",
        seal=fields.matching("hash", _SEAL) or "",
        writer=writer if found["whole"] else replace(writer, by=Authority.HUMAN),
        project=fields.take("project"),
        pinned=fields.flag("pinned"),
        promoted=fields.flag("promoted"),
        expires=_moment(fields.take("expires")),
        disputed=fields.flag("challenge"),
        target=fields.matching("target", _ID),
        end=end,
        ender=ender if end else None,
        successor=fields.matching("next", _ID),
        held=fields.flag("held"),
        back=fields.flag("back"),
        changed=_moment(fields.take("changed")),
        unknown=tuple(reversed(fields.left.values())) if found["whole"] else (),
    )
