import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from armillary.domain.orrerium.config import translate
from armillary.domain.orrerium.importing import data_folder
from armillary.domain.orrerium.reading import records_in
from armillary.infra.errors import InvalidInputError

TEXT = st.lists(st.sampled_from([*'a"\\{}:\né', '{"ts":'])).map("".join)


@given(TEXT, TEXT, st.integers(1, 60))
def test_a_record_is_found_after_one_that_was_torn(first, second, cut):
    torn, whole = json.dumps({"ts": 1, "prompt": first})[:-1][:cut], {"ts": 2, "prompt": second}
    assert list(records_in(torn + json.dumps(whole))) == [None, whole]


def test_the_config_becomes_settings_and_the_rest_is_explained():
    ai = {"provider": "api", "model": None, "timeoutMs": 90_000, "keyEnv": "KEY", "cliCommand": "my claude"}
    config = {"vaultPath": "notes", "port": 70_000, "excludeDirs": ["a", "b"], "folderTypes": {"p": "project"}}
    found = translate(config | {"ai": ai, "claudeScan": {}}, Path("/opt/orrerium"))
    assert found.lines == [
        "ARMILLARY_VAULT=/opt/orrerium/notes",
        "ARMILLARY_EXCLUDE_DIRS=a,b",
        "ARMILLARY_FOLDER_TYPES=p=project",
        "ARMILLARY_AI_PROVIDER=anthropic",
        "ARMILLARY_AI_TIMEOUT_SECONDS=90",
        "ARMILLARY_AI_COMMAND='my claude'",
    ]
    assert [line.split("'")[1] for line in found.left] == ["port", "claudeScan", "ai.keyEnv"]


def test_a_folder_that_is_not_orreriums_is_refused(tmp_path):
    with pytest.raises(InvalidInputError, match="holds nothing of Orrerium's"):
        data_folder(tmp_path)
