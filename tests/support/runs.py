"""Recorded result streams, and a stand-in for the agents that printed them."""

import json
import re
import uuid
from pathlib import Path

STREAMS = Path(__file__).parent.parent / "fixtures" / "runs"
STAND_IN = Path(__file__).with_name("stand_in_agent.py")


def stream(name):
    """The rows of a recording such as `claude/full`."""
    return [json.loads(line) for line in (STREAMS / f"{name}.jsonl").read_text().splitlines()]


def playing(name, **script):
    """A prompt that makes the stand-in print a recording, and the session id that it gives this once."""
    text, session = (STREAMS / f"{name}.jsonl").read_text(), str(uuid.uuid4())
    recorded = re.search(r'"(?:session|thread)_id": ?"([^"]+)"', text)[1]
    rows = [json.loads(line) for line in text.replace(recorded, session).splitlines()]
    # These would make the prompt longer than a job's may be.
    bulk = ("tools", "slash_commands", "skills", "plugins", "tool_use_result")
    lines = [json.dumps({key: row[key] for key in row if key not in bulk}) for row in rows]
    return json.dumps({"lines": lines, **script}, default=str), session


def install_stand_in(folder, python, tools=("claude",)):
    folder.mkdir(parents=True, exist_ok=True)
    for tool in tools:
        (folder / tool).write_text(f"#!{python} -IS\n{STAND_IN.read_text()}")
        (folder / tool).chmod(0o755)
