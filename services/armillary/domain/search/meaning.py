"""A query's vector, or the reason that it has none."""

from concurrent.futures import Future
from dataclasses import dataclass
from functools import cache

from sqlalchemy import select
from sqlalchemy.orm import Session

from armillary.domain.search.embedder import Embedder, EmbeddingError, Vector, vector_text
from armillary.domain.search.models import SearchState
from armillary.infra.settings import get_settings

MAX_CHARACTERS = 1_000
"""A model reads little more than this, and its time grows with the length."""
PATIENCE_SECONDS = 15


@dataclass(frozen=True, slots=True)
class Meaning:
    model: str
    vector: str
    floor: float


@dataclass(frozen=True, slots=True)
class PendingMeaning:
    model: str
    floor: float
    future: Future[list[Vector]]

    def wait(self, seconds: float) -> Meaning | str:
        try:
            return Meaning(self.model, vector_text(self.future.result(seconds)[0]), self.floor)
        except TimeoutError:
            self.future.cancel()
            return _loading(self.model)
        except EmbeddingError as error:
            return _failed(self.model, str(error))


@cache
def query_embedder(model: str) -> Embedder:
    return Embedder(model)


def ask_meaning(db: Session, text: str, *, keep_loaded: bool = False) -> PendingMeaning | str:
    """Returns at once, so that the words can be searched meanwhile. A text says why there will be no vector."""
    model = get_settings().embedder
    if model is None:
        return "No embedding model is set, so only words are matched."
    stored, floor, failure = db.execute(select(SearchState.model, SearchState.floor, SearchState.failure)).one()
    if stored != model:
        return _failed(model, failure) if failure else _loading(model)
    embedder = query_embedder(model)
    if keep_loaded:
        embedder.idle_seconds = None
    return PendingMeaning(model, floor, embedder.submit([text[:MAX_CHARACTERS]], query=True))


def _loading(model: str) -> str:
    return f"The embedding model {model} is still loading, so only words are matched."


def _failed(model: str, cause: str) -> str:
    return (
        f"The embedding model {model} could not be loaded ({cause.rstrip('.')}), so only words are matched."
        " It will be tried again."
    )
