"""Reads a run's journal, as its host wrote it: the agent's result stream and other output, each line stamped."""

from dataclasses import dataclass, field
from typing import NamedTuple

import structlog
from pydantic import Field, TypeAdapter, ValidationError

from armillary.domain.crons.runners.streams import READERS
from armillary.domain.crons.runners.streams.account import MAX_REASON, Account
from armillary.domain.crons.runners.streams.telling import event_of, text_of
from armillary.domain.hosts.protocol import Count
from armillary.domain.sessions.dialects import fields
from armillary.domain.sessions.dialects.fields import Payload
from armillary.domain.sessions.events import EARLIEST_SANE, parse_object
from armillary.infra.errors import InvalidInputError
from armillary.infra.schema import ApiModel
from armillary_companion.scrubbing import scrub

log = structlog.get_logger()


class _Stamps(ApiModel):
    boot: str = Field(pattern=r"^[!-~]{1,128}$")
    tick: int = Field(ge=0, lt=2**63)
    wall: Count


class Moment(NamedTuple):
    """As on an event, so that a run's own events fall into order among its hooks'."""

    boot: str
    tick: int
    wall: int
    at: int


class Happening(NamedTuple):
    key: str
    """Unique within the run, and in order where moments are equal."""
    moment: Moment
    payload: Payload


@dataclass
class Reading:
    """It is stored as JSON, so a new field needs a default."""

    account: Account = field(default_factory=Account)
    start: Payload = field(default_factory=dict)
    """The folder, repo and machine, unless the host keeps them to itself."""
    first: Moment | None = None
    last: Moment | None = None
    session: tuple[int, str, str] | None = None
    """Its host, source and the agent's id, once it has been made."""
    verdicts: int = 0


READING = TypeAdapter(Reading)


def _entry(line: str, skew: int, now: int) -> tuple[Moment, Payload] | None:
    try:
        entry = parse_object(line.encode(errors="replace"))
        sent = _Stamps.model_validate(entry)
    except (InvalidInputError, ValidationError):
        return None
    at = sent.wall - skew if EARLIEST_SANE <= sent.wall - skew <= now else now
    return Moment(sent.boot, sent.tick, sent.wall, at), scrub(entry)


def read_lines(
    reading: Reading, agent: str, lines: str, offset: int, skew: int, now: int
) -> tuple[str, list[Happening]]:
    """Advances `reading`. Gives the output for people, and the events for a session that nothing else tells of."""
    account, output, happenings = reading.account, list[str](), list[Happening]()
    for line in lines.split("\n"):
        offset += len(line) + 1
        if not line or (found := _entry(line, skew, now)) is None:
            continue
        moment, entry = found
        reading.first, reading.last = reading.first or moment, moment
        if "start" in entry:
            reading.start = fields.mapping(entry, "start")
            account.model = fields.label(reading.start, "model")
        elif text := fields.text(entry, "text") or fields.text(entry, "note"):
            output.append(f"{text}\n" if "text" in entry else f"[{text}]\n")
            account.complaint = fields.shorten(text, MAX_REASON) if "text" in entry else account.complaint
        try:
            steps = list(READERS[agent](account, fields.mapping(entry, "row")))
        except Exception:  # The host would send the line again for ever, and the result behind it never.
            log.exception("a line of a run could not be read", agent=agent)
            continue
        output += map(text_of, steps)
        events = filter(None, map(event_of, steps)) if account.session else ()
        happenings += (Happening(f"{offset:012}.{index:04}", moment, event) for index, event in enumerate(events))
    return "".join(output), happenings
