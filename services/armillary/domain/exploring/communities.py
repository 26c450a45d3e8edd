"""The graph's communities, worked out once for each set of edges."""

import asyncio
import hashlib
import json
import sys
from dataclasses import dataclass

import structlog
from sqlalchemy import select, text

from armillary.domain.exploring.schemas import Communities, Community
from armillary.domain.vault.models import IndexState, NodeRow
from armillary.infra.db import transaction
from armillary.infra.errors import UnavailableError

log = structlog.get_logger()
TIME_LIMIT_S = 120
_EDGES = text("""
    SELECT coalesce(json_agg(json_build_array(source, target, count) ORDER BY source, target), '[]')::text
    FROM graph_edges
""")


@dataclass(frozen=True, slots=True)
class _Snapshot:
    revision: int
    edges: bytes
    titles: dict[str, str]
    files: set[str]


def _read(known: int) -> _Snapshot | None:
    """None if the graph is still at the `known` revision."""
    with transaction(snapshot=True) as db:
        revision = db.scalars(select(IndexState.revision)).one()
        if revision == known:
            return None
        nodes = db.execute(select(NodeRow.id, NodeRow.title, NodeRow.path)).all()
        titles = {node.id: node.title for node in nodes}
        return _Snapshot(revision, db.scalars(_EDGES).one().encode(), titles, {node.id for node in nodes if node.path})


async def _partition(edges: bytes) -> list[list[str]]:
    """In a process of its own: seconds of pure Python would starve the event loop even from a thread."""
    pipe = asyncio.subprocess.PIPE
    command = (sys.executable, "-P", "-m", "armillary.domain.exploring.louvain")
    child = await asyncio.create_subprocess_exec(*command, stdin=pipe, stdout=pipe, stderr=pipe)
    try:
        output, errors = await asyncio.wait_for(child.communicate(edges), TIME_LIMIT_S)
    except TimeoutError:
        raise UnavailableError(f"Finding communities took over {TIME_LIMIT_S} s. Try again later.") from None
    finally:
        if child.returncode is None:
            child.kill()
            await child.wait()
    if child.returncode:
        log.error(
            "communities could not be found", code=child.returncode, stderr=errors[-2000:].decode(errors="replace")
        )
        raise UnavailableError("Communities could not be found. The gateway's log says why.")
    found: list[list[str]] = json.loads(output)
    return found


def _named(members: list[str], graph: _Snapshot) -> Community:
    leader = next((id_ for id_ in members if id_ in graph.files), members[0])
    return Community(id=leader, name=graph.titles.get(leader, leader), nodes=members)


class CommunityFinder:
    """Callers that arrive together wait for one run. An edit that changes no link needs none."""

    def __init__(self) -> None:
        self._turn = asyncio.Lock()
        self._latest = Communities(revision=-1, communities=[])
        self._digest = b""

    async def current(self) -> Communities:
        async with self._turn:
            if graph := await asyncio.to_thread(_read, self._latest.revision):
                digest = hashlib.blake2b(graph.edges).digest()
                same = digest == self._digest
                found = [each.nodes for each in self._latest.communities] if same else await _partition(graph.edges)
                self._latest = Communities(revision=graph.revision, communities=[_named(each, graph) for each in found])
                self._digest = digest
            return self._latest
