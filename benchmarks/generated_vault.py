"""Writes a repeatable vault of any size: `python -m benchmarks.generated_vault FOLDER [NOTES]`."""

import random
import sys
from itertools import accumulate
from pathlib import Path

FOLDERS = ("projects", "lessons", "machine", "lessons", "ideas", "reading", "lessons", "journal")
PARAGRAPHS = 5
_SYLLABLES = [consonant + vowel for consonant in "bdfghklmnprstvz" for vowel in "aeiou"]


def note_path(number: int) -> str:
    return f"{FOLDERS[number % len(FOLDERS)]}/note-{number}.md"


def generate_vault(root: Path, notes: int, seed: int = 7) -> None:
    """Each note is about 3 KB, with properties, a heading and five links that favour a few hubs."""
    chance = random.Random(seed)
    vocabulary = ["".join(chance.choices(_SYLLABLES, k=chance.randint(1, 4))) for _ in range(20_000)]
    zipf = list(accumulate(1 / rank for rank in range(1, len(vocabulary) + 1)))

    def words(count: int) -> str:
        return " ".join(chance.choices(vocabulary, cum_weights=zipf, k=count))

    for folder in FOLDERS:
        (root / folder).mkdir(parents=True, exist_ok=True)
    for number in range(notes):
        hubs = (int(notes * chance.random() ** 2) for _ in range(PARAGRAPHS))
        body = "\n\n".join(f"{words(60)} [[note-{hub}]] {words(36)}." for hub in hubs)
        properties = f"description: {words(8)}\ntags: [{chance.choice(vocabulary[:40])}]"
        (root / note_path(number)).write_text(f"---\n{properties}\n---\n# {words(3)}\n\n{body}\n")


if __name__ == "__main__":
    generate_vault(Path(sys.argv[1]), int(sys.argv[2]) if len(sys.argv) > 2 else 10_000)
