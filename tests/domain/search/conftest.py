"""A folder indexed in this process, with passes run by hand."""

import threading
import zlib
from concurrent.futures import Future

import pytest

from armillary.domain.search import meaning
from armillary.domain.search.embedder import EmbeddingError
from armillary.domain.search.hits import find_notes
from armillary.domain.search.retrieval import retrieve
from armillary.domain.search.schemas import Filters
from armillary.indexer import embedding
from armillary.indexer.passes import Indexer
from armillary.indexer.search_passes import SearchIndexer
from armillary.infra.db import connect, transaction
from armillary.infra.settings import get_settings
from tests.support.stack import write_files


class NoEvents:
    failure = None

    def watch(self, folder):
        pass


class Vault:
    def __init__(self, db, root):
        self.db, self.root = db, root
        root.mkdir()
        self.restart()

    def restart(self):
        self._noticed = []
        self._graph = Indexer(
            self.db, get_settings(), NoEvents(), threading.Event(), lambda *n: self._noticed.append(n)
        )
        self._search = SearchIndexer(self.db, get_settings())

    def write(self, files):
        write_files(self.root, files)
        self.update_graph()
        self.update_search()

    def update_graph(self, **options):
        self._graph.rescan(**options)

    def update_search(self):
        while self._noticed:
            self._search.step(*self._noticed.pop(0))
        while self._search.step():
            pass

    def embed(self, model):
        embedding.adopt(self.db, model)
        while embedding.embed_some(self.db, model):
            pass

    def search(self, text, limit=10, **filters):
        with transaction() as db:
            return find_notes(db, text, Filters(**filters), limit)

    def paths(self, text, limit=10, **filters):
        return [hit.path for hit in self.search(text, limit, **filters).hits]

    def passages(self, text, **options):
        with transaction() as db:
            return retrieve(db, text, **options).passages


class WordModel:
    """Stands in for a model: texts are near if they share words, and `auto` means `car`."""

    def __init__(self, model, size):
        self.model, self.size, self.embedded, self.broken = model, size, [], False

    def submit(self, texts, *, query=False):
        future = Future()
        if self.broken:
            future.set_exception(EmbeddingError("no such model"))
            return future
        self.embedded += [text for text in texts if not query and "\n" in text]
        future.set_result([self._vector(text) for text in texts])
        return future

    def _vector(self, text):
        vector = [0.0] * self.size
        for word in text.lower().replace("auto", "car").split():
            vector[zlib.crc32(word.encode()) % self.size] += 1
        norm = sum(value * value for value in vector) ** 0.5 or 1
        return [value / norm for value in vector]


@pytest.fixture
def vault(database, configure, tmp_path):
    configure(vault=tmp_path / "vault")
    with connect(autocommit=True) as db:
        db.execute("SET synchronous_commit = off")
        yield Vault(db, tmp_path / "vault")


@pytest.fixture
def use_model(configure, monkeypatch):
    def use(name="words", size=256):
        model = WordModel(name, size)
        configure(embedding_model=name)
        monkeypatch.setattr(meaning, "query_embedder", lambda _: model)
        return model

    return use
