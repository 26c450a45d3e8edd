"""Times ask in a real stack, against a scripted model: `python -m benchmarks.ask [NOTES [EMBEDDING_MODEL]]`."""

import random
import statistics
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from armillary.cli.local.data_folder import DataFolder
from benchmarks.generated_vault import generate_vault, note_path
from tests.support.model_server import ModelServer, Reply
from tests.support.stack import ARMILLARY, Stack
from tests.support.waiting import until

QUESTIONS = 30
QUEUE = 24
ANSWER_SECONDS = 10


def first_token_ms(stack: Stack, question: str, conversation: str | None) -> float:
    """The model answers at once, so all of this time is ours."""
    body = {"question": question, "stream": True, "html": True, "conversationId": conversation}
    began = time.perf_counter()
    with stack.http.stream("POST", "/api/ask", json=body) as response:
        times = [time.perf_counter() for line in response.iter_lines() if '"type":"delta"' in line]
    return (times[0] - began) * 1e3


def time_first_tokens(stack: Stack, notes: int) -> None:
    chance = random.Random(7)
    texts = [(stack.vault / note_path(chance.randrange(notes))).read_text() for _ in range(QUESTIONS)]
    questions = [" ".join(chance.sample([word for word in text.split() if word.isalpha()], 8)) for text in texts]
    print(f"first token of a new worker: {first_token_ms(stack, questions[0], None):.0f} ms")
    conversation = stack.post("/api/ask", {"question": questions[0]})["conversationId"]
    for name, thread in (("question", None), ("follow-up", conversation)):
        times = sorted(first_token_ms(stack, question, thread) for question in questions)
        median, p95 = statistics.median(times), times[int(0.95 * len(times))]
        print(f"first token of a {name} at {notes:,} notes: median {median:.0f} ms, p95 {p95:.0f} ms", flush=True)


def drain_seconds(stack: Stack, questions: int) -> float:
    began = time.perf_counter()
    with ThreadPoolExecutor(questions) as askers:
        list(askers.map(lambda number: stack.post("/api/ask", {"question": f"note-{number}?"}), range(questions)))
    return time.perf_counter() - began


def time_scaling(stack: Stack, model: ModelServer) -> None:
    model.script(Reply("word " * 21, pause=ANSWER_SECONDS / 20))
    alone = drain_seconds(stack, QUEUE)
    env = stack.env | DataFolder(stack.data).running_stack()
    more = [subprocess.Popen([*ARMILLARY, "serve", "ask"], env=env) for _ in range(2)]
    try:
        until(lambda: stack.get("/api/ask/status")["workers"] == 3, 120)
        drain_seconds(stack, QUEUE // 2)  # So that the new workers are as warm as the first.
        together = drain_seconds(stack, QUEUE)
    finally:
        for worker in more:
            worker.terminate()
            worker.wait()
    print(f"{QUEUE} answers of {ANSWER_SECONDS} s: 1 worker {alone:.1f} s, 3 {together:.1f} s, {alone / together:.2f}x")


def main(notes: str = "10000", embedding_model: str = "none") -> None:
    with tempfile.TemporaryDirectory() as root, ModelServer("See [[note-1]].") as model:
        settings = {"ai_provider": "openai", "ai_model": "mock", "ai_base_url": f"{model.url}/v1"}
        stack = Stack(Path(root), embedding_model=embedding_model, **settings)
        stack.http.timeout = QUEUE * ANSWER_SECONDS
        generate_vault(stack.vault, int(notes))
        with stack:
            until(lambda: not stack.get("/api/status")["index"]["pendingEmbeddings"], 7200)
            time_first_tokens(stack, int(notes))
            time_scaling(stack, model)


if __name__ == "__main__":
    main(*sys.argv[1:])
