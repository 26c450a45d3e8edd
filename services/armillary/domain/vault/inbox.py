"""The captures that wait in the note named `inbox`."""

from pathlib import Path

from sqlalchemy.orm import Session

from armillary.domain.vault.captures import count_lines, split_captures
from armillary.domain.vault.lookup import find_note, resolve_targets
from armillary.domain.vault.markdown import Target
from armillary.domain.vault.places import in_memory
from armillary.domain.vault.reading import GONE, open_library, read_document
from armillary.domain.vault.render.notes import render_passages
from armillary.domain.vault.schemas import Capture, Inbox
from armillary.infra.errors import ConflictError

TRIAGE_AT = 10
_NAME = Target("inbox.md")


def read_inbox(db: Session, vault: Path) -> Inbox:
    """Of several notes with that name, in any case, it is the one that a link from the root would find."""
    library = open_library(db, vault)
    file = resolve_targets(db, "", [_NAME], library.flavour).get(_NAME)
    row = find_note(db, file.path) if file and not in_memory(file.path) else None
    path, captures = None, []
    if row:
        try:
            path, captures = row.path, split_captures(read_document(vault, row, library.flavour).body)
        except OSError as error:
            if error.errno not in GONE:
                raise ConflictError(f"{row.path} cannot be read: {error.strerror}.") from None
    rendered = render_passages(path, captures, library) if path else []
    lines = count_lines(captures)
    return Inbox(
        path=path,
        captures=[Capture(markdown=text, html=html) for text, html in zip(captures, rendered, strict=True)],
        lines=lines,
        triage_at=TRIAGE_AT,
        ready_for_triage=lines >= TRIAGE_AT,
    )
