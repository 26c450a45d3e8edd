"""A query's vector, or the reason that it has none."""

from concurrent.futures import Future
from dataclasses import dataclass
from functools import cache

import numpy as np
from sqlalchemy import select
from sqlalchemy.orm import Session

from armillary.domain.search.embedder import Embedder, EmbeddingError, Vector, vector_text
from armillary.domain.search.models import SearchState
from armillary.infra.settings import get_settings

MAX_CHARACTERS = 800
"""As long as a chunk. A model's time grows with the length."""
PATIENCE_SECONDS = 15
FLOOR_SHARE = 0.28
"""The floor lies this far along the way from the cosine of unrelated texts to 1."""
_NOISE = ["xqzvk wplmt", "asdfghjkl", "zzzqqq", "qwfp8271 brxl", "snorblewack flurb", "龖靐"]
"""To a model, all that it cannot read looks alike. A match by meaning must be nearer to the query than these are."""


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
    noise: Future[list[Vector]]

    def wait(self, seconds: float) -> Meaning | str:
        try:
            (vector,) = self.future.result(seconds)
            nearest_noise = float((np.array(self.noise.result(seconds)) @ vector).max())
            return Meaning(self.model, vector_text(vector), max(self.floor, nearest_noise))
        except TimeoutError:
            self.future.cancel()
            return _loading(self.model)
        except EmbeddingError as error:
            return _failed(self.model, str(error))


_noise: dict[Embedder, Future[list[Vector]]] = {}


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
    noise = _noise.get(embedder)
    if noise is None or (noise.done() and noise.exception()):
        noise = _noise[embedder] = embedder.submit(_NOISE, query=True)
    return PendingMeaning(model, floor, embedder.submit([text[:MAX_CHARACTERS]], query=True), noise)


def _loading(model: str) -> str:
    return f"The embedding model {model} is still loading, so only words are matched."


def _failed(model: str, cause: str) -> str:
    return (
        f"The embedding model {model} could not be loaded ({cause.rstrip('.')}), so only words are matched."
        " It will be tried again."
    )
