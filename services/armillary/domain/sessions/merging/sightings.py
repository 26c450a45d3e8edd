"""A step as hooks or a transcript tell it, or both. The fields are the columns of `tool_calls` and `messages`."""

import zlib
from dataclasses import dataclass, field, replace
from typing import Self

from armillary.domain.sessions.fold.state import Call, Message
from armillary.domain.sessions.signals import MessageKind, Outcome, Tool


@dataclass(kw_only=True)
class Sighting:
    agent: int = 0
    seq: int
    """Orders the steps of one moment."""
    pair: str
    """Only sightings that share this can be of the same step."""
    turn: str | None
    likeness: str
    clock: int
    """When it began by the host's own clock, which hooks and transcripts share."""
    heard: int | None = None
    """Its number among what the hooks reported."""
    written: str | None = None
    """Its key in the transcripts."""

    def completed_by(self, heard: Self) -> Self:
        return replace(self, heard=heard.heard)

    def outranks(self, other: Self) -> bool:
        """Of two files that hold one step, a subagent's own knows best whose it is."""
        return bool(self.agent) > bool(other.agent)

    @property
    def shared_id(self) -> str | None:
        return None

    @property
    def duration(self) -> int | None:
        return 0


@dataclass(kw_only=True)
class CallSighting(Sighting):
    call_id: str | None
    tool: str
    detail: str
    spawns: bool = False
    started_at: int
    ended_at: int | None = None
    outcome: Outcome | None = None
    exit_code: int | None = None
    added: int | None = None
    removed: int | None = None
    start_event: str | None = None
    end_event: str | None = None
    lines: list[int] = field(default_factory=list)
    """Where its rows are, as `blocks.address` gives it."""

    @property
    def is_settled(self) -> bool:
        return self.outcome not in (None, "unknown")

    @property
    def shared_id(self) -> str | None:
        return self.call_id

    @property
    def duration(self) -> int | None:
        return None if self.ended_at is None else self.ended_at - self.started_at

    def outranks(self, other: Self) -> bool:
        return (self.is_settled, bool(self.agent)) > (other.is_settled, bool(other.agent))

    def completed_by(self, heard: Self) -> Self:
        """The transcript has the last word on whatever it has said."""
        call = replace(self, heard=heard.heard, start_event=heard.start_event, end_event=heard.end_event)
        call.call_id, call.detail = self.call_id or heard.call_id, self.detail or heard.detail
        if not self.is_settled and (heard.outcome or self.outcome):
            call.outcome = heard.outcome
            call.ended_at = None if heard.duration is None else self.started_at + heard.duration
            if heard.outcome is None:
                call.outcome, call.ended_at = self.outcome, self.ended_at
        if call.exit_code is None:
            call.exit_code = heard.exit_code
        if call.added is None:
            call.added, call.removed = heard.added, heard.removed
        return call


@dataclass(kw_only=True)
class MessageSighting(Sighting):
    kind: MessageKind
    at: int
    text: str

    def completed_by(self, heard: Self) -> Self:
        return replace(self, heard=heard.heard, text=self.text or heard.text)


def pair_of(tool: Tool) -> str:
    return tool.pair or tool.call_id or f"{tool.name}:{tool.fingerprint}"


def message_marks(kind: MessageKind, text: str) -> tuple[str, str]:
    """Its `pair` and `likeness`. Gemini's hook joins a turn's replies, so only the last line is compared."""
    likeness = f"{zlib.crc32(text.rstrip().rpartition(chr(10))[2].strip().encode()):x}"
    return f"{kind}:{likeness}" if kind in ("reply", "reasoning") else kind, likeness


def heard_call(call: Call) -> CallSighting:
    return CallSighting(
        agent=call.agent,
        seq=call.seq,
        pair=pair_of(call.tool),
        turn=call.turn,
        likeness=call.tool.fingerprint,
        clock=call.clock,
        heard=call.number,
        call_id=call.tool.call_id,
        tool=call.tool.name,
        detail=call.tool.detail,
        spawns=call.spawns,
        started_at=call.started_at,
        ended_at=call.ended_at,
        outcome=call.outcome,
        exit_code=call.effect.exit_code,
        added=call.effect.added,
        removed=call.effect.removed,
        start_event=call.start_event,
        end_event=call.end_event,
    )


def heard_message(message: Message) -> MessageSighting:
    pair, likeness = message_marks(message.kind, message.text)
    return MessageSighting(
        agent=message.agent,
        seq=message.seq,
        pair=pair,
        turn=message.turn,
        likeness=likeness,
        clock=message.clock,
        heard=message.number,
        kind=message.kind,
        at=message.at,
        text=message.text,
    )
