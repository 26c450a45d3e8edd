"""The rules' names and weights, and what a rule yields."""

from collections.abc import Sequence
from typing import NamedTuple

from armillary.domain.lint.schemas import Level, Reason, RuleId


class Rule(NamedTuple):
    level: Level
    title: str
    advice: str


RULES: dict[RuleId, Rule] = {
    "secret": Rule(
        "fault", "Pasted secrets", "Agents and models can read these notes. Revoke each secret, then take it out."
    ),
    "conflict": Rule("fault", "Conflicts", "Two versions of a note met. Keep the best of both, and delete the rest."),
    "unreadable": Rule("fault", "Unreadable files", "These could not be read, so nothing in them was checked."),
    "bad-frontmatter": Rule(
        "fault", "Bad frontmatter", "Some or all of these notes' properties are lost until the YAML is mended."
    ),
    "broken-link": Rule(
        "fault", "Broken links", "These links and embeds name a note that has moved, is misspelt or is gone."
    ),
    "broken-anchor": Rule("fault", "Broken headings and blocks", "The link names a heading or a block that is gone."),
    "missing-attachment": Rule("fault", "Missing attachments", "These pictures and files are not in the vault."),
    "missing-note": Rule("fault", "Missing notes", "Links ask for these, but they were deleted or never written."),
    "stale": Rule(
        "hint", "Stale notes", "Agents have changed files that these notes cite. Check each note, and save it."
    ),
    "unlinked-pair": Rule(
        "hint",
        "Used together, never linked",
        "Sessions keep needing both notes. A link would lead from one to the other.",
    ),
    "duplicate-name": Rule(
        "hint", "Duplicate names", "A link by name alone finds only one of them. Rename one, or link by path."
    ),
    "orphan": Rule("hint", "Orphans", "No note links to these, and they link to none."),
    "unreachable": Rule(
        "hint",
        "Unreachable notes",
        "No chain of links leads here from the index. One link to each would reach them all.",
    ),
}
ACTIVITY_RULES: frozenset[RuleId] = frozenset({"stale", "unlinked-pair"})


class Offer(NamedTuple):
    text: str
    path: str
    reason: Reason


class Found(NamedTuple):
    """A finding as a rule gives it, before its secrets are masked."""

    rule: RuleId
    path: str
    message: str
    line: int | None = None
    words: str = ""
    """Text that the reader shows at the place."""
    offers: Sequence[Offer] = ()
    related: Sequence[str] = ()
    weight: int = 0
    """Within a rule, the heaviest come first."""


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def clipped(text: str, limit: int = 200) -> str:
    return text if len(text) <= limit else f"{text[: limit - 1]}…"
