"""Everything that the search index keeps of one note."""

import hashlib
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import date

from armillary.domain.search.chunks import Chunk, chunk_note
from armillary.domain.search.postings import NAME, WHOLE_NAME
from armillary.domain.search.words import count_terms, name_key, name_terms
from armillary.domain.vault.flavour import Flavour
from armillary.domain.vault.frontmatter import texts
from armillary.domain.vault.parsing import MAX_DESCRIPTION, MAX_LABEL, split_note, stem_of

TITLE_WEIGHT, TAG_WEIGHT, DESCRIPTION_WEIGHT, FOLDER_WEIGHT = 6, 3, 2, 1
MAX_ALIASES = 100
_STAMPS = (
    *("updated", "modified", "date modified", "date_modified", "lastmod"),
    *("created", "date created", "date_created"),
)
"""The properties in which editors and site generators keep a note's times."""
_DAY = re.compile(r"(?<!\d)(\d{4})([-_./]?)(\d\d)\2(\d\d)(?!\d)")


@dataclass(frozen=True, slots=True)
class Labels:
    """What the graph already knows of a note."""

    path: str
    title: str
    aliases: Sequence[str] = ()
    tags: Sequence[str] = ()


@dataclass(frozen=True, slots=True)
class CountedChunk:
    chunk: Chunk
    context: str
    terms: Counter[str]

    @property
    def hash(self) -> bytes:
        return hashlib.blake2b(embedded_text(self.context, self.chunk.text).encode(), digest_size=16).digest()


@dataclass(frozen=True, slots=True)
class Analysis:
    chunks: list[CountedChunk]
    names: dict[str, int]
    """Terms, with their marks, and the weight of each."""
    title_length: int
    day: date | None


def embedded_text(context: str, text: str) -> str:
    return f"{context}\n{text}"


def analyse(labels: Labels, text: str, flavour: Flavour) -> Analysis:
    document = split_note(text, flavour)
    properties = {key.lower(): texts(value) for key, value in document.properties.items()}
    chunks = []
    for chunk in chunk_note(labels.title, document, flavour):
        context = " › ".join((labels.title, *chunk.headings))
        chunks.append(CountedChunk(chunk, context, count_terms(embedded_text(context, chunk.text))))

    stem = stem_of(labels.path)
    titles = [labels.title, stem, *(alias[:MAX_LABEL] for alias in labels.aliases[:MAX_ALIASES])]
    fields = (
        (FOLDER_WEIGHT, [labels.path.rpartition("/")[0]]),
        (DESCRIPTION_WEIGHT, [text[:MAX_DESCRIPTION] for text in properties.get("description", [])[:1]]),
        (TAG_WEIGHT, labels.tags),
        (TITLE_WEIGHT, titles),
    )
    names = {NAME + term: weight for weight, values in fields for value in values for term in name_terms(value)}
    wholes = map(name_key, (*titles, f"{stem}.md", labels.path, labels.path[:-3]))
    names |= {WHOLE_NAME + key: 1 for key in wholes if key}
    dated = [*properties.get("date", []), stem, *(value for key in _STAMPS for value in properties.get(key, []))]
    return Analysis(chunks, names, len(name_terms(labels.title)), _first_day(dated))


def _first_day(candidates: Iterable[str]) -> date | None:
    for found in filter(None, map(_DAY.search, candidates)):
        with suppress(ValueError):
            return date(int(found[1]), int(found[3]), int(found[4]))
    return None
