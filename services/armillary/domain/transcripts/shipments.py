"""Reads what a companion ships: gzip, in which each piece is a line that describes it and then its rows."""

from dataclasses import dataclass
from typing import Annotated

from pydantic import AfterValidator, Field, ValidationError

from armillary.domain.hosts.protocol import Count, HostPath, Label, Receipt
from armillary.domain.sessions.events import parse_object
from armillary.infra.errors import InvalidInputError, TooLargeError
from armillary.infra.schema import ApiModel
from armillary.infra.unpacking import gunzip
from armillary_companion.scrubbing import scrub_text, storable
from armillary_companion.transcripts.cleaning import clean

VERSION = 1
MAX_COMPRESSED = 16 * 1024 * 1024
MAX_DECOMPRESSED = 32 * 1024 * 1024
MAX_LINES = 100_000
MAX_PIECES = 1_000


class Mark(ApiModel):
    offset: Count = 0
    proof: Label = ""


class Standing(Mark):
    closed: bool = False
    """The server wants nothing of it: its session is deleted, or it is no transcript."""


class TranscriptReceipt(Receipt):
    marks: list[Standing] = Field([])
    """For each piece, in order."""


class _Repo(ApiModel):
    root: HostPath
    remote: Annotated[HostPath, AfterValidator(scrub_text)] | None = None


class Header(ApiModel):
    """With no rows, it only asks where the transcript stands."""

    source: Label
    name: Annotated[str, AfterValidator(lambda name: storable(name)[-600:])]
    after: Mark = Mark()
    """The rows are stored only if this is the server's own mark, which makes a repeat harmless."""
    end: Mark = Mark()
    restarts: bool = False
    rows: Count = 0
    cwd: HostPath | None = None
    repo: _Repo | None = None


@dataclass(frozen=True)
class Piece:
    header: Header
    lines: list[bytes]


def _lines(body: bytes) -> list[bytes]:
    lines = gunzip(body, MAX_DECOMPRESSED, "shipment").rstrip(b"\n").split(b"\n", MAX_LINES)
    if len(lines) > MAX_LINES:
        raise TooLargeError(f"A shipment may hold {MAX_LINES:,} lines. Send fewer.")
    return lines


def read_shipment(body: bytes, *, masked: bool) -> list[Piece]:
    """`masked` is whether the host runs this server's own companion, so that masking again would find nothing."""
    lines, pieces, start = _lines(body), list[Piece](), 0
    while start < len(lines):
        try:
            header = Header.model_validate(parse_object(lines[start]))
        except ValidationError as error:
            first = error.errors()[0]
            raise InvalidInputError(f"{'.'.join(map(str, first['loc']))} is not valid: {first['msg']}.") from None
        rows, start = lines[start + 1 : start + 1 + header.rows], start + 1 + header.rows
        if len(rows) < header.rows:
            raise InvalidInputError(f"{header.name} has {len(rows):,} of the {header.rows:,} rows that it announces.")
        if len(pieces) == MAX_PIECES:
            raise TooLargeError(f"A shipment may hold {MAX_PIECES:,} pieces. Send fewer.")
        pieces.append(Piece(header, clean(rows, masked=masked) if rows else []))
    return pieces
