"""The owner's side of share links."""

from typing import Annotated

from fastapi import APIRouter, Path, Query, Request

from armillary.domain.shares import links
from armillary.domain.shares.extent import Kind
from armillary.domain.shares.schemas import Exposure, NewShare, Share, ShareExpiry, ShareLink, ShareList
from armillary.gateway.routes.hosts import base_url
from armillary.infra.db import transaction
from armillary.infra.settings import get_settings

router = APIRouter(tags=["shares"])
ShareId = Annotated[int, Path(ge=1, lt=2**63)]


def _base(request: Request) -> str:
    return get_settings().share_url or base_url(request)


@router.get("/api/shares")
def shares(
    limit: Annotated[int, Query(ge=1, le=200)] = 50, before: Annotated[int | None, Query(ge=1, lt=2**63)] = None
) -> ShareList:
    """The newest first."""
    with transaction() as db:
        return links.list_shares(db, limit, before)


@router.get("/api/shares/preview")
def preview_share(kind: Kind, path: str) -> Exposure:
    """Exactly what a link to this note or folder shows."""
    with transaction() as db:
        return links.exposure_of(db, links.find_extent(db, kind, path))


@router.post("/api/shares")
def create_share(body: NewShare, request: Request) -> ShareLink:
    with transaction() as db:
        return links.create_share(db, body, _base(request))


@router.post("/api/shares/{share_id}/rotate")
def rotate_share(share_id: ShareId, request: Request) -> ShareLink:
    """A new link in place of the old, which stops at once."""
    with transaction() as db:
        return links.rotate_share(db, share_id, _base(request))


@router.patch("/api/shares/{share_id}")
def set_share_expiry(share_id: ShareId, body: ShareExpiry) -> Share:
    with transaction() as db:
        return links.set_expiry(db, share_id, body.expires_at)


@router.delete("/api/shares/{share_id}", status_code=204)
def revoke_share(share_id: ShareId) -> None:
    with transaction() as db:
        links.revoke_share(db, share_id)
