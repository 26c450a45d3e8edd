"""Facts as they may leave the server, to an agent or a model provider. Every way out passes here."""

from collections.abc import Collection
from functools import cache
from typing import TypeVar

from sqlalchemy.orm import Session

from armillary.domain.memory.actors import label
from armillary.domain.memory.models import FactRow
from armillary.domain.memory.schemas import Fact
from armillary.domain.memory.terms import Authority
from armillary.domain.memory.wording import tidy
from armillary.domain.search.masking import MASK, written_targets
from armillary.domain.search.privacy import is_private
from armillary.domain.search.public import Screen
from armillary.domain.search.query import parse_query
from armillary.domain.search.words import count_terms
from armillary.domain.vault.decoding import decode
from armillary.domain.vault.places import MEMORY, MEMORY_ROOT
from armillary.domain.vault.roots import roots_of
from armillary.infra.settings import get_settings

_Fact = TypeVar("_Fact", FactRow, Fact)


def _is_private_now(path: str) -> bool:
    """If the file cannot be read, the index stands, as it does while the memory folder is away."""
    settings = get_settings()
    try:
        text = decode(roots_of(settings.vault).read(f"{MEMORY_ROOT}/{path}")).text
    except OSError:
        return False
    return is_private(f"{MEMORY}/{path}", text, settings.private_folders)


class Teller:
    """It remembers its verdicts, so make one for each request."""

    def __init__(self, db: Session) -> None:
        self._db, self._is_private = db, cache(_is_private_now)
        self._screen = cache(lambda: Screen(db))

    def _masked(self, fact: FactRow | Fact) -> str:
        """Only a person's links are masked, or an agent could test names by remembering them."""
        may_link = fact.authority == Authority.HUMAN and written_targets(fact.text, logseq=True)
        return self._screen().text(fact.text) if may_link else fact.text

    def text(self, fact: FactRow | Fact, matched: Collection[str] | None = None) -> str | None:
        """None if its file is private, which the index may not know yet.

        `matched` has the terms that it was found by. If it has a mask, one of them must lie outside it: to give
        the fact would otherwise confirm a guess at a private name.
        """
        if self._is_private(fact.path):
            return None
        text = self._masked(fact)
        if text == fact.text or matched is None:
            return text
        return None if count_terms(text.replace(MASK, " ")).keys().isdisjoint(matched) else text

    def found(self, facts: list[_Fact], query: str) -> list[tuple[_Fact, str]]:
        """Those that may be told, with their texts. A blank `query` stands for a plain list."""
        terms = parse_query(query).terms if tidy(query) else None
        return [(fact, text) for fact in facts if (text := self.text(fact, terms))]

    def expected(self, fact_id: str | None, text: str | None) -> str | None:
        """An agent's `expectedText` in terms of the stored text. A right guess at what is masked fails as any does."""
        if text is None or (fact := self._db.get(FactRow, label(fact_id) or "")) is None:
            return text
        return fact.text if tidy(text) == tidy(self._masked(fact)) else ""
