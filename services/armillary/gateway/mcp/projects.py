"""The tools that concern the caller's project as a whole."""

from sqlalchemy.orm import Session

from armillary.domain.briefing.briefing import brief
from armillary.gateway.mcp.calls import Call
from armillary.gateway.mcp.tool import Placed, Stored, Tool


class Briefing(Stored):
    context: str


def get_briefing(db: Session, call: Call, wanted: Placed) -> Briefing:
    """Get this project's note, its pinned facts, what the last sessions on any machine changed or left failing, and
    who else is working in it now. Call it when you start in a project and were given no briefing, or before you edit
    files that another session may be in. `context` is empty if nothing is known of the project."""
    call = wanted.placing(call)
    return Briefing(context=brief(db, call.actor(db), call.origin.cwd, call.origin.remote))


TOOLS = (Tool("Project briefing", get_briefing, Placed),)
