"""The agent's to-do list, from the calls that wrote it."""

import re
from collections.abc import Iterable
from typing import Literal

from armillary.domain.sessions.dialects import fields
from armillary.domain.sessions.dialects.fields import Payload
from armillary.domain.sessions.dialects.results import CallDetail
from armillary.domain.traces.schemas import PlanItem

WHOLE_LISTS = frozenset({"TodoWrite", "update_plan", "write_todos"})
"""Each call replaces all that came before."""
TOOLS = WHOLE_LISTS | {"TaskCreate", "TaskUpdate", "todo"}

_STATUSES: dict[str | None, Literal["active", "done", "dropped"]] = {
    "in_progress": "active",
    "completed": "done",
    "cancelled": "dropped",
}
_TASK_ID = re.compile(r'"id": "?([\w-]+)|Task #([\w-]+)')


def _item(given: Payload, before: PlanItem | None = None) -> PlanItem:
    named = (fields.label(given, key) for key in ("content", "step", "subject"))
    text = next(filter(None, named), None) or (before.text if before else fields.label(given, "description"))
    status = fields.text(given, "status")
    return PlanItem(
        text=text or "", status=before.status if before and not status else _STATUSES.get(status, "pending")
    )


def current_plan(calls: Iterable[tuple[str, CallDetail]]) -> list[PlanItem]:
    """`calls` are the tools' names with their details, in order."""
    items: dict[str, PlanItem] = {}
    created = 0
    for tool, detail in calls:
        given = detail.input or {}
        if tool == "TaskCreate":
            created += 1
            found = _TASK_ID.search(detail.output or "")
            items[found[1] or found[2] if found else str(created)] = _item(given)
        elif tool == "TaskUpdate":
            task = fields.label(given, "taskId") or ""
            if given.get("status") == "deleted":
                items.pop(task, None)
            elif task in items:
                items[task] = _item(given, items[task])
        elif key := next((key for key in ("todos", "plan") if isinstance(given.get(key), list)), None):
            items = items if given.get("merge") is True else {}
            for place, listed in enumerate(fields.mappings(given, key)):
                name = fields.label(listed, "id") or f"#{place}"
                items[name] = _item(listed, items.get(name))
    return [item for item in items.values() if item.text]
