"""Reading notes, and what they link to."""

import os
import posixpath
from typing import Annotated, BinaryIO

from fastapi import APIRouter, Query
from starlette.convertors import PathConvertor, register_url_convertor
from starlette.datastructures import Headers
from starlette.responses import FileResponse, Response
from starlette.types import Receive, Scope, Send

from armillary.domain.assets.reading import read_asset
from armillary.domain.assets.schemas import AssetNote
from armillary.domain.vault.attachments import open_attachment
from armillary.domain.vault.inbox import read_inbox
from armillary.domain.vault.media import content_type, playable_type
from armillary.domain.vault.mentions import read_mentions
from armillary.domain.vault.reading import read_note
from armillary.domain.vault.schemas import Inbox, Mentions, Note
from armillary.infra.db import transaction
from armillary.infra.settings import get_settings

router = APIRouter(tags=["notes"])

ATTACHMENT_HEADERS = {
    "Cache-Control": "private, no-cache",
    "Content-Security-Policy": (
        "sandbox; default-src 'none'; img-src data:; font-src data:; media-src 'self'; "
        "style-src 'unsafe-inline'; frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
}


class AnyPath(PathConvertor):
    """The usual `path` stops at a line break, which a file's name may hold."""

    regex = "(?s:.*)"


register_url_convertor("any_path", AnyPath())


class AttachmentResponse(FileResponse):
    """Sends a file that is already open. Opening its path again could follow a link put there since."""

    def __init__(self, file: BinaryIO, path: str) -> None:
        kind = content_type(path)
        super().__init__(
            f"/dev/fd/{file.fileno()}",
            headers=ATTACHMENT_HEADERS,
            media_type=kind,
            filename=posixpath.basename(path),
            stat_result=os.fstat(file.fileno()),
            content_disposition_type="inline" if playable_type(path) or kind == "text/plain" else "attachment",
        )
        self._file = file

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        with self._file:
            if Headers(scope=scope).get("if-none-match") == (etag := self.headers["etag"]):
                await Response(status_code=304, headers=ATTACHMENT_HEADERS | {"ETag": etag})(scope, receive, send)
            else:
                await super().__call__(scope, receive, send)


@router.get("/api/note/{ref:any_path}")
def note(ref: str, copy: str | None = None) -> Note | AssetNote:
    """A note of the vault by id or path, read from the disk, or a scanned node by id. `copy` picks one host's file."""
    with transaction(snapshot=True) as db:
        return read_asset(db, ref, copy) or read_note(db, get_settings().vault, ref)


@router.get("/api/mentions/{ref:any_path}")
def mentions(
    ref: str,
    limit: Annotated[int, Query(ge=1, le=500)] = 50,
    offset: Annotated[int, Query(ge=0, le=10_000_000)] = 0,
) -> Mentions:
    """The notes that link to a note or a ghost, or that carry an application's tag, in order of path."""
    with transaction(snapshot=True) as db:
        return read_mentions(db, ref, limit, offset)


@router.get("/api/inbox")
def inbox() -> Inbox:
    with transaction(snapshot=True) as db:
        return read_inbox(db, get_settings().vault)


@router.head("/api/attachment/{path:any_path}", include_in_schema=False)
@router.get("/api/attachment/{path:any_path}", response_class=Response)
def attachment(path: str) -> Response:
    """A file of the vault that is not a note. Ranges are supported."""
    with transaction() as db:
        return AttachmentResponse(open_attachment(db, get_settings().vault, path), path)
