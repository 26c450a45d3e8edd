import json
import os

import pytest

from armillary.domain.vault.decoding import MAX_NOTE_BYTES, decode, read_bytes
from armillary.indexer import inventory
from tests.support.stack import write_files
from tests.support.vault import ReadVault


@pytest.mark.parametrize(
    ("data", "text", "warns"),
    [
        ("\ufeffé\r\nb\rc".encode(), "é\nb\nc", False),
        ("\ufeffé".encode("utf-16-be"), "é", False),
        ("é".encode("utf-32"), "é", False),
        ("“naïve”".encode("cp1252"), "“naïve”", True),
        ("日本語の文".encode()[:-1], "日本語の\ufffd", True),
        ("[[café]] ".encode() + b"\xff", "[[café]] \ufffd", True),
        (b"\xff\xfe\x00\xd8a\x00", "\ufffda", True),
        (b"a\0b", "ab", True),
    ],
)
def test_any_encoding_gives_clean_text(data, text, warns):
    assert (decode(data).text, bool(decode(data).warning)) == (text, warns)


@pytest.mark.parametrize("path", ["../secret.md", "/etc/hostname", "link.md", "linked/secret.md", "pipe.md", "a\0"])
def test_only_regular_files_inside_the_vault_can_be_read(path, tmp_path):
    write_files(tmp_path, {"secret.md": "secret", "vault/n.md": ""})
    vault = tmp_path / "vault"
    (vault / "link.md").symlink_to(tmp_path / "secret.md")
    (vault / "linked").symlink_to(tmp_path)
    os.mkfifo(vault / "pipe.md")
    with pytest.raises(OSError, match="Errno"):
        read_bytes(vault, path)


def test_hidden_and_excluded_folders_are_skipped_below_the_root_only(tmp_path):
    skipped = ["._n.md", ".git/a.md", "a/node_modules/b.md", ".claude/agents/a.md", ".claude/skills/s/notes.md"]
    kept = ["n.md", "folder.md/n.md", ".claude/skills/s/SKILL.md"]
    assert set(ReadVault(tmp_path / ".claude/memory", dict.fromkeys(skipped + kept, "")).notes) == set(kept)


def test_logseq_copies_and_hidden_paths_are_skipped(tmp_path):
    config = '{;; :hidden ["/pages"]\n :hidden ["/archive" "pages/x.md"]}'
    skipped = ["logseq/bak/pages/a.md", "logseq/version-files/a.md", "archive/a.md", "pages/x.md"]
    files = {"logseq/config.edn": config} | dict.fromkeys([*skipped, "pages/a.md", "archived/a.md"], "")
    assert set(ReadVault(tmp_path, files).notes) == {"pages/a.md", "archived/a.md"}


def test_obsidians_excluded_files_leave_the_graph_but_remain_targets(tmp_path):
    config = json.dumps({"userIgnoreFilters": ["Old/", "/draft-\\d+/", "/(a+)+$/", "/(/"]})
    files = {".obsidian/app.json": config, "n.md": "[[x]] [[draft-1]]", "Old/x.md": "[[n]] [[ghost]]", "draft-1.md": ""}
    vault = ReadVault(tmp_path, files | {"a" * 60 + ".md": ""})
    assert vault.links("n.md") == {"Old/x.md", "draft-1.md"}
    assert (set(vault.nodes), vault.edges) == ({"n", "a" * 60}, {})


def test_each_bad_file_is_named_and_the_rest_are_indexed(tmp_path):
    root = tmp_path / "vault"
    write_files(root, {"good.md": "[[huge]] [[café]]", "huge.md": b"x" * (MAX_NOTE_BYTES + 1)})
    write_files(root, {os.fsdecode(b"caf\xe9.md"): "", "\u00f1.md": "[[good]]", "n\u0303.md": ""})
    write_files(root, {"/".join(["d" * 200] * 5) + "/deep.md": ""})
    os.mkfifo(root / "pipe.md")
    (root / "out.md").symlink_to(tmp_path / "elsewhere.md")
    (root / "twin.md").symlink_to(root / "good.md")
    (root / "loop").symlink_to(root)
    vault = ReadVault(root)
    assert set(vault.notes) == {"good.md", "huge.md", "café.md", "\u00f1.md"}
    assert (vault.links("good.md"), vault.links("\u00f1.md")) == ({"huge.md", "café.md"}, {"good.md"})
    named = {warning.partition(": ")[0][:10] for warning in vault.warnings}
    assert named == {"huge.md", "pipe.md", "out.md", "\u00f1.md", "d" * 10}


def test_an_unreadable_note_stays_a_target(tmp_path, monkeypatch):
    def read(root, path):
        # File modes do not stop root, whom the tests may run as.
        if path == "locked.md":
            raise PermissionError(13, "Permission denied")
        return read_bytes(root, path)

    monkeypatch.setattr(inventory, "read_bytes", read)
    vault = ReadVault(tmp_path, {"n.md": "[[locked]]", "locked.md": ""})
    assert vault.links("n.md") == {"locked.md"}
    assert vault.warnings == ["locked.md: its content is not indexed (Permission denied)"]


def test_a_note_that_grows_past_the_limit_while_it_is_read_is_refused(tmp_path, monkeypatch):
    write_files(tmp_path, {"n.md": "small"})
    before = (tmp_path / "n.md").stat()
    monkeypatch.setattr(os, "fstat", lambda _: before)
    write_files(tmp_path, {"n.md": b"x" * MAX_NOTE_BYTES})
    assert len(read_bytes(tmp_path, "n.md")) == MAX_NOTE_BYTES
    write_files(tmp_path, {"n.md": b"x" * (MAX_NOTE_BYTES + 1)})
    with pytest.raises(OSError, match="Larger than the limit"):
        read_bytes(tmp_path, "n.md")
