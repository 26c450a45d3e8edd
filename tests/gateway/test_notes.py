import re
import unicodedata
from urllib.parse import quote, unquote

import pytest

from armillary.domain.vault.decoding import MAX_NOTE_BYTES

PICTURE = bytes(range(256)) * 20
NFD = unicodedata.normalize("NFD", "Café")
VAULT = {
    "projects/Hub.md": '---\ncount: 3\nup: "[[Twin]]"\ntags: [python]\n---\nSee [[Café]], [[Not yet]], ![[p.png]] #Tag',
    f"a b/{NFD}.md": "Back to [[Hub]] now, and [[not YET]]. #python",
    "Twin.md": "[[Hub]] from the root",
    "deep/Twin.md": "the [other](gone.md) twin",
    "odd/50% #1?.md": "odd name",
    "odd/two\nlines.md": "odd name",
    "bad.md": "---\na: b: c\n---\nbody",
    "huge.md": "x" * (MAX_NOTE_BYTES + 1),
    ".claude/skills/file-it/SKILL.md": "---\nname: filing\n---\nSteps",
    ".hidden/secret.png": "hidden",
    "files/p.png": PICTURE,
    "files/page.html": "<script></script>",
    "files/code.js": "alert(1)",
}


@pytest.fixture(scope="class")
def vault(stack):
    stack.set_vault(VAULT)
    return stack


class TestReading:
    def test_a_note_has_its_text_properties_and_links(self, vault):
        note = vault.get("/api/note/Hub")
        assert (note["path"], note["folder"], note["type"]) == ("projects/Hub.md", "projects", "project")
        assert note["frontmatter"] == {"count": 3, "up": "[[Twin]]", "tags": ["python"]}
        assert note["markdown"].startswith("See [[Café]]")
        assert note["properties"][1] == {"name": "up", "html": ['<a class="wikilink" href="#/brain/Twin.md">Twin</a>']}
        assert note["tags"] == ["python", "tag"]
        assert note["links"] == note["backlinks"] == ["Twin.md", "a b/Café.md"]
        assert note["unresolved"] == ["Not yet"]
        assert '<img src="/api/attachment/files/p.png"' in note["html"]

    @pytest.mark.parametrize(
        ("ref", "path"),
        [
            (quote("Café"), "a b/Café.md"),
            (quote(f"a b/{NFD}.md"), "a b/Café.md"),
            ("Twin", "Twin.md"),
            ("deep%2FTwin.md", "deep/Twin.md"),
            (quote("50% #1?"), "odd/50% #1?.md"),
            (quote("two\nlines"), "odd/two\nlines.md"),
            ("filing", ".claude/skills/file-it/SKILL.md"),
        ],
    )
    def test_a_note_is_found_by_id_or_path_however_it_is_spelled(self, vault, ref, path):
        assert vault.get(f"/api/note/{ref}")["path"] == path

    @pytest.mark.parametrize("ref", ["Not%20yet", "python", "files/p.png", "..%2Fup.log", "%00", "%ff", ""])
    def test_what_is_not_a_note_is_not_found(self, vault, ref):
        reply = vault.http.get(f"/api/note/{ref}")
        assert reply.status_code == 404
        assert "No note" in reply.json()["error"]

    def test_properties_that_cannot_be_read_are_shown_as_written(self, vault):
        note = vault.get("/api/note/bad")
        assert re.sub("<[^>]+>", "", note["html"]) == "a: b: cbody"
        assert len(note["warnings"]) == 1

    def test_a_note_over_the_limit_says_so(self, vault):
        note = vault.get("/api/note/huge")
        assert note["html"] == ""
        assert ["limit" in warning for warning in note["warnings"]] == [True]

    def test_every_spelling_of_a_ghost_leads_to_its_node(self, vault):
        ghosts = {node["id"] for node in vault.get("/api/graph")["nodes"] if node["type"] == "unresolved"}
        pages = vault.get("/api/note/Hub")["html"] + vault.get("/api/note/Café")["html"]
        assert {unquote(ref) for ref in re.findall('unresolved" href="#/brain/(.*?)"', pages)} == ghosts

    def test_a_broken_link_that_has_no_ghost_leads_nowhere(self, vault):
        assert '<span class="missing">other</span>' in vault.get("/api/note/deep/Twin.md")["html"]

    def test_mentions_give_context_a_page_at_a_time(self, vault):
        page = vault.get("/api/mentions/projects/Hub.md", limit=1, offset=1)
        assert page["total"] == 2
        assert [(m["path"], m["excerpts"]) for m in page["mentions"]] == [
            ("a b/Café.md", ["Back to Hub now, and not YET. #python"])
        ]

    def test_ghosts_and_applications_have_mentions(self, vault):
        for node in vault.get("/api/graph")["nodes"]:
            if node["type"] in ("unresolved", "application"):
                assert vault.get(f"/api/mentions/{quote(node['id'])}")["total"] > 0
        assert [m["id"] for m in vault.get("/api/mentions/python")["mentions"]] == ["Café", "Hub"]

    def test_no_mentions_is_not_the_same_as_no_such_node(self, vault):
        assert vault.get("/api/mentions/bad") == {"mentions": [], "total": 0}
        assert vault.http.get("/api/mentions/nothing").status_code == 404
        assert vault.http.get("/api/mentions/Hub?limit=0").status_code == 400

    def test_an_attachment_is_sent_whole_in_part_or_not_again(self, vault):
        whole = vault.http.get("/api/attachment/files/p.png")
        assert (whole.content, whole.headers["content-type"]) == (PICTURE, "image/png")
        part = vault.http.get("/api/attachment/files/p.png", headers={"Range": "bytes=10-2999"})
        assert (part.status_code, part.content) == (206, PICTURE[10:3000])
        again = vault.http.get("/api/attachment/files/p.png", headers={"If-None-Match": whole.headers["etag"]})
        assert again.status_code == 304

    def test_an_attachment_cannot_act_as_part_of_the_dashboard(self, vault):
        page = vault.http.get("/api/attachment/files/page.html").headers
        assert page["content-security-policy"].startswith("sandbox;")
        assert page["x-content-type-options"] == "nosniff"
        assert page["content-disposition"].startswith("attachment")
        assert vault.http.get("/api/attachment/files/code.js").headers["content-type"].startswith("text/plain")

    @pytest.mark.parametrize("path", [".hidden/secret.png", "Twin.md", "files", "..%2Fup.log", "%2Fetc%2Fhosts", "%00"])
    def test_only_indexed_attachments_are_served(self, vault, path):
        assert vault.http.get(f"/api/attachment/{path}").status_code == 404

    def test_a_vault_without_an_inbox_has_an_empty_one(self, vault):
        inbox = vault.get("/api/inbox")
        assert (inbox["path"], inbox["captures"], inbox["readyForTriage"]) == (None, [], False)


def test_a_note_is_read_from_the_disk_and_not_from_the_index(stack):
    stack.set_vault({"n.md": "old"})
    (stack.vault / "n.md").write_text("new [[later]]")
    assert 'new <a class="wikilink unresolved" href="#/brain/later">' in stack.get("/api/note/n")["html"]
    (stack.vault / "n.md").unlink()
    assert stack.http.get("/api/note/n").status_code == 404


def test_a_file_swapped_for_a_link_out_of_the_vault_is_not_followed(stack, tmp_path):
    stack.set_vault({"host.md": "![[n]]", "n.md": "", "p.png": "", "inbox.md": ""})
    (tmp_path / "outside").write_text("kept-outside")
    for name in ("n.md", "p.png", "inbox.md"):
        (stack.vault / name).unlink()
        (stack.vault / name).symlink_to(tmp_path / "outside")
    replies = [stack.http.get(f"/api/{route}") for route in ("note/n", "attachment/p.png", "note/host", "inbox")]
    assert [reply.status_code for reply in replies] == [404, 404, 200, 200]
    assert not any("kept-outside" in reply.text for reply in replies)


@pytest.mark.parametrize(("lines", "ready"), [(9, False), (10, True)])
def test_the_inbox_is_ready_for_triage_at_ten_lines(stack, lines, ready):
    stack.set_vault({"notes/INBOX.md": "---\na: b\n---\n# Inbox\n\n[[n]]\n\n" + "x\n" * (lines - 1), "n.md": ""})
    inbox = stack.get("/api/inbox")
    assert (inbox["path"], inbox["lines"], inbox["readyForTriage"]) == ("notes/INBOX.md", lines, ready)
    assert inbox["captures"][0] == {"markdown": "[[n]]", "html": '<p><a class="wikilink" href="#/brain/n.md">n</a></p>'}
