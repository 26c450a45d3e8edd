import subprocess

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from armillary.domain.sessions.dialects.results import CallDetail
from armillary.domain.traces import export
from armillary.domain.traces.plan import current_plan
from armillary.domain.traces.replies import reply_html
from armillary.domain.traces.resume import resume_command
from armillary.domain.traces.schemas import TraceDetail, TraceDiff


def plan(*calls):
    details = [(tool, CallDetail(input=given, output="".join(output))) for tool, given, *output in calls]
    return [(item.text, item.status) for item in current_plan(details)]


@pytest.mark.parametrize(
    ("tool", "key", "word"),
    [("TodoWrite", "todos", "content"), ("update_plan", "plan", "step"), ("write_todos", "todos", "description")],
)
def test_a_whole_list_replaces_the_one_before(tool, key, word):
    first = {key: [{word: "Old", "status": "pending"}] * 3}
    second = {key: [{word: "Read", "status": "completed"}, {word: "Fix", "status": "in_progress"}, 7]}
    assert plan((tool, first), (tool, second)) == [("Read", "done"), ("Fix", "active")]


def test_tasks_are_updated_by_the_id_that_their_creation_gave():
    assert plan(
        ("TaskCreate", {"subject": "Read"}, '{"task": {"id": "7", "subject": "Read"}}'),
        ("TaskCreate", {"subject": "Fix"}, "Task #8 created successfully: Fix"),
        ("TaskCreate", {"subject": "Needless"}, "Task #9 created successfully"),
        ("TaskUpdate", {"taskId": "7", "status": "completed"}),
        ("TaskUpdate", {"taskId": "7", "description": "More words"}),
        ("TaskUpdate", {"taskId": 8, "subject": "Fix it"}),
        ("TaskUpdate", {"taskId": "9", "status": "deleted"}),
        ("TaskUpdate", {"taskId": "40", "status": "completed"}),
    ) == [("Read", "done"), ("Fix it", "pending")]


@pytest.mark.parametrize("name", ["plain", "it's $(touch x) `y`; z", '"a" *', "日本語"])
def test_the_resume_command_reaches_any_folder_in_a_real_shell(tmp_path, name):
    (tmp_path / name).mkdir()
    command = resume_command("claude-code", "ab-1", str(tmp_path / name)).command
    script = f'claude() {{ echo "$PWD" "$@"; }}; {command}'
    done = subprocess.run(["/bin/sh", "-c", script], env={"PATH": ""}, cwd=tmp_path, capture_output=True, check=True)
    assert done.stdout.decode() == f"{tmp_path / name} --resume ab-1\n"


def test_powershell_gets_every_kind_of_quote_doubled():
    resume = resume_command("codex", "ab", "C:/it's/\u2019$x")
    assert resume.shell == "powershell"
    assert resume.command == "Set-Location -LiteralPath 'C:/it''s/\u2019\u2019$x'; if ($?) { codex resume ab }"


def test_what_cannot_be_quoted_is_left_out_of_the_resume_command():
    assert resume_command("gemini-cli", "ab", "/a\nb").command == "gemini --resume ab"
    assert resume_command("claude-code", "--help", "/a") is None
    assert resume_command("my-script", "ab", "/a") is None


def test_a_reply_keeps_its_text_and_loads_nothing():
    html = reply_html("**Use** Vec<String>, 5%% [[a]] 6%% <img src=x> ![p](https://example.org/p.png) [f](/src/f.py)")
    assert "<strong>Use</strong> Vec&lt;String&gt;, 5%% [[a]] 6%% &lt;img src=x&gt;" in html
    assert "<img" not in html
    assert '<a title="/src/f.py">f</a>' in html


@given(st.lists(st.sampled_from(["`", "```", "~~~", "\n", "\r", " ", "# a", "<b>", "[a](b)", "\\"])).map("".join))
def test_nothing_in_a_session_becomes_markup_in_its_export(text):
    step = {"key": "c1", "type": "step", "at": 0, "title": text, "kind": "run"}
    detail = TraceDetail(key="c1", text=text, output=text, diffs=[TraceDiff(path=text, lines=[text])])
    written = export.section(step, 1, detail) + export.section({**step, "type": "reply"}, 0, detail) + "# End"
    tokens = MarkdownIt().parse(written)
    assert [token.tag for token in tokens if token.type == "heading_open"] == ["h4", "h3", "h1"]
    assert {child.type for token in tokens for child in token.children or ()} <= {"text", "code_inline"}
    assert {token.type.partition("_")[0] for token in tokens} <= {"heading", "paragraph", "inline", "fence"}
