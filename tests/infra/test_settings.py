from pathlib import Path

import pytest

from armillary.infra.errors import InvalidInputError
from armillary.infra.settings import get_settings, load_settings
from armillary.infra.settings_page import settings_page


def test_the_configuration_page_is_current():
    assert (Path(__file__).parents[2] / "docs" / "configuration.md").read_text() == settings_page()


def test_lists_and_maps_are_written_with_commas(configure):
    configure(
        exclude_dirs=" build, dist ,", folder_types="Work = project,Reading=book", public_url="https://Box.example/"
    )
    settings = get_settings()
    assert settings.exclude_dirs == ["build", "dist"]
    assert settings.folder_types == {"Work": "project", "Reading": "book"}
    assert settings.public_url == "https://box.example"


def test_a_flag_wins_over_its_variable_and_is_named_when_it_is_wrong(configure):
    configure(port=5000)
    assert (load_settings(port=None).port, load_settings(port=6000).port) == (5000, 6000)
    with pytest.raises(InvalidInputError, match=r"^--port is not valid"):
        load_settings(port=70_000)


@pytest.mark.parametrize(("host", "url"), [("0.0.0.0", "http://127.0.0.1:4321"), ("::", "http://[::1]:4321")])
def test_links_name_an_address_that_a_browser_can_open(host, url):
    assert load_settings(host=host).local_url == url


def test_a_folder_has_one_spelling_from_wherever_it_is_named(tmp_path, monkeypatch):
    (tmp_path / "deep" / "work").mkdir(parents=True)
    (tmp_path / "notes").symlink_to("deep")
    (tmp_path / "shortcut").symlink_to("deep/work")
    monkeypatch.chdir(tmp_path / "deep")
    assert load_settings(vault="../notes").vault == tmp_path / "notes"
    assert load_settings(vault=tmp_path / "shortcut/../x").vault == tmp_path / "deep/x"
