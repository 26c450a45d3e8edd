"""Chooses what goes with a question. Every text comes by way of search, which withholds private notes."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from itertools import chain, zip_longest

from sqlalchemy import func, literal, select, union_all
from sqlalchemy.orm import Session

from armillary.domain.ask.citations import check_citations
from armillary.domain.ask.masking import mask_links, mask_names
from armillary.domain.ask.prompt import BYTES_PER_TOKEN, Source, source_tokens, tokens
from armillary.domain.ask.schemas import Message, NoteRef, Scope
from armillary.domain.search.models import SearchNote
from armillary.domain.search.public import public_notes, public_size, public_text
from armillary.domain.search.retrieval import retrieve
from armillary.domain.search.schemas import NoteText, Passage
from armillary.domain.vault.models import LinkRow, NoteRow
from armillary.domain.vault.parsing import stem_of

PASSAGES = 30
SEEDS = 5
"""The best notes, whose links are followed."""
NEIGHBOURS = 8
NEIGHBOUR_CHARS = 3_000
EARLIER_QUESTIONS = 2
EMBEDDER_SECONDS = 4
"""Enough to load a model that was released. After that, only words are matched."""
OMITTED = "[…]"


def shareable_history(db: Session, history: Sequence[Message]) -> list[Message]:
    """Without the answers that cite a note which is now private, and the questions that led to them."""
    kept: list[Message] = []
    for message in history:
        if message.role == "user" or not check_citations(db, message.content).any_private:
            kept.append(message)
        elif kept and kept[-1].role == "user":
            kept.pop()
    return kept


def find_passages(db: Session, question: str, history: Sequence[Message], limit: int) -> list[Passage]:
    """A follow-up may lean on what was asked before or change the subject, so both readings get every other place."""
    earlier = [message.content[:400] for message in history if message.role == "user"][-EARLIER_QUESTIONS:]
    queries = [" ".join([question[:400], *reversed(earlier)]), question] if earlier else [question]
    rankings = [
        retrieve(db, query, public_only=True, limit=limit, patience=EMBEDDER_SECONDS).passages for query in queries
    ]
    in_turn = filter(None, chain.from_iterable(zip_longest(*rankings)))
    best = list({(passage.path, passage.position): passage for passage in in_turn}.values())[:limit]
    hidden = _private_links(db, {passage.path for passage in best})
    return [
        replace(
            passage,
            title=mask_names(passage.title, hidden[passage.path]),
            text=mask_names(passage.text, hidden[passage.path]),
            headings=tuple(mask_names(heading, hidden[passage.path]) for heading in passage.headings),
        )
        for passage in best
    ]


def source_of(found: Passage | NoteText, text: str) -> Source:
    return Source(NoteRef(id=found.id, path=found.path, title=found.title), text)


def _private_links(db: Session, paths: set[str]) -> defaultdict[str, set[str]]:
    """For each of `paths`, the private notes that it links to: as it writes them, and by their names."""
    links = (
        select(LinkRow.source, LinkRow.text, NoteRow.path, NoteRow.title, NoteRow.disk_path, SearchNote.private)
        .join(NoteRow, NoteRow.path == LinkRow.target)
        .outerjoin(SearchNote, SearchNote.path == NoteRow.path)
        .where(LinkRow.source.in_(paths), SearchNote.private.is_not(False))
    )
    hidden, read = defaultdict[str, set[str]](set), cache(public_text)
    for source, text, path, title, disk_path, private in db.execute(links):
        if text and (private or read(path, disk_path) is None):
            hidden[source] |= {text, title, stem_of(path)} - {""}
    return hidden


def _openings(db: Session, notes: list[NoteText], length: int | None = None) -> list[Source]:
    hidden = _private_links(db, {note.path for note in notes})
    sources = []
    for note in notes:
        # Masked before it is cut, since a cut could leave half a link.
        text = mask_links(note.text, hidden[note.path])
        named = replace(note, title=mask_names(note.title, hidden[note.path]))
        sources.append(source_of(named, text[:length] + OMITTED if length and len(text) > length else text))
    return sources


def _whole_vault(db: Session, budget: int) -> list[Source] | None:
    # Past this many notes their labels alone would not fit, and counting that far is the quickest way to tell.
    most = budget // source_tokens(Source(NoteRef(id="", path="", title=""), ""))
    one_too_many = select(SearchNote.number).where(~SearchNote.private).offset(most).limit(1)
    if db.scalar(one_too_many) is not None or public_size(db) > budget * BYTES_PER_TOKEN:
        return None
    sources = _openings(db, public_notes(db))
    return sources if sum(map(source_tokens, sources)) <= budget else None


def _excerpts(passages: list[Passage], budget: int) -> list[Source]:
    """The best passages that fit, gathered by note and in the note's own order."""
    by_note: dict[str, list[tuple[Passage, str]]] = {}
    for passage in passages:
        text = f"(under {' › '.join(passage.headings)})\n{passage.text}" if passage.headings else passage.text
        cost = (
            tokens(f"\n\n{OMITTED}\n\n{text}") if passage.path in by_note else source_tokens(source_of(passage, text))
        )
        if cost <= budget:
            budget -= cost
            by_note.setdefault(passage.path, []).append((passage, text))
    ordered = (sorted(parts, key=lambda part: part[0].position) for parts in by_note.values())
    return [source_of(parts[0][0], f"\n\n{OMITTED}\n\n".join(text for _, text in parts)) for parts in ordered]


def _linked(db: Session, seeds: list[NoteRef], known: list[str]) -> list[str]:
    """The paths of the public notes most linked with `seeds`. A link from a seed counts twice one to it."""
    ends = union_all(
        select(LinkRow.target.label("path"), literal(2).label("weight")).where(
            LinkRow.source.in_([seed.path for seed in seeds])
        ),
        select(LinkRow.source, literal(1)).where(LinkRow.node.in_([seed.id for seed in seeds])),
    ).subquery()
    query = (
        select(SearchNote.path)
        .join(ends, ends.c.path == SearchNote.path)
        .where(~SearchNote.private, SearchNote.path.not_in(known))
        .group_by(SearchNote.path)
        .order_by(func.sum(ends.c.weight).desc(), SearchNote.path)
    )
    return list(db.scalars(query.limit(NEIGHBOURS)))


def _neighbours(db: Session, found: list[Source], history: Sequence[Message], budget: int) -> list[Source]:
    """The openings of the notes that the last answer cited, and of those linked with the best found."""
    known = [source.note.path for source in found]
    last_answer = next((message.content for message in reversed(history) if message.role == "assistant"), "")
    cited = [note.path for note in check_citations(db, last_answer).citations if note.path not in known][:SEEDS]
    paths = cited + _linked(db, [source.note for source in found[:SEEDS]], known + cited)
    notes = sorted(public_notes(db, paths), key=lambda note: paths.index(note.path)) if paths else []
    sources = []
    for source in _openings(db, notes, NEIGHBOUR_CHARS):
        if source_tokens(source) <= budget:
            budget -= source_tokens(source)
            sources.append(source)
    return sources


def choose_sources(db: Session, question: str, history: Sequence[Message], budget: int) -> tuple[Scope, list[Source]]:
    """Notes for at most `budget` tokens."""
    if (everything := _whole_vault(db, budget)) is not None:
        return "vault", everything
    found = _excerpts(find_passages(db, question, history, PASSAGES), budget * 3 // 4)
    return "excerpts", found + _neighbours(db, found, history, budget - sum(map(source_tokens, found)))
