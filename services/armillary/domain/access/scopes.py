"""Who may do what."""

from dataclasses import dataclass
from enum import StrEnum

from armillary.infra.errors import ForbiddenError


class Scope(StrEnum):
    INGEST = "ingest"
    READ = "read"
    AGENT = "agent"
    OWNER = "owner"
    HOST = "host"
    """Only joining gives this. It may ingest and act as an agent, as that host."""


@dataclass(frozen=True)
class Caller:
    scope: Scope
    token_id: int | None = None
    host_id: int | None = None

    def may(self, needed: Scope) -> bool:
        if self.scope is Scope.HOST and needed in (Scope.INGEST, Scope.AGENT):
            return True
        return self.scope in (Scope.OWNER, needed)

    def require(self, needed: Scope) -> None:
        if not self.may(needed):
            raise ForbiddenError(f"This needs a token with the {needed} scope, and yours has {self.scope}.")
