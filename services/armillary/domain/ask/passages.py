"""What stands in for an answer when there is no model."""

import re
from collections.abc import Sequence

from sqlalchemy.orm import Session

from armillary.domain.ask.context import find_passages, source_of
from armillary.domain.ask.schemas import Message, NoteRef

SHOWN = 5
LABEL = "No model is set up, so this is not an answer. These are the passages that best match the question."
NOTHING_FOUND = "No model is set up, and no passage in the public notes matches the question."
_MARKUP = re.compile(r"[\\`*\[\]<&$~|^]|(?<!\w)[_#]|_(?!\w)|[=%](?=[=%])|^[-+>=]")


def _quoted(text: str) -> str:
    """A passage is plain text, and must read the same as Markdown."""
    return "\n".join("> " + _MARKUP.sub(r"\\\g<0>", line.strip()) for line in text.strip().splitlines())


def best_passages(db: Session, question: str, history: Sequence[Message]) -> tuple[str, list[NoteRef]]:
    """Markdown that quotes them, and their notes."""
    passages = find_passages(db, question, history, SHOWN)
    sources = [
        source_of(passage, passage.text or " › ".join(passage.headings) or passage.title) for passage in passages
    ]
    parts = [LABEL if sources else NOTHING_FOUND]
    for source in sources:
        parts += [f"From [[{source.note.id}]]:", _quoted(source.text)]
    return "\n\n".join(parts), list({source.note.path: source.note for source in sources}.values())
