"""Briefings in the API."""

from pydantic import Field

from armillary.domain.memory.schemas import Label, Place
from armillary.infra.schema import ApiModel


class BriefingRequest(ApiModel):
    session_id: Label | None = Field(None, description="The agent's own id for the session that asks.")
    source: Label | None = None
    cwd: Place | None = None
    remote: Place | None = Field(None, description="The git remote of `cwd`.")


class Briefing(ApiModel):
    context: str = Field(description="Empty if there is nothing to say.")


class BriefedProject(ApiModel):
    key: str
    name: str


class BriefedProjects(ApiModel):
    projects: list[BriefedProject]
