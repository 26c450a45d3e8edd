"""Inviting, listing, renaming and revoking hosts, and the companion that they download."""

import re
from typing import Annotated

from fastapi import APIRouter, Path, Request, Response

from armillary.domain.hosts import joining, roster
from armillary.domain.hosts.archive import companion_archive
from armillary.domain.hosts.schemas import HostList, HostName, HostView, Invitation
from armillary.infra.db import transaction
from armillary.infra.settings import get_settings

router = APIRouter(tags=["hosts"])
HostId = Annotated[int, Path(ge=1, lt=2**31)]
_AUTHORITY = re.compile(r"(?:[a-z0-9._-]+|\[[0-9a-f:.]+\])(?::\d{1,5})?")


def base_url(request: Request) -> str:
    """The public address, or else the one that this request came by."""
    settings, authority = get_settings(), request.headers.get("host", "").lower()
    if settings.public_url or not _AUTHORITY.fullmatch(authority):
        return settings.public_url or settings.local_url
    secure = request.headers.get("x-forwarded-proto") == "https"
    secure = secure or request.headers.get("origin", "").lower() == f"https://{authority}"
    return f"{'https' if secure else 'http'}://{authority}"


@router.get("/api/hosts")
def hosts() -> HostList:
    with transaction() as db:
        return roster.list_hosts(db)


@router.post("/api/hosts")
def invite_host(body: HostName, request: Request) -> Invitation:
    """A one-time code and the line to paste. The name of an existing host lets that host join again."""
    with transaction() as db:
        return joining.invite(db, body.name, base_url(request))


@router.patch("/api/hosts/{host_id}")
def rename_host(host_id: HostId, body: HostName) -> HostView:
    with transaction() as db:
        return roster.rename_host(db, host_id, body.name)


@router.delete("/api/hosts/{host_id}", status_code=204)
def revoke_host(host_id: HostId) -> None:
    """Ends the host's token and keeps its history. A host that never joined is removed."""
    with transaction() as db:
        roster.revoke_host(db, host_id)


@router.get("/companion.pyz", response_class=Response, responses={200: {"content": {"application/zip": {}}}})
def companion() -> Response:
    """The program that runs on each host. Needs no token."""
    return Response(companion_archive(), media_type="application/zip")
