"""Stacks under compose. These tests need a Docker engine, so only `make test-compose` runs them."""

import os

import pytest

from tests.compose.project import Project
from tests.support.stack import write_files


@pytest.fixture(scope="session", autouse=True)
def _files_readable_in_containers():
    before = os.umask(0o022)
    yield
    os.umask(before)


@pytest.fixture(scope="session")
def image(tmp_path_factory):
    """Built under a tag of its own, so that a stack in real use on this engine keeps its image."""
    if built := os.environ.get("COMPOSE_TEST_IMAGE"):
        return built
    Project(tmp_path_factory.mktemp("build"), image="armillary:test").compose("build")
    return "armillary:test"


@pytest.fixture
def project(image, tmp_path):
    """Not yet started, for a test that configures or breaks a stack of its own."""
    with Project(tmp_path, image=image) as own:
        yield own


@pytest.fixture(scope="session")
def stack(image, tmp_path_factory):
    """One running stack on a vault of its own, shared by every test. Leave it healthy."""
    with Project(tmp_path_factory.mktemp("stack"), image=image, uid=4242, gid=4242) as running:
        running.env_file.write_text("ARMILLARY_EXCLUDE_DIRS=drafts\nARMILLARY_DATA_DIR=/on/the/host\n")
        write_files(running.vault, {"README.md": "See [[Orbit]].", "ideas/Orbit.md": "Round.", "drafts/Skip.md": ""})
        running.start()
        yield running
