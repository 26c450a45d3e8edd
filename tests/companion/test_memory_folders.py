import json

import pytest

from armillary.domain.assets import protocol
from armillary_companion.scanning import scan as scanning
from armillary_companion.scanning.slugs import MAX_SLUG, slug_of
from tests.companion.test_scanning import GIT, SECRET, scanned
from tests.support.stack import write_files
from tests.support.waiting import until


@pytest.fixture
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    return tmp_path


def remember(home, project, files=None, *, cwd=None, slug=None):
    folder = home / ".claude/projects" / (slug or slug_of(str(project)))
    write_files(folder / "memory", files or {"MEMORY.md": "# Index"})
    if cwd:
        write_files(folder, {"a.jsonl": '{"type":"summary"}\n' + json.dumps({"cwd": str(cwd)})})
    return folder / "memory"


def sent(**settings):
    return scanned(claude_memory=True, **settings).memories


def test_nothing_is_sent_until_the_host_opts_in(home):
    remember(home, home)
    assert (scanned().memories, len(sent())) == ([], 1)


def test_a_slug_counts_characters_as_javascript_does():
    assert slug_of("C:\\my_code/é.😀1") == "C--my-code-----1"


@pytest.mark.parametrize("name", ["my-app/v1.2", ".dot/a_b c", "窑/😀"])
def test_the_project_is_found_on_the_disk(home, name):
    write_files(home / name, GIT)
    write_files(home, {"my/app/other": ""})
    remember(home, home / name)
    (folder,) = sent()
    assert (folder.project, folder.root, folder.remote) == (*[str(home / name)] * 2, "https://h.test/ann/kiln.git")


def test_between_namesakes_only_a_transcript_decides(home):
    write_files(home, {"a-b/x": "", "a/b/x": ""})
    remember(home, home / "a-b")
    assert sent()[0].project is None
    remember(home, home / "a-b", cwd=home / "elsewhere")
    assert sent()[0].project is None
    remember(home, home / "a-b", cwd=home / "a/b/src")
    assert sent()[0].project == str(home / "a/b")


def test_a_folder_that_is_gone_and_whose_slug_was_cut_is_found_by_its_transcript(home):
    project = home / ("long" * 55)
    remember(home, project, cwd=project, slug=f"{slug_of(str(project))[:MAX_SLUG]}-1x2y3z")
    assert sent()[0].project == str(project)


@pytest.mark.parametrize(
    ("project", "excluded", "is_sent"),
    [
        ("work/kiln", "work", False),
        ("work/gone", "work", False),
        ("a-b", "a/b", False),
        ("work/kiln", "work/kiln/vendor", False),
        ("work/kiln", "trees", False),
        ("work-notes", ".claude", False),
        ("work-notes", "work", True),
        ("", "work", True),
    ],
)
def test_a_memory_that_an_excluded_folder_may_have_written_stays_home(home, project, excluded, is_sent):
    write_files(home / "work/kiln", GIT | {".git/worktrees/fix/gitdir": f"{home}/trees/fix/.git\n"})
    write_files(home, {"work-notes/x": "", "a-b/x": ""})
    remember(home, home / project)
    assert bool(sent(exclude=[str(home / excluded)])) == is_sent


def test_texts_are_decoded_masked_and_withheld_as_the_host_says(home):
    folder = remember(home, home, {"MEMORY.md": f"Use {SECRET}.", "data.json": "{}"})
    write_files(home, {"credentials": "hunter2"})
    (folder / "link.md").symlink_to(home / "credentials")
    (folder / "old").mkdir()
    (folder / "old/wide.md").write_bytes("Café\r\n".encode("utf-16"))
    assert {file.name: file.text for file in sent()[0].files} == {
        "MEMORY.md": "Use [redacted].",
        "old/wide.md": "Café\n",
    }
    assert [file.text for file in sent(metadata_only=True)[0].files] == [None, None]


def test_too_many_files_are_cut_with_a_warning(home, monkeypatch):
    assert scanning.MAX_MEMORIES == protocol.MAX_MEMORIES
    monkeypatch.setattr(scanning, "MAX_MEMORIES", 2)
    remember(home, home, {f"{number}.md": "" for number in range(3)})
    found = scanned(claude_memory=True)
    assert (len(found.memories[0].files), found.warnings) == (2, ["Only 2 memory files are sent."])


def test_deleting_a_file_or_opting_out_removes_it_from_the_server(stack, machine):
    def held():
        folders = stack.get("/api/memory-folders")["folders"]
        return [file["name"] for each in folders if each["path"] == str(folder) for file in each["files"]]

    host = machine()
    folder = remember(host.home, host.home, {"MEMORY.md": "", "a.md": ""})
    host.join()
    assert held() == []
    host.run("config", "--claude-memory", "on")
    until(lambda: held() == ["MEMORY.md", "a.md"])
    (folder / "a.md").unlink()
    host.run("sync")
    until(lambda: held() == ["MEMORY.md"])
    host.run("config", "--claude-memory", "off")
    until(lambda: held() == [])
