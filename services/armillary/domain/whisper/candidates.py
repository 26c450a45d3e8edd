"""Finds and scores the facts and passages that a prompt could call for."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
from sqlalchemy import select
from sqlalchemy.orm import Session

from armillary.domain.memory.models import FactRow
from armillary.domain.memory.searching import Field, cosines_of, facts_at, field_of
from armillary.domain.memory.telling import Teller
from armillary.domain.memory.terms import Authority
from armillary.domain.memory.visibility import injectable
from armillary.domain.memory.wording import text_hash
from armillary.domain.search.dense import cosines
from armillary.domain.search.found import Found, read_chunks
from armillary.domain.search.lexical import frequencies, score_words
from armillary.domain.search.meaning import FLOOR_SHARE, Meaning, ask_meaning
from armillary.domain.search.models import SearchState
from armillary.domain.search.public_passages import PublicPassages
from armillary.domain.search.query import Query
from armillary.domain.search.ranking import fuse
from armillary.domain.search.schemas import Filters
from armillary.domain.search.scope import Scope, best, scope_of
from armillary.domain.search.words import count_terms
from armillary.domain.vault.places import MEMORY
from armillary.domain.whisper import gate
from armillary.domain.whisper.feedback import votes_on
from armillary.domain.whisper.fence import MOST, excerpt
from armillary.domain.whisper.gate import Candidate, Scale
from armillary.domain.whisper.prompts import Part
from armillary.domain.whisper.uses import Use
from armillary.domain.whisper.votes import nudge
from armillary_companion.masking import mask

FACTS, PASSAGES = 12, 4
"""How many are scored from each way of finding them."""
SHORTLIST = 80
"""Shorter than a search's, since a passage near enough to pass its gate stands out by its sketch too."""


@dataclass(frozen=True, slots=True)
class _Sense:
    """A part of the prompt, with its vector if it has one."""

    part: Part
    meaning: Meaning | None
    scale: Scale
    floor: float

    def closeness(self, cosine: float) -> float | None:
        """None leaves it to the words: the text is not embedded yet, or the prompt is nearer to gibberish."""
        if self.meaning is None or math.isnan(cosine) or (self.meaning.floor > max(self.floor, cosine)):
            return None
        return self.scale.closeness(cosine)


@dataclass(frozen=True, slots=True)
class Gathered:
    candidates: list[Candidate]
    lexical: str | None
    """Why only words were matched."""


def _facts(db: Session, field: Field, sense: _Sense) -> Iterator[tuple[Candidate, FactRow]]:
    part, total = sense.part, len(field.hashes)
    similar = cosines_of(db, field, sense.meaning) if sense.meaning and total else np.full(total, np.nan)
    places = {*best(np.nan_to_num(similar), FACTS), *best(field.words.scores(part.terms), FACTS)}
    for at, fact in facts_at(db, field, places):
        terms = part.terms.keys() & count_terms(fact.text).keys()
        shared = {term: len(field.words.places.get(term, ())) for term in terms}
        score = gate.score("fact", fact.text, part, shared, sense.closeness(float(similar[at])))
        said = (fact.id, fact.text_hash, fact.text, _speaker(fact))
        of_a_person = fact.authority == Authority.HUMAN
        yield Candidate("fact", *said, score, gate.fact_gate(total), frozenset(terms), of_a_person), fact


def _speaker(fact: FactRow) -> str:
    return "the person" if fact.authority == Authority.HUMAN else "an agent"


def _passages(db: Session, scope: Scope, sense: _Sense) -> Iterator[tuple[Candidate, Found]]:
    part, meaning = sense.part, sense.meaning
    lexical = score_words(db, scope, Query("", part.terms, ""))
    similar = np.full(len(scope.owners), np.nan)
    if meaning:
        similar = cosines(db, scope, meaning.model, meaning.vector, best(lexical.chunks, 40), SHORTLIST)
    fused = fuse(scope, lexical, similar, meaning.floor if meaning else 1)
    chunks = np.union1d(best(fused, PASSAGES), best(np.nan_to_num(similar), PASSAGES))
    counts = frequencies(db, part.terms) if len(chunks) else {}
    for chunk, found in read_chunks(db, scope, chunks).items():
        if found.text.strip():
            terms = part.terms.keys() & count_terms(" ".join((found.title, *found.headings, found.text))).keys()
            shared = {term: counts.get(term, 1) for term in terms}
            score = gate.score("note", found.text, part, shared, sense.closeness(float(similar[chunk])))
            said = (found.path, text_hash(found.text), found.text, _heading(found))
            yield Candidate("note", *said, score, gate.NOTE_GATE, frozenset(terms), of_a_person=True), found


def _heading(found: Found) -> str:
    return found.headings[-1] if found.headings else ""


def _screened(
    db: Session, candidates: list[Candidate], facts: dict[str, FactRow], passages: dict[tuple[str, str], Found]
) -> Iterator[Candidate]:
    """What could be given, as it may leave the server. The file has the last word on whether a note is private."""
    passing = sorted((each for each in candidates if each.margin >= 0), key=lambda each: -each.margin)
    yield from (each for each in candidates if each.margin < 0)
    teller = Teller(db)
    for each in (each for each in passing if each.kind == "fact"):
        if text := teller.text(facts[each.subject], each.words):
            yield replace(each, text=mask(text))
    # Reading a note is the dearest step, so it is done for one more than there is room for.
    notes = list({each.subject: each for each in reversed(passing) if each.kind == "note"}.values())
    if notes := sorted(notes, key=lambda each: -each.margin)[: MOST["note"] + 1]:
        public = PublicPassages(db, frozenset().union(*(each.words for each in notes)))
        for each in notes:
            stored = passages[each.subject, each.mark]
            if public.allows(stored) and (found := public.masked(stored)):
                yield replace(each, text=excerpt(mask(found.text), each.words), label=mask(_heading(found)))


def gather(
    db: Session, parts: Sequence[Part], project: str | None, folders: Sequence[str], patience: Callable[[], float]
) -> Gathered:
    """Any `folders` limit it to those of the vault, among which `@memory` stands for the facts."""
    pending = [ask_meaning(db, part.text, keep_loaded=True) for part in parts]
    with_facts = not folders or MEMORY in (folder.strip("/") for folder in folders)
    field = field_of(db, injectable(project), [term for part in parts for term in part.terms]) if with_facts else None
    scope = scope_of(db, Filters(folders=tuple(folders) or None, authored=True), public_only=True)
    model, floor = db.execute(select(SearchState.model, SearchState.floor)).one()
    scale = Scale(model or "", (floor - FLOOR_SHARE) / (1 - FLOOR_SHARE))

    found: list[Candidate] = []
    facts: dict[str, FactRow] = {}
    passages: dict[tuple[str, str], Found] = {}
    lexical = None
    for part, asked in zip(parts, pending, strict=True):
        meaning = asked if isinstance(asked, str) else asked.wait(patience())
        lexical = meaning if isinstance(meaning, str) else lexical
        sense = _Sense(part, None if isinstance(meaning, str) else meaning, scale, floor)
        for each, fact in _facts(db, field, sense) if field else ():
            found.append(each)
            facts[fact.id] = fact
        for each, passage in _passages(db, scope, sense) if len(scope.owners) else ():
            found.append(each)
            passages[each.subject, each.mark] = passage

    candidates = list({(each.subject, each.mark): each for each in sorted(found, key=lambda c: c.score)}.values())
    votes = votes_on(db, [Use(each.kind, each.subject, each.mark) for each in candidates])
    for each in candidates:
        each.nudge = nudge(votes.get((each.kind, each.subject), ()), each.words, project, of_a_person=each.of_a_person)
    return Gathered(list(_screened(db, candidates, facts, passages)), lexical)
