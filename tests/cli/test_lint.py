import json

import pytest
from typer.testing import CliRunner

from armillary.cli.main import app
from tests.support.stack import write_files


@pytest.fixture
def lint(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("VAULT", "SECRETS_DIR", "MEMORY_DIR"):
        monkeypatch.delenv(f"ARMILLARY_{name}", raising=False)
    write_files(tmp_path, {"notes/README.md": "[[Kiln firing]]", "notes/Kiln firing.md": ""})
    return lambda *arguments: CliRunner().invoke(app, ["lint", "--data-dir", "data", *arguments])


def test_a_sound_vault_passes_and_is_told_what_was_not_checked(lint, tmp_path):
    result = lint("--vault", "notes")
    assert result.exit_code == 0
    assert "Not checked: stale, unlinked-pair. No stack is running" in result.stdout
    assert result.stdout.endswith("Nothing found in 2 notes.\n")
    assert not (tmp_path / "data").exists()


def test_findings_fail_it_and_rules_can_be_chosen(lint, tmp_path):
    write_files(tmp_path, {"notes/Kiln firing.md": "\n[[REDAME]]", "notes/alone.md": ""})
    result = lint("--vault", "notes")
    assert result.exit_code == 1
    assert "notes/Kiln firing.md:2: fault [broken-link] Links to “REDAME”" in result.stdout
    assert "    try [[README]]" in result.stdout

    report = json.loads(lint("--vault", "notes", "--json", "--only", "hints").stdout)
    assert [(one["rule"], one["path"]) for one in report["findings"]] == [("orphan", "alone.md")]
    assert lint("--vault", "notes", "--only", "faults", "--skip", "broken-link,secret").exit_code == 0


def test_hints_fail_it_only_when_strict_and_a_link_to_nothing_always_does(lint, tmp_path):
    write_files(tmp_path, {"notes/alone.md": ""})
    assert [lint("--vault", "notes", *more).exit_code for more in ((), ("--json",), ("--strict",))] == [0, 0, 1]
    write_files(tmp_path, {"notes/alone.md": "[[Like no other]]"})
    assert [lint("--vault", "notes", *more).exit_code for more in ((), ("--skip", "missing-note"))] == [1, 0]


def test_a_long_list_of_hints_is_cut_short_until_asked_for(lint, tmp_path):
    write_files(tmp_path, {f"notes/n{n}.md": "" for n in range(25)})
    assert "and 5 more, which --only orphan lists" in lint("--vault", "notes").stdout
    assert lint("--vault", "notes", "--only", "orphan").stdout.count("[orphan]") == 25


def test_it_honours_the_indexers_settings(lint, tmp_path, monkeypatch):
    write_files(tmp_path, {"notes/build/x.md": "[x](gone.md)", "notes/forms/y.md": "[x](gone.md)"})
    monkeypatch.setenv("ARMILLARY_EXCLUDE_DIRS", "build")
    monkeypatch.setenv("ARMILLARY_FOLDER_TYPES", "forms=template")
    assert lint("--vault", "notes").exit_code == 0


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ((), "Say which folder"),
        (("--vault", "nowhere"), "No such file"),
        (("--vault", "notes/README.md"), "Not a directory"),
        (("--vault", "notes", "--only", "orfan"), "No rule is named 'orfan'"),
        (("--vault", "notes", "--skip", "faults,hints"), "no rule to run"),
    ],
)
def test_bad_use_exits_2_and_names_the_cause(lint, arguments, cause):
    result = lint(*arguments)
    assert (result.exit_code, result.stdout) == (2, "")
    assert cause in result.stderr
