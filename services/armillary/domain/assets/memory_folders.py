"""Hosts' memory folders, as the Hosts page lists them and the reader shows their files."""

from collections.abc import Collection
from itertools import groupby

from sqlalchemy import select
from sqlalchemy.orm import Session

from armillary.domain.assets.holdings import Holdings, MemoryFile
from armillary.domain.assets.memory_links import link_finder
from armillary.domain.assets.models import MemoryFileRow
from armillary.domain.assets.schemas import MemoryFolder, MemoryFolders, MemoryListing
from armillary.domain.projects.atlas import Atlas
from armillary.domain.vault.flavour import Flavour
from armillary.domain.vault.markdown import Target
from armillary.domain.vault.render.library import Found, Library


def list_folders(holdings: Holdings, atlas: Atlas, limit: int, offset: int = 0) -> MemoryFolders:
    ids, found = atlas.chart.assets, []
    for (site, path), files in groupby(holdings.memories, lambda file: (file.site, file.folder)):
        match = atlas.match(site)
        found.append(
            MemoryFolder(
                host_id=site.host,
                path=path,
                project=match.place.name if match.place else None,
                node_id=match.node,
                files=[MemoryListing(name=file.name, title=file.title, node_id=ids.get(file.key)) for file in files],
            )
        )
    return MemoryFolders(folders=found[offset : offset + limit], total=len(found))


def folder_library(db: Session, file: MemoryFile, holdings: Holdings, ids: dict[str, str]) -> Library:
    """Leads the links of `file` to the nodes of its neighbours, and never into the vault."""
    own = (file.site.host, file.folder)
    nodes = {each.name: ids.get(each.key) for each in holdings.memories if (each.site.host, each.folder) == own}
    row = MemoryFileRow
    rows = db.execute(select(row.name, row.keys).where(row.host_id == file.site.host, row.folder == file.folder))
    find = link_finder(file.folder, {name: keys for name, keys in rows.all()})  # noqa: C416 - rows are not pairs to mypy

    def resolve(_source: str, targets: Collection[Target]) -> dict[Target, Found]:
        found = {target: nodes.get(find(file.name, target) or "") for target in targets}
        return {target: Found("note", node) for target, node in found.items() if node}

    return Library(Flavour(), resolve, lambda _path: None)
