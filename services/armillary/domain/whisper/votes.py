"""How far feedback moves a score. It is bounded, so it settles close calls and cannot bury a plain match."""

from collections.abc import Iterable
from dataclasses import dataclass

HALF_LIFE_MS = 90 * 86_400_000
PERSON_STEP, PERSON_LEAST, PERSON_MOST = 0.15, -0.30, 0.15
AGENT_STEP, AGENT_LEAST, AGENT_MOST = 0.04, -0.12, 0.04
AGENT_LEAST_ON_A_PERSON = -0.04
OTHER_OCCASION = 1 / 3
"""The weight of a vote when the prompt matches for a reason that the voter did not see."""


@dataclass(frozen=True, slots=True)
class Vote:
    by_person: bool
    helpful: bool
    project: str | None
    words: frozenset[str]
    """Those that the subject shared with the prompt that was judged."""
    age_ms: int


def nudge(votes: Iterable[Vote], words: frozenset[str], project: str | None, *, of_a_person: bool) -> float:
    """What to add to the score of a subject that shares `words` with a prompt in `project`."""
    person = agents = 0.0
    for vote in votes:
        alike = words == vote.words or (bool(words) and words <= vote.words)
        weight = (1 if vote.helpful else -1) * (1 if alike else OTHER_OCCASION) * 0.5 ** (vote.age_ms / HALF_LIFE_MS)
        if vote.by_person:
            person += PERSON_STEP * weight
        elif vote.project == project:
            agents += AGENT_STEP * weight
    least = AGENT_LEAST_ON_A_PERSON if of_a_person else AGENT_LEAST
    return min(max(person, PERSON_LEAST), PERSON_MOST) + min(max(agents, least), AGENT_MOST)
