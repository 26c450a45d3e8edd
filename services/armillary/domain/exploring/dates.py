"""Each note's date."""

from sqlalchemy import select
from sqlalchemy.orm import Session

from armillary.domain.exploring.schemas import Dates
from armillary.domain.search.models import SearchNote
from armillary.domain.vault.models import NodeRow


def note_dates(db: Session) -> Dates:
    query = select(NodeRow.id, SearchNote.day).join(SearchNote, SearchNote.path == NodeRow.path)
    return Dates(dates={row.id: row.day for row in db.execute(query)})
