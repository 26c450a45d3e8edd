"""Decides what is worth saying. Scores are absolute: the best of a poor field is still poor.

The constants were chosen with all-MiniLM-L6-v2, on half of tests/fixtures/whisper-cases.json.
"""

import math
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from armillary.domain.search.words import terms_in_order
from armillary.domain.whisper.prompts import Part

Kind = Literal["fact", "note"]
Verdict = Literal["given", "weak", "disliked", "outdone", "repeat", "full"]

LOWEST, HIGHEST, TENFOLD = 0.31, 0.48, 0.10
"""The gate for ten facts, and its rise with each tenfold more: the more there are, the better the best fluke."""
NOTE_GATE = 0.60
"""A passage is long, so it shares words with a prompt by chance, and it costs the agent more to read."""
CALIBRATED = "all-minilm-l6-v2"
CAUTION = 0.05
"""Taken off the closeness that any other model reports."""
FIRST_WORD, FURTHER_WORD = 0.16, 0.05
"""What shared words add to closeness. Only two count."""
EACH_WORD, COVERAGE, NAME = 0.17, 0.35, 0.09
"""With no model, the worth of each of three shared words, of having all the prompt's, and of one being a name."""
RARE = {"fact": 3, "note": 30}
"""A word that more facts or passages have than this counts for less."""
LEAD, CLOSE_LEAD, CROWD = 0.15, 0.05, 4
"""By how much a match must beat another to displace it: less if it shares more words, or a crowd shares the same."""

_NAME = re.compile(r"(?<=[^.!?\n] )[A-Z]\w+|\b[A-Za-z]+[A-Z\d_]\w*")


@dataclass(frozen=True, slots=True)
class Scale:
    """Puts a model's cosines where 0 is unrelated and 1 is the same."""

    model: str
    baseline: float

    def closeness(self, cosine: float) -> float:
        caution = 0 if self.model.lower().endswith(CALIBRATED) else CAUTION
        return (cosine - self.baseline) / (1 - self.baseline) - caution


@dataclass(slots=True)
class Candidate:
    kind: Kind
    subject: str
    """A fact's id, or a note's path."""
    mark: str
    text: str
    label: str
    """Who stated the fact, or the passage's heading."""
    score: float
    gate: float
    words: frozenset[str]
    """The terms that it shares with the prompt."""
    of_a_person: bool = False
    nudge: float = 0
    verdict: Verdict = "weak"

    @property
    def margin(self) -> float:
        return self.score + self.nudge - self.gate


def fact_gate(facts: int) -> float:
    return min(LOWEST + TENFOLD * math.log10(max(facts, 10) / 10), HIGHEST)


def _names(text: str) -> set[str]:
    """The terms of words such as `Kafka`, `arm64` and `max_age`."""
    return {term for word in _NAME.findall(text) for term in terms_in_order(word)}


def score(kind: Kind, text: str, part: Part, shared: Mapping[str, float], closeness: float | None) -> float:
    """`shared` has each term in common with the part, and the number of facts or passages that have it."""
    worth = sum(part.terms[t] / (1 + math.log10(max(count / RARE[kind], 1))) for t, count in shared.items())
    # To an English model, all texts in another script look alike.
    if closeness is None or not (part.is_latin or worth >= 1):
        coverage = sum(part.terms[term] for term in shared) / max(sum(part.terms.values()), 3)
        return EACH_WORD * min(worth, 3) + COVERAGE * coverage + NAME * min(worth, bool(_names(text) & shared.keys()))
    return closeness + FIRST_WORD * min(worth, 1) + FURTHER_WORD * min(max(worth - 1, 0), 1)


def judge(candidates: Sequence[Candidate], repeats: set[tuple[str, str]]) -> list[Candidate]:
    """Gives each its verdict, and returns them best first. `repeats` has the subjects and marks already given."""
    ordered = sorted(candidates, key=lambda each: (-each.margin, each.subject))
    passed: list[Candidate] = []
    alike = Counter((each.kind, each.words) for each in ordered if each.words)
    for each in ordered:
        if each.margin < 0:
            each.verdict = "disliked" if each.score >= each.gate else "weak"
        elif any(_outdoes(better, each, alike[each.kind, each.words]) for better in passed):
            each.verdict = "outdone"
        else:
            # A repeat still outdoes others, or asking twice would bring the runners-up.
            each.verdict = "repeat" if (each.subject, each.mark) in repeats else "given"
            passed.append(each)
    return ordered


def _outdoes(better: Candidate, other: Candidate, alike: int) -> bool:
    """One that answers to a word of its own stays, since a prompt may be about two things."""
    if better.text == other.text or better.subject == other.subject:
        return True
    if better.kind != other.kind or not other.words <= better.words:
        return False
    is_plainly_worse = bool(other.words) and (other.words < better.words or alike >= CROWD)
    return better.margin - other.margin > (CLOSE_LEAD if is_plainly_worse else LEAD)
