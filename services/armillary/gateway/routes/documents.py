"""Imported documents."""

from typing import Annotated

from anyio import CapacityLimiter, to_thread
from fastapi import APIRouter, Query, Request

from armillary.domain.documents.conversion import convert, file_too_large
from armillary.domain.documents.formats.converted import MAX_FILE_BYTES
from armillary.domain.documents.library import list_documents, remove_document, store_document
from armillary.domain.documents.note import file_name
from armillary.domain.documents.schemas import DocumentPage, Imported
from armillary.infra.db import transaction
from armillary.infra.errors import InvalidInputError, TooLargeError
from armillary.infra.web import read_body

router = APIRouter(tags=["memory"])
# Each converter may take a gigabyte. Those that wait hold no thread that other requests need.
_CONVERTERS = CapacityLimiter(2)
_FILE = {"content": {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}}, "required": True}


@router.get("/api/documents")
def documents(limit: Annotated[int, Query(ge=1, le=200)] = 50, offset: Annotated[int, Query(ge=0)] = 0) -> DocumentPage:
    return list_documents(limit, offset)


@router.post("/api/documents", openapi_extra={"requestBody": _FILE})
async def import_document(
    request: Request,
    name: Annotated[str, Query(min_length=1, max_length=1_000)],
    source: str | None = None,
    encoding: Annotated[str | None, Query(max_length=40)] = None,
    beside: bool = False,
) -> Imported:
    """The body is the file itself, under any content type but a form's."""
    if request.headers.get("content-type", "").lower().startswith("multipart/"):
        raise InvalidInputError("Send the file itself as the body, as `curl --data-binary @FILE` does, and not a form.")
    shown = file_name(name) or "document"
    try:
        data = await read_body(request, MAX_FILE_BYTES)
    except TooLargeError:
        raise file_too_large(shown) from None

    def store() -> Imported:
        converted = convert(shown, data, encoding)
        with transaction() as db:
            return store_document(db, converted, shown, source, beside=beside)

    return await to_thread.run_sync(store, limiter=_CONVERTERS)


@router.delete("/api/documents", status_code=204)
def delete_document(path: str) -> None:
    with transaction() as db:
        remove_document(db, path)
