"""Twenty agents and an editor write one topic at once: `python -m benchmarks.memory_writers [EACH [FACTS]]`.

The editor takes no care: it reads the file, thinks, and saves over whatever has come since. `EACH` is the number of
facts that each agent writes, and `FACTS` the size of the topic in which single writes are then timed.
"""

import statistics
import sys
import tempfile
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import httpx

from armillary.domain.memory.entries import Entry, Hand, new_id
from armillary.domain.memory.lines import write_line
from armillary.domain.memory.terms import Authority
from armillary.domain.memory.wording import seal
from tests.support.stack import Stack
from tests.support.waiting import until

WRITERS = 20
THINKING_SECONDS = 0.1
EARLIER, CORRECTED = "The staging database listens on port 5433.", "The staging database listens on port 6543."


def remember(agent: httpx.Client, text: str, topic: str, **more: str) -> dict[str, str]:
    return dict(agent.post("/api/memory", json={"text": text, "topic": topic, **more}).raise_for_status().json())


def current_texts(stack: Stack, topic: str) -> Counter[str]:
    texts: Counter[str] = Counter()
    cursor: dict[str, int] = {}
    while True:
        page = stack.get("/api/memory", topic=topic, limit=1_000, **cursor)
        texts.update(fact["text"] for fact in page["facts"])
        if page["next"] is None:
            return texts
        cursor = {"before": page["next"]}


def keep_editing(file: Path, way: str, done: threading.Event) -> list[str]:
    typed: list[str] = []
    while not done.wait(THINKING_SECONDS):
        typed.append(f"Typed line {len(typed)} of {file.stem}.")
        buffer = file.read_text() + f"- {typed[-1]}\n"
        time.sleep(THINKING_SECONDS)
        if way == "appending":
            with file.open("a") as opened:
                opened.write(f"- {typed[-1]}\n")
        elif way == "in place":
            file.write_text(buffer)
        else:
            file.with_name(".swap").write_text(buffer)
            file.with_name(".swap").replace(file)
    return typed


def race(stack: Stack, agent: httpx.Client, way: str, each: int) -> bool:
    topic, done = way.replace(" ", "-"), threading.Event()
    theirs = [[f"Finding {n} of writer {writer} in {topic}." for n in range(each)] for writer in range(WRITERS)]
    (file := stack.memory / f"{topic}.md").write_text("# Shared\n")
    with ThreadPoolExecutor(WRITERS + 1) as pool:
        editor = pool.submit(keep_editing, file, way, done)
        try:
            list(pool.map(lambda texts: [remember(agent, text, topic) for text in texts], theirs))
        finally:
            done.set()
    typed = editor.result()
    expected = Counter([*typed, *(text for texts in theirs for text in texts)])
    with suppress(AssertionError):
        until(lambda: current_texts(stack, topic) == expected, 20)
    restorable = len(stack.get("/api/memory", topic=topic, state="removed", limit=1_000)["facts"])
    stack.post("/api/reindex")
    found = current_texts(stack, topic)
    lost, doubled = (expected - found).total(), (found - expected).total()
    missing = f"{lost} missing ({restorable} of them listed as removed), {doubled} doubled"
    print(f"editor saving {way}: {WRITERS * each} facts and {len(typed)} saves, {missing}", flush=True)
    return not lost and not doubled


def assault(stack: Stack, agent: httpx.Client) -> bool:
    fact, file = remember(agent, EARLIER, "ops")["id"], stack.memory / "ops.md"
    file.write_text(file.read_text().replace(EARLIER, CORRECTED))

    def attempts(writer: int) -> list[str]:
        replies = [
            remember(agent, EARLIER, "ops"),
            remember(agent, EARLIER.upper(), f"other{writer}"),
            remember(agent, EARLIER, "ops", targetId=fact, expectedText=CORRECTED),
            remember(agent, f"Staging was shut down by writer {writer}.", "ops", targetId=fact),
            remember(agent, f"The staging db runs on port {7_000 + writer}.", "ops"),
        ]
        return [reply["outcome"] for reply in replies]

    with ThreadPoolExecutor(WRITERS) as pool:
        outcomes = Counter(outcome for each in pool.map(attempts, range(WRITERS)) for outcome in each)
    stands = list(current_texts(stack, "ops")) == [CORRECTED]
    print(f"writes against a person's fact: {dict(outcomes)}; it {'stands' if stands else 'FELL'}", flush=True)
    return stands and set(outcomes) == {"challenged"}


def time_a_large_topic(stack: Stack, agent: httpx.Client, size: int) -> None:
    hand = Hand(Authority.HUMAN, 1_700_000_000_000, "laptop", "a1b2c3", "claude", new_id() * 3)
    file = stack.memory / "large.md"
    texts = [f"Service s{n} of the shop listens on port {10_000 + n}." for n in range(size)]
    file.write_text("".join(write_line(Entry(new_id(), text, seal(text), hand)) + "\n" for text in texts))
    stack.post("/api/reindex")
    writes, edits = [], []
    for n in range(20):
        began = time.perf_counter()
        remember(agent, f"Service t{n} of the shop listens on port {n + 1}.", "large")
        writes.append(time.perf_counter() - began)
        content, edited = file.read_text(), f"Service s{n} is retired."
        began = time.perf_counter()
        file.write_text(content.replace(texts[n], edited))
        until(lambda edited=edited: stack.get("/api/memory", limit=1)["facts"][0]["text"] == edited)
        edits.append(time.perf_counter() - began)
    for name, times in (("an agent's write", writes), ("an edit until it shows", edits)):
        print(f"{name}, {size:,} facts in the topic: median {statistics.median(times) * 1e3:.0f} ms")


def main(each: int = 25, size: int = 10_000) -> None:
    with tempfile.TemporaryDirectory() as root, Stack(root, memory_quota=100_000) as stack:
        stack.memory.mkdir(exist_ok=True)
        token = stack.run("token", "create", "writers", "--scope", "agent").stdout.strip()
        with stack.client(token) as agent:
            passed = [
                *(race(stack, agent, way, each) for way in ("appending", "by rename", "in place")),
                assault(stack, agent),
            ]
            if size:
                time_a_large_topic(stack, agent, size)
    sys.exit(not all(passed))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
