"""Packs rows into blocks, and finds a row again by its address."""

import zlib
from collections import defaultdict
from collections.abc import Iterable, Iterator

from pydantic_core import from_json
from sqlalchemy import select
from sqlalchemy.orm import Session

from armillary.domain.sessions.dialects.fields import Payload
from armillary.domain.transcripts.models import BlockRow

BLOCK_BYTES = 128 * 1024
_BLOCK_LINES = 4_096


def address(block: int, index: int) -> int:
    return block * _BLOCK_LINES + index


def cut(lines: list[bytes]) -> Iterator[list[bytes]]:
    start = size = 0
    for end, line in enumerate(lines, 1):
        size += len(line)
        if size >= BLOCK_BYTES or end - start == _BLOCK_LINES or end == len(lines):
            yield lines[start:end]
            start, size = end, 0


def pack(lines: list[bytes]) -> bytes:
    return zlib.compress(b"\n".join(lines), 1)


def unpack(body: bytes) -> list[bytes]:
    return zlib.decompress(body).split(b"\n")


def parse(line: bytes) -> Payload | None:
    try:
        row = from_json(line, allow_inf_nan=False)
    except ValueError:
        return None
    return row if isinstance(row, dict) else None


def rows_at(db: Session, addresses: Iterable[int]) -> dict[int, Payload]:
    """A row whose block is gone is left out."""
    wanted, found = defaultdict[int, set[int]](set), {}
    for block, index in (divmod(each, _BLOCK_LINES) for each in addresses):
        wanted[block].add(index)
    query = select(BlockRow.id, BlockRow.body).where(BlockRow.id.in_(wanted))
    for block, body in db.execute(query.execution_options(yield_per=50)) if wanted else ():
        lines = unpack(body)
        found.update({address(block, index): row for index in wanted[block] if (row := parse(lines[index]))})
    return found
