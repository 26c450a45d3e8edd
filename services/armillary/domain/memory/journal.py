"""The hashes of texts that a person edited away or deleted, kept in the folder so that they outlive the database.

It holds no text: what a person deletes from a file is not copied to another.
"""

import re
from contextlib import suppress
from pathlib import Path

from sqlalchemy import select, update
from sqlalchemy.orm import Session

from armillary.domain.memory import saving
from armillary.domain.memory.deriving import store_wordings, wording_row
from armillary.domain.memory.models import WordingRow
from armillary.domain.memory.witness import OWN_FOLDER

PATH = f"{OWN_FOLDER}/withdrawn"
_LINE = re.compile(r"^v1 ([\w-]{1,64}) ([0-9a-f]{20})\r?$", re.MULTILINE | re.ASCII)


def load(db: Session, root: Path) -> None:
    with suppress(OSError):
        if content := saving.read(root, PATH):
            found = set(_LINE.findall(content.data.decode(errors="replace")))
            store_wordings(db, [wording_row(fact_id, seal, journalled=True) for fact_id, seal in found])


def save(db: Session, root: Path) -> None:
    """Raises OSError."""
    if due := db.execute(select(WordingRow.fact_id, WordingRow.seal).where(~WordingRow.journalled)).all():
        saving.replace(root, PATH, lambda old: old + "".join(f"v1 {row[0]} {row[1]}\n" for row in due).encode())
        db.connection().execute(update(WordingRow).where(~WordingRow.journalled).values(journalled=True))
