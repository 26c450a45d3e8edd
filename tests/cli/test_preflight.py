import pytest

from armillary.cli.local.preflight import prepare_memory_folder, warn_of_misspelt_settings
from armillary.infra.errors import InvalidInputError
from armillary.infra.settings import Settings


def test_a_misspelt_setting_is_named_with_the_one_that_was_meant(configure, capsys):
    configure(valut="notes", port=5000, uid=1000)
    warn_of_misspelt_settings()
    (line,) = capsys.readouterr().out.splitlines()
    assert line == "ARMILLARY_VALUT is not a setting, and is ignored. Did you mean ARMILLARY_VAULT?"


def test_the_memory_folder_is_made_and_may_lie_in_the_vault_but_not_around_it(tmp_path):
    vault = tmp_path / "notes"
    prepare_memory_folder(Settings(vault=vault, memory_dir=vault / "agents/shared"))
    assert (vault / "agents/shared").is_dir()
    (tmp_path / "file").touch()
    for memory, reason in ((vault, "is the vault"), (tmp_path, "holds it"), (tmp_path / "file", "Cannot use")):
        with pytest.raises(InvalidInputError, match=reason):
            prepare_memory_folder(Settings(vault=vault, memory_dir=memory))
