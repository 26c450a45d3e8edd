import pytest

from armillary.domain.files.kinds import step_kind
from armillary.domain.files.tools import USING_FILES, read_call
from armillary_companion.scrubbing import scrub

PATCH = "*** Begin Patch\n*** Add File: a\n+*** Add File: no\n*** Update File: b\n*** Move to: c\n*** Delete File: /d\n"


def uses(tool, tool_input, cwd="/shop"):
    return [f"{use.access} {use.path}" for use in read_call(tool, tool_input, cwd, "/home/me").uses]


@pytest.mark.parametrize(
    ("tool", "tool_input", "expected"),
    [
        ("Read", {"file_path": "/shop/[id]/*.ts"}, ["read /shop/[id]/*.ts"]),
        ("Edit", {"file_path": "/shop/x/../a"}, ["write /shop/a"]),
        ("NotebookEdit", {"notebook_path": "/a.ipynb"}, ["write /a.ipynb"]),
        ("Grep", {"pattern": "x", "path": "a.py"}, ["read /shop/a.py"]),
        ("Grep", {"pattern": "a.py", "path": "src"}, []),
        ("apply_patch", {"command": PATCH}, ["write /shop/a", "write /shop/b", "write /shop/c", "write /d"]),
        ("apply_patch", {"changes": {"/a": {"move_path": "/b"}}}, ["write /a", "write /b"]),
        ("shell", {"command": ["/bin/bash", "-lc", "cat a"], "workdir": "/w"}, ["read /w/a"]),
        ("exec_command", {"cmd": "rm a"}, ["write /shop/a"]),
        ("replace", {"file_path": "a"}, ["write /shop/a"]),
        ("read_many_files", {"include": ["a.md", "src/*.ts"]}, ["read /shop/a.md"]),
        ("run_shell_command", {"command": "cat a", "dir_path": "api"}, ["read /shop/api/a"]),
        ("patch", {"path": "~/a", "old_string": "x"}, ["write /home/me/a"]),
        ("patch", {"mode": "patch", "patch": "*** Move File: a -> b"}, ["write /shop/a", "write /shop/b"]),
        ("terminal", {"command": "cat ~/a"}, ["read /home/me/a"]),
        ("execute_code", {"code": "open('a', 'w')"}, ["write /shop/a"]),
        ("Bash", {"command": "cat [redacted]/a b"}, ["read /shop/b"]),
        ("mcp__notes__read", {"path": "/a"}, []),
    ],
)
def test_each_agents_tools_name_their_files(tool, tool_input, expected):
    assert uses(tool, tool_input) == expected


def test_windows_paths_have_one_spelling():
    assert uses("Write", {"file_path": "c:\\shop\\a.py"}, "C:/shop") == ["write C:/shop/a.py"]
    assert uses("read_file", {"file_path": "src\\a.py"}, "C:\\shop") == ["read C:/shop/src/a.py"]
    assert uses("Read", {"file_path": "\\\\nas\\share\\a"}, "C:/shop") == ["read //nas/share/a"]
    assert uses("Bash", {"command": 'cat /c/a "C:\\b"'}, "C:/shop") == ["read C:/a", "read C:/b"]


@pytest.mark.parametrize("tool", ["PowerShell", "run_shell_command", "Bash"])
def test_powershell_is_counted_and_not_read_as_bash(tool):
    found = read_call(tool, {"command": "cat src\\a.py"}, "C:/shop")
    assert (found.uses, found.unread) == ({}, 1)


def test_a_trimmed_command_is_read_only_up_to_the_cut():
    command = "cat > a <<'EOF'\n" + "rm text\n" * 9_000 + "EOF"
    found = read_call("Bash", scrub({"command": command}), "/shop")
    assert ([use.path for use in found.uses], found.unread) == (["/shop/a"], 1)


@pytest.mark.parametrize("junk", [None, 3, [], {"command": 3, "file_path": [], "changes": {"": 1}, "include": [3]}])
def test_input_of_the_wrong_type_names_nothing(junk):
    assert not any(uses(tool, junk) for tool in USING_FILES)


@pytest.mark.parametrize(
    ("command", "kind"),
    [
        ("cd a && sed -n 1,5p f | head", "read"),
        ("cat $F", "read"),
        ("cat > f <<E\nx\nE", "edit"),
        ("sed -i s/a/b/ f", "edit"),
        ("python -c \"open('a', 'w')\"", "edit"),
        ("grep -rn x . | head", "search"),
        ("uv run pytest -q > log 2>&1; tail log", "test"),
        ("npm run test:unit", "test"),
        ("make -C a", "build"),
        ("ruff check .", "check"),
        ("npm ci", "install"),
        ("docker compose up -d", "deploy"),
        ("git status | grep x", "git"),
        ("curl -o a https://example.com", "web"),
        ("python a.py > out", "run"),
        ("ps aux | grep x", "observe"),
        ("ssh b1 'systemctl restart shop'", "deploy"),
        ("echo hello", "other"),
    ],
)
def test_a_command_is_named_for_the_most_telling_thing_it_does(command, kind):
    assert step_kind("Bash", {"command": command}) == kind


def test_other_tools_are_named_for_what_they_are():
    tools = ["Read", "replace", "Glob", "WebFetch", "update_plan", "collaborationspawn_agent", "clarify", "mcp__a__b"]
    kinds = ["read", "edit", "search", "web", "plan", "delegate", "ask", "other"]
    assert [step_kind(tool, {}) for tool in tools] == kinds
