"""Recall on LoCoMo, through a real stack: `python -m benchmarks.retrieval LOCOMO.json [MODEL ...]`.

Each session is a note and each conversation a folder. A question is asked of its own folder, and scores the share
of its evidence sessions that are found. Adversarial questions, which have no answer, are left out.
"""

import json
import re
import statistics
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

from armillary.infra.settings import Settings
from tests.support.stack import Stack, write_files
from tests.support.waiting import until

ADVERSARIAL = 5
LIMITS = (1, 5, 10)


@dataclass(frozen=True)
class Question:
    text: str
    folder: str
    evidence: set[str]


def read_locomo(path: Path) -> tuple[dict[str, str], list[Question]]:
    notes, questions = {}, []
    for number, sample in enumerate(json.loads(path.read_text())):
        folder, conversation = f"talk{number}", sample["conversation"]
        note_of: dict[str, str] = {}
        for session, turns in conversation.items():
            if isinstance(turns, list):
                lines = (f"{turn['speaker']}: {turn['text']} {turn.get('blip_caption', '')}" for turn in turns)
                note = f"{folder}/{session}.md"
                notes[note] = "\n\n".join([f"# {conversation[f'{session}_date_time']}", *lines])
                note_of |= {turn["dia_id"]: note for turn in turns}
        for asked in sample["qa"]:
            marks = re.findall(r"D\d+:\d+", " ".join(asked["evidence"]))
            if (evidence := {note_of[mark] for mark in marks if mark in note_of}) and asked["category"] != ADVERSARIAL:
                questions.append(Question(asked["question"], folder, evidence))
    return notes, questions


def measure(root: Path, model: str, notes: dict[str, str], questions: list[Question]) -> str:
    stack = Stack(root, embedding_model=model)
    write_files(stack.vault, notes)
    with stack:
        until(lambda: stack.get("/api/status")["index"]["pendingEmbeddings"] == 0, 3600)
        until(lambda: model == "none" or stack.get("/api/search", q="ready")["mode"] == "hybrid", 120)
        began = time.perf_counter()
        replies = [stack.get("/api/search", q=q.text, folder=q.folder, limit=max(LIMITS)) for q in questions]
        each = (time.perf_counter() - began) / len(questions)
    found = [([hit["path"] for hit in reply["hits"]], q.evidence) for reply, q in zip(replies, questions, strict=True)]
    recall = {n: statistics.mean(len(gold & set(paths[:n])) / len(gold) for paths, gold in found) for n in LIMITS}
    return ", ".join([*(f"recall@{n} {value:.3f}" for n, value in recall.items()), f"{each * 1e3:.0f} ms each"])


def main() -> None:
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    notes, questions = read_locomo(Path(sys.argv[1]))
    print(f"{len(notes):,} notes, {len(questions):,} questions")
    for model in sys.argv[2:] or ["none", Settings.model_fields["embedding_model"].default]:
        with tempfile.TemporaryDirectory(prefix="armillary-benchmark-") as folder:
            print(f"  {model:<32}{measure(Path(folder), model, notes, questions)}")


if __name__ == "__main__":
    main()
