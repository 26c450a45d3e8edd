"""The kind of a step, from its tool's name and input alone."""

from typing import Any, Literal

from armillary.domain.files import tools
from armillary.domain.shell.findings import Activity, Findings
from armillary.domain.shell.reader import main_activity

StepKind = Literal[Activity, "plan", "ask"]

_TOOLS: dict[StepKind, str] = {
    "read": " ".join([*tools.READERS, "vision_analyze ReadMcpResourceTool read_mcp_resource"]),
    "edit": " ".join(tools.WRITERS),
    "search": " ".join([*tools.SEARCHERS, "Glob LS LSP ToolSearch glob list_directory list_dir session_search"]),
    "run": "exec js_repl write_stdin process KillShell KillBash TaskStop PowerShell",
    "observe": "BashOutput TaskOutput Monitor",
    "web": "WebFetch WebSearch web_fetch google_web_search web_search web_extract web.run",
    "plan": "TodoWrite TodoRead TaskCreate TaskUpdate TaskList TaskGet EnterPlanMode ExitPlanMode update_plan "
    "write_todos enter_plan_mode exit_plan_mode todo",
    "delegate": "Agent Task SendMessage spawn_agent wait_agent send_input send_message close_agent resume_agent "
    "followup_task invoke_agent complete_task delegate_task",
    "ask": "AskUserQuestion request_user_input ask_user clarify",
    "git": "EnterWorktree ExitWorktree",
}
_BY_NAME = {name: kind for kind, names in _TOOLS.items() for name in names.split()}


def command_kind(findings: Findings) -> StepKind:
    activity = main_activity(findings)
    return "run" if activity == "other" and findings.unread else activity


def step_kind(tool: str, tool_input: Any) -> StepKind:
    """A shell command is parsed, which takes a fraction of a millisecond: store or cache the kind of many steps."""
    if kind := _BY_NAME.get(tool.removeprefix("collaboration")):
        return kind
    if tool in tools.COMMANDS:
        return command_kind(tools.read_call(tool, tool_input, "/", "/"))
    return "web" if tool.startswith("browser_") else "other"
