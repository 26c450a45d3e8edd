"""How often the rules catch a paraphrased conflict: `python -m benchmarks.conflicts [--mistakes]`.

The pairs are model-written and model-labelled. `--mistakes` lists those of the tuning half only.
"""

import json
import sys
from pathlib import Path

from armillary.domain.memory.conflicts import contradicts, subject_words

PAIRS = Path(__file__).with_name("data") / "conflicts.jsonl"


def challenges(person: str, agent: str) -> bool:
    """As a write does it: only facts that share a word with it are compared."""
    return not set(subject_words(person)).isdisjoint(subject_words(agent)) and contradicts(person, agent)


def main() -> None:
    pairs = [json.loads(line) for line in PAIRS.read_text(encoding="utf-8").splitlines()]
    for split in ("tuning", "held-out"):
        for conflict, name in ((True, "conflicts caught"), (False, "false alarms")):
            cases = [pair for pair in pairs if (pair["split"], pair["conflict"]) == (split, conflict)]
            raised = [pair for pair in cases if challenges(pair["person"], pair["agent"])]
            print(f"{split}: {name} {len(raised)} of {len(cases)}")
            if split == "tuning" and "--mistakes" in sys.argv:
                for pair in cases:
                    if (pair in raised) != conflict:
                        print(f"    {pair['person']}  |  {pair['agent']}")


if __name__ == "__main__":
    main()
