"""Hook payloads, made up or recorded."""

import json
from pathlib import Path

CAPTURES = Path(__file__).parent.parent / "fixtures" / "captures"
SOURCES = {"claude": "claude-code", "codex": "codex", "gemini": "gemini-cli"}
SCENARIOS = sorted(f"{path.parent.name}/{path.stem}" for path in CAPTURES.glob("*/*.jsonl"))


def capture(scenario):
    """The source and the payloads of a recording such as `claude/full`."""
    lines = (CAPTURES / f"{scenario}.jsonl").read_text().splitlines()
    return SOURCES[scenario.partition("/")[0]], [json.loads(line) for line in lines]


def hook(event, session="s", **fields):
    return {"hook_event_name": event, "session_id": session, "cwd": "/home/dev/shop", **fields}


def bash(event, call, session="s", command="pytest -q", **fields):
    return hook(event, session, tool_name="Bash", tool_use_id=call, tool_input={"command": command}, **fields)


def spawn(event, call, session="s", *, kind="qa", background=False, description=None, **fields):
    given = {"subagent_type": kind, "description": description or call, "run_in_background": background}
    return hook(event, session, tool_name="Agent", tool_use_id=call, tool_input=given, **fields)
