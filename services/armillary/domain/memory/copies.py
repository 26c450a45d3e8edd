"""Which facts the lines that share an id stand for, whatever the order in which their files were read."""

from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

from armillary.domain.memory.entries import Entry, derived_id
from armillary.domain.memory.lines import is_edited
from armillary.domain.memory.topics import is_archived, is_conflict_copy
from armillary.domain.memory.wording import seal


class Copy(NamedTuple):
    path: str
    source: str
    entry: Entry


def _precedence(copy: Copy) -> tuple[object, ...]:
    entry = copy.entry
    place = is_conflict_copy(copy.path), is_edited(entry), is_archived(copy.path)
    typed_anew = entry.writer.at is None and entry.changed is None
    return *place, not typed_anew, -(entry.changed or 0), not entry.ended, -entry.authority.rank, copy.path, copy.source


def resolve(copies: Iterable[Copy]) -> list[Copy]:
    """One for each text. The original keeps the id, and a copy that was edited is a fact of its own."""
    by_text: dict[str, Copy] = {}
    for copy in sorted(copies, key=_precedence):
        if not by_text:
            by_text[copy.entry.text] = copy
        # An untouched line in a sync tool's conflict copy is only the past of the one that was kept.
        elif copy.entry.text not in by_text and (is_edited(copy.entry) or not is_conflict_copy(copy.path)):
            text = copy.entry.text
            own = replace(copy.entry, id=derived_id(copy.entry.id, text), seal=seal(text))
            by_text[text] = copy._replace(entry=own)
    return list(by_text.values())
