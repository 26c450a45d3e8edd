import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from armillary_companion.setup import codex
from armillary_companion.setup.commands import is_orreriums
from armillary_companion.setup.json_text import JsonText
from armillary_companion.setup.merging import add_hooks, find_hooks, remove_hooks


def entry(command):
    return {"type": "command", "command": command}


OURS = {event: entry(f"python3 /h/.armillary/emit.py {event}") for event in ("Stop", "PreToolUse")}
ORRERIUM, THEIRS = entry('node "/srv/brain/hooks/emit.js"'), entry("say done")
VALUES = st.recursive(
    st.none() | st.integers() | st.text('a"\\/*,]}é\n', max_size=5),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text("ab/", max_size=2), inner, max_size=3),
    max_leaves=6,
)
HOOKS = st.dictionaries(st.sampled_from(["Stop", "Other"]), st.just([{"hooks": [THEIRS]}]), min_size=1)


@given(
    st.fixed_dictionaries({}, optional={"a": VALUES, "hooks": HOOKS, "z": VALUES}),
    st.sampled_from([None, 1, 4, "\t"]),
    st.sampled_from(["\n", "\r\n"]),
    st.booleans(),
)
def test_merging_adds_only_our_hooks_and_removing_them_restores_the_text(value, indent, newline, commented):
    text = json.dumps(value, indent=indent, ensure_ascii=False) + "\n"
    text = text.replace("\n", (' // a "note", ]' if commented else "") + newline)
    settings = JsonText(text, comments=commented)
    add_hooks(settings, OURS)
    hooks = value.get("hooks", {})
    added = {event: [*hooks.get(event, []), {"hooks": [ours]}] for event, ours in OURS.items()}
    assert settings.value == {**value, "hooks": hooks | added}
    once = settings.text
    add_hooks(settings, OURS)
    assert settings.text == once
    remove_hooks(settings)
    assert settings.text == text


@pytest.mark.parametrize("text", ['{ // c\n"x": 1, "y": 2}', '{"y": 2, // c\n"x": 1}', '{"x": 1 /* c */, "y": 2}'])
def test_a_comment_beside_a_removed_member_stays_a_comment(text):
    settings = JsonText(text, comments=True)
    settings.remove(["x"])
    assert (settings.value, " c" in settings.text) == ({"y": 2}, True)


def test_orreriums_hooks_are_replaced_where_they_stand():
    hooks = {
        "Stop": [{"hooks": [ORRERIUM]}, {"hooks": [THEIRS, ORRERIUM]}],
        "PreToolUse": [{"matcher": "Bash", "hooks": [ORRERIUM]}],
        "Unused": [{"hooks": [ORRERIUM]}],
    }
    settings = JsonText(json.dumps({"hooks": hooks}, indent=2))
    add_hooks(settings, OURS)
    assert settings.value["hooks"] == {
        "Stop": [{"hooks": [OURS["Stop"]]}, {"hooks": [THEIRS]}],
        "PreToolUse": [{"hooks": [OURS["PreToolUse"]]}],
    }


def test_another_tools_script_of_the_same_name_is_not_taken_for_orreriums(tmp_path):
    script = tmp_path / "my tools/hooks/emit.js"
    script.parent.mkdir(parents=True)
    script.write_text("console.log(1)")
    assert not is_orreriums(f'node "{script}"')
    assert not is_orreriums("node $CLAUDE_PROJECT_DIR/.claude/hooks/emit.js")
    script.write_text("process.env.ORRERIUM_PORT")
    assert is_orreriums(f'node "{script}"')


@pytest.mark.parametrize(
    "text", ["{", "[]", '{"a": NaN}', '{"a": 1} // c', '{"hooks": []}', '{"hooks": null}', '{"hooks": {"Stop": {}}}']
)
def test_settings_with_no_safe_place_for_a_hook_are_refused(text):
    with pytest.raises(ValueError, match=r"Expecting|Extra|not"):
        add_hooks(JsonText(text), OURS)


def test_trust_is_judged_by_the_hash_that_codex_itself_recorded():
    recorded = """
[hooks.state."/home/dev/.codex/hooks.json:pre_tool_use:0:0"]
trusted_hash = "sha256:e512542629cb46e8726072b93b871ddeb27a92773ffb095c06e6a64ab05c8480"
"""

    def untrusted(config, timeout):
        groups = [{"hooks": [{**entry("python3 /home/rig/hook.py hooks"), "timeout": timeout}]}]
        hooks = find_hooks({"hooks": {"PreToolUse": groups}}, lambda _command: True)
        return codex.untrusted(config, Path("/home/dev/.codex/hooks.json"), hooks)

    assert untrusted(recorded, 3) == []
    assert untrusted(recorded, 4) == untrusted(recorded + "enabled = false\n", 3) == untrusted("", 3) == ["PreToolUse"]


def test_someone_elses_notify_program_is_never_replaced():
    config = 'about = """\n[not a table]\n"""\nnotify = ["chime"]\n'
    with pytest.raises(ValueError, match="already"):
        codex.with_notify(config, ["ours"])
    assert codex.without_notify(config) == config
