import os
import secrets
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime

from tests.support.hooks import hook
from tests.support.stack import write_files
from tests.support.waiting import until


def test_communities_are_named_shared_by_callers_and_follow_edits(stack):
    clay = {
        "kiln.md": "# The kiln\n[[glaze]] [[slip]] [[wheel]]",
        "glaze.md": "[[slip]]",
        "slip.md": "",
        "wheel.md": "",
    }
    stack.set_vault(clay | {"loom.md": "[[yarn]]", "warp.md": "[[yarn]]", "alone.md": ""})
    with ThreadPoolExecutor() as pool:
        first, second = pool.map(stack.get, ["/api/graph/communities"] * 2)
    assert first == second
    assert first["communities"] == [
        {"id": "kiln", "name": "The kiln", "nodes": ["kiln", "glaze", "slip", "wheel"]},
        {"id": "loom", "name": "loom", "nodes": ["yarn", "loom", "warp"]},
    ]
    write_files(stack.vault, {"kiln.md": clay["kiln.md"].replace("The kiln", "Firing")})
    until(lambda: stack.get("/api/graph/communities")["communities"][0]["name"] == "Firing")
    write_files(stack.vault, {"alone.md": "[[yarn]]"})
    until(lambda: any("alone" in each["nodes"] for each in stack.get("/api/graph/communities")["communities"]))


def test_notes_have_their_dates_and_the_sections_of_their_memory_index(stack, tmp_path):
    index = "# Index\n## Style\n- [Braces](braces.md) [[MEMORY]]\n## Plans\n- [[2021-05-06]] [Again](braces.md)"
    files = {
        "m/MEMORY.md": index,
        "m/braces.md": "---\ndate created: 2022-01-01\ndate modified: 2023-02-01\n---",
        "m/2021-05-06.md": "",
    }
    write_files(tmp_path, files)
    os.utime(tmp_path / "m/MEMORY.md", (0, datetime(2020, 3, 4, 12, tzinfo=UTC).timestamp()))
    stack.set_vault(tmp_path)
    dates = {"MEMORY": "2020-03-04", "braces": "2023-02-01", "2021-05-06": "2021-05-06"}
    assert stack.get("/api/graph/dates") == {"dates": dates}
    assert stack.get("/api/graph/sections")["sections"] == [
        {"name": "Style", "path": "m/MEMORY.md", "nodes": ["braces"]},
        {"name": "Plans", "path": "m/MEMORY.md", "nodes": ["2021-05-06"]},
    ]


def test_use_counts_the_sessions_that_touched_a_note_or_its_project(stack):
    own = secrets.token_hex(4)
    note = f"100%_{own}é.md"
    stack.set_vault({note: "", f"shop{own}.md": f"---\ntype: project\ndir: /work{own}\n---", f"idle{own}.md": ""})
    reads = [("a", stack.vault / note), ("a", stack.vault / note), ("b", stack.vault / note), ("b", f"/work{own}/x.py")]
    for number, (session, path) in enumerate(reads):
        call = {"tool_name": "Read", "tool_use_id": f"call{number}", "tool_input": {"file_path": str(path)}}
        stack.post("/api/hook-event", hook("PostToolUse", f"{own}-{session}", cwd=f"/work{own}", **call))
    expected = {note: 2, f"shop{own}.md": 1}
    until(lambda: {each["path"]: each["count"] for each in stack.get("/api/use")["notes"]} == expected)
    assert stack.get("/api/use")["notes"][0]["lastAt"] >= stack.get(f"/api/sessions/{own}-b")["startedAt"]
