"""The sections of each memory folder's `MEMORY.md`."""

from pathlib import Path

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from armillary.domain.exploring.headings import links_by_section
from armillary.domain.exploring.schemas import Section, Sections
from armillary.domain.vault.lookup import vault_flavour
from armillary.domain.vault.models import LinkRow, NoteRow
from armillary.domain.vault.reading import read_document

MAX_INDEXES = 200


def memory_sections(db: Session, vault: Path) -> Sections:
    flavour = vault_flavour(db)
    indexes = select(NoteRow).where(func.lower(NoteRow.path).regexp_match(r"(^|/)memory\.md$"))
    sections: list[Section] = []
    placed: set[str] = set()
    for index in db.scalars(indexes.order_by(NoteRow.path).limit(MAX_INDEXES)).all():
        try:
            body = read_document(vault, index, flavour).body
        except OSError:
            # It has gone since it was indexed, or the graph warns of it already.
            continue
        links = db.scalars(select(LinkRow).where(LinkRow.source == index.path))
        nodes = {(link.text, link.form): link.node for link in links if link.node != index.id}
        for name, targets in links_by_section(body, flavour).items():
            linked = dict.fromkeys(nodes.get((target.text, target.form)) for target in targets)
            if members := [node for node in linked if node and node not in placed]:
                placed.update(members)
                sections.append(Section(name=name, path=index.path, nodes=members))
    return Sections(sections=sections)
