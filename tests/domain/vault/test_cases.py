"""Small vaults as people save them. The expected values are model-labelled."""

import base64
import json
from pathlib import Path

import pytest

from armillary.domain.vault.decoding import nfc
from tests.support.vault import ReadVault

CASES = json.loads(Path(__file__).with_name("cases.json").read_text())


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_a_small_vault_gives_the_expected_index(case, tmp_path):
    binary = {path: base64.b64decode(data) for path, data in case.get("files_b64", {}).items()}
    vault, expect = ReadVault(tmp_path, case["files"] | binary), case["expect"]
    for field in expect.keys() & {"links", "unresolved"}:
        found = {(path, target) for path in vault.notes for target in getattr(vault, field)(path)}
        assert found == {(nfc(source), nfc(target)) for source, target in expect[field]}, case["why"]
    assert set(vault.notes) == set(map(nfc, expect.get("notes", vault.notes)))
    for path, tags in expect.get("tags", {}).items():
        assert sorted(vault.notes[path].facts.tags) == tags
    for path, properties in expect.get("frontmatter", {}).items():
        assert vault.notes[path].properties.items() >= properties.items()
    for path in expect.get("warning", []):
        assert any(warning.startswith(path) for warning in vault.warnings)
