"""Times search in a real stack: `python -m benchmarks.search [NOTES ...]`.

Queries are embedded by the real model. The chunks' vectors are random, because embedding them would take hours;
the work of a search does not depend on their values.
"""

import json
import os
import random
import statistics
import sys
import tempfile
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import psutil

from armillary.domain.search.embedder import Embedder
from armillary.domain.search.retrieval import retrieve
from armillary.indexer import embedding
from armillary.infra.db import connect, engine, transaction
from armillary.infra.settings import PREFIX, Settings, get_settings
from benchmarks.generated_vault import generate_vault, note_path
from benchmarks.vault import first_pass_seconds, save_to_event, seconds
from tests.support.stack import Stack
from tests.support.waiting import until

MODEL = Settings.model_fields["embedding_model"].default
DIMENSIONS = 384
QUERIES = 60


def spread(action: Callable[[str], object], queries: Iterable[str]) -> str:
    times = [seconds(lambda query=query: action(query)) * 1e3 for query in queries]  # type: ignore[misc]
    return f"{statistics.median(times):.0f}, {statistics.quantiles(times, n=20)[-1]:.0f} ms"


def phrases(vault: Path, notes: int, length: int) -> list[str]:
    """Runs of words from the notes, so that common words are as common in queries."""
    chance = random.Random(length)
    texts = ((vault / note_path(chance.randrange(notes))).read_text().split()[20:] for _ in range(QUERIES))
    return [" ".join(words[(at := chance.randrange(300)) : at + length]) for words in texts]


def attach(stack: Stack) -> None:
    """Points this process at the stack's database."""
    running = psutil.Process(stack.child("gateway").pid).environ()
    os.environ |= {name: value for name, value in running.items() if name.startswith(PREFIX)}
    get_settings.cache_clear()
    engine().dispose()


def store_random_vectors() -> int:
    embedder, chance = Embedder(MODEL, indexer=True), np.random.default_rng(1)
    with connect(autocommit=True) as db:
        embedding.adopt(db, embedder)
        embedder.close()
        hashes = db.execute("SELECT DISTINCT hash FROM search_sketches").fetchall()
        with db.cursor().copy("COPY search_vectors FROM STDIN") as copy:
            for (hash_,) in hashes:
                copy.write_row((hash_, json.dumps(chance.integers(-99, 100, DIMENSIONS).tolist())))
        db.execute(
            "UPDATE search_sketches s SET bits = binary_quantize(vector) FROM search_vectors v WHERE v.hash = s.hash"
        )
        db.execute("VACUUM ANALYZE")
        return len(hashes)


def first_fill(stack: Stack, notes: int) -> dict[str, str]:
    with ThreadPoolExecutor(1) as pool:
        started = pool.submit(seconds, stack.start)
        until(lambda: stack.log.exists() and "the index matches the files" in stack.log.read_text(), 300)
        until(stack.healthy, 150)
        delays = save_to_event(stack, [note_path(number % notes) for number in range(7)])
        during = "during" if stack.get("/api/status")["index"]["state"] == "indexing" else "after"
        return {
            "first pass of the graph": f"{first_pass_seconds(stack):.1f} s",
            "first start to idle": f"{started.result():.1f} s",
            f"save to event, {during} the fill": f"{statistics.median(delays) * 1e3:.0f} ms",
        }


def searches(stack: Stack, notes: int) -> dict[str, str]:
    def search(query: str, **filters: str) -> None:
        assert stack.get("/api/search", q=query, **filters)["mode"] == "hybrid"

    def retrieval(query: str) -> None:
        with transaction(snapshot=True) as db:
            assert retrieve(db, query, public_only=True).mode == "hybrid"

    until(lambda: stack.get("/api/search", q="ready")["mode"] == "hybrid", 120)
    retrieval("ready")
    short, long = phrases(stack.vault, notes, 2), phrases(stack.vault, notes, 12)
    figures = {
        "2 words, the last unfinished": spread(search, (query[:-1] for query in short)),
        "12 words": spread(search, long),
        "12 words in one folder": spread(lambda query: search(query, folder="ideas"), long),
        "150 words": spread(search, phrases(stack.vault, notes, 150)),
        "retrieval for ask, 12 words": spread(retrieval, long),
        "related notes": spread(lambda ref: stack.get(f"/api/related/{ref}"), map(note_path, range(min(notes, 30)))),
    }
    processes = psutil.Process(stack.process.pid).children(recursive=True)
    memory = sum(getattr(info := process.memory_full_info(), "pss", info.uss) for process in processes)
    return figures | {"memory of the stack": f"{memory >> 20} MiB"}


def measure(root: Path, notes: int) -> dict[str, str]:
    stack = Stack(root)
    generate_vault(stack.vault, notes)
    try:
        figures = first_fill(stack, notes)
        attach(stack)
        figures["chunks"] = f"{store_random_vectors():,}"
        stack.stop()
        stack.env[f"{PREFIX}EMBEDDING_MODEL"] = MODEL
        stack.start()
        attach(stack)
        until(lambda: not stack.child("indexer").children(), 300)
        return figures | searches(stack, notes)
    finally:
        stack.stop()


def main() -> None:
    for notes in [int(argument) for argument in sys.argv[1:]] or [10_000, 20_000]:
        with tempfile.TemporaryDirectory(prefix="armillary-benchmark-") as folder:
            figures = measure(Path(folder), notes)
        print(f"{notes:,} notes; searches give the median and the 95th percentile")
        print(*(f"  {name:<38}{value}" for name, value in figures.items()), sep="\n")


if __name__ == "__main__":
    main()
