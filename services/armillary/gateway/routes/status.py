"""Whether the stack is well."""

from importlib.metadata import version

from fastapi import APIRouter

from armillary.domain.health.services import ServiceHealth, service_health
from armillary.domain.vault.schemas import IndexStatus
from armillary.domain.vault.status import index_status
from armillary.infra.db import transaction
from armillary.infra.errors import UnavailableError
from armillary.infra.schema import ApiModel

router = APIRouter(tags=["status"])
VERSION = version("armillary")


class Health(ApiModel):
    ok: bool


class Status(ApiModel):
    version: str
    index: IndexStatus
    services: list[ServiceHealth]


@router.head("/api/health", include_in_schema=False)
@router.get("/api/health")
def health() -> Health:
    """Open. 200 once every service is ready, and 503 otherwise."""
    with transaction() as db:
        missing = [service.name for service in service_health(db) if not service.healthy]
    if missing:
        raise UnavailableError(f"Not ready: {', '.join(missing)}.")
    return Health(ok=True)


@router.get("/api/status")
def status() -> Status:
    with transaction() as db:
        return Status(version=VERSION, index=index_status(db), services=service_health(db))
