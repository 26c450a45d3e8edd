import random
import tarfile

import pytest

from armillary.domain.backups.archive import DUMP, Manifest, Writer, id_of, verified
from armillary.infra.errors import ArmillaryError, ConflictError, InvalidInputError

KNOWN = {"0001"}
FILES = {"ops.md": b"- A fact.\n", "caf\udce9/" + "long" * 50 + ".md": b"", "big": bytes(range(256)) * 9}


def write(path, files=FILES, **manifest):
    usual = {"id": "abc", "created_at": "then", "release": "9.9", "revision": "0001", "namespace": "public"}
    with path.open("wb") as file:
        writer = Writer(file, Manifest(**usual | manifest))
        for name, data in files.items():
            writer.add(f"memory/{name}", [data[:5], data[5:]])
        writer.add(DUMP, [b"PGDMP"])
        writer.finish()
    return path


def contents(path):
    with verified(path, KNOWN) as archive:
        memory = {name: b"".join(archive.read(member)) for name, member in archive.memory()}
        return memory, b"".join(archive.read(DUMP)), archive.manifest


def test_it_is_a_plain_tar_that_gives_back_any_name_and_content(tmp_path):
    path = write(tmp_path / "b.tar")
    assert contents(path)[:2] == (FILES, b"PGDMP")
    assert id_of(path) == "abc"
    with tarfile.open(path) as tar:
        assert tar.extractfile("memory/ops.md").read() == FILES["ops.md"]


def test_no_cut_or_changed_byte_yields_other_data(tmp_path):
    path = write(tmp_path / "b.tar")
    whole, expected, chance = path.read_bytes(), contents(path), random.Random(1)
    for length in range(0, len(whole.rstrip(b"\0")), 128):
        path.write_bytes(whole[:length])
        with pytest.raises(InvalidInputError, match=r"cut short|not an Armillary backup|damaged"):
            contents(path)
    refused = 0
    for at in chance.sample(range(len(whole)), 300):
        path.write_bytes(whole[:at] + bytes([whole[at] ^ 1]) + whole[at + 1 :])
        try:
            assert contents(path) == expected  # It fell in the padding.
        except ArmillaryError:
            refused += 1
    assert refused > 100


@pytest.mark.parametrize("name", ["../out.md", "a/../../out.md", "/etc/out.md"])
def test_a_path_that_leaves_the_folder_is_refused_whatever_its_checksum(tmp_path, name):
    with pytest.raises(InvalidInputError, match="would leave the folder"):
        contents(write(tmp_path / "b.tar", {name: b"x"}))


@pytest.mark.parametrize(("kind", "fault"), [(tarfile.SYMTYPE, "a link"), (tarfile.REGTYPE, "checksum")])
def test_an_added_member_is_refused(tmp_path, kind, fault):
    member = tarfile.TarInfo("memory/more")
    member.type = kind
    with tarfile.open(write(tmp_path / "b.tar"), "a") as tar:
        tar.addfile(member)
    with pytest.raises(InvalidInputError, match=fault):
        contents(tmp_path / "b.tar")


@pytest.mark.parametrize("manifest", [{"version": 2}, {"revision": "0002"}])
def test_one_from_a_newer_release_names_it(tmp_path, manifest):
    with pytest.raises(ConflictError, match=r"newer release \(9.9\)"):
        contents(write(tmp_path / "b.tar", **manifest))


def test_other_files_are_not_backups(tmp_path):
    with pytest.raises(InvalidInputError, match="not an Armillary backup"):
        contents(write(tmp_path / "b.tar", format="other"))
    with pytest.raises(InvalidInputError, match="Cannot read"):
        contents(tmp_path / "missing.tar")
    assert [id_of(tmp_path / name) for name in ("b.tar", "missing.tar", ".")] == [None] * 3
