import pytest

from armillary_companion.setup.commands import is_orreriums


@pytest.mark.parametrize("folder", ['"$CLAUDE_PROJECT_DIR"/.claude', '"${HOME}"/tool', "'my tools'/relay"])
def test_a_script_of_the_persons_under_a_quoted_folder_is_not_taken_for_orreriums(folder):
    assert not is_orreriums(f"node {folder}/hooks/emit.js")


@pytest.mark.parametrize("command", ['node "{}"', "node {}", 'notify = ["node","{}"]'])
def test_orreriums_relay_is_known_by_its_text_in_a_folder_of_any_name(command, tmp_path_factory):
    script = tmp_path_factory.mktemp("board") / "hooks" / "emit.js"
    script.parent.mkdir()
    script.write_text("// Orrerium's relay")
    assert is_orreriums(command.format(script))
