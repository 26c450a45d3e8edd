"""The tools that concern the caller's project as a whole."""

from pydantic import Field
from sqlalchemy.orm import Session

from armillary.domain.briefing.briefing import brief
from armillary.domain.upkeep import maintenance
from armillary.domain.upkeep import schemas as upkeep
from armillary.gateway.mcp.calls import Call
from armillary.gateway.mcp.tool import Arguments, Placed, Stored, Tool


class Briefing(Stored):
    context: str


def get_briefing(db: Session, call: Call, wanted: Placed) -> Briefing:
    """Get this project's note, its pinned facts, what the last sessions on any machine changed or left failing, and
    who else is working in it now. Call it when you start in a project and were given no briefing, or before you edit
    files that another session may be in. `context` is empty if nothing is known of the project."""
    call = wanted.placing(call)
    return Briefing(context=brief(db, call.actor(db), call.origin.cwd, call.origin.remote))


class Verdict(Arguments, upkeep.Verdict):
    pass


class Verdicts(Placed):
    verdicts: list[Verdict] = Field(default_factory=list, description="On proposals from an earlier call.")


class Maintenance(upkeep.Maintenance, Stored):
    pass


def run_maintenance(db: Session, call: Call, wanted: Verdicts) -> Maintenance:
    """Tidy the memory of this project. Call it with no verdicts to get proposals: duplicates, conflicts, clusters to
    condense and links to notes. Check them, then call again with a verdict on each that you are sure of; the reply
    has the next few. Use it when the user asks you to. They can undo all of it."""
    return Maintenance(**dict(maintenance.run_maintenance(db, wanted.placing(call).actor(db), wanted.verdicts)))


TOOLS = (
    Tool("Project briefing", get_briefing, Placed),
    Tool("Tidy the memory", run_maintenance, Verdicts, writes=True, destroys=True, repeatable=False),
)
