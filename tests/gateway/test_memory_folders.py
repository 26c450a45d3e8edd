import pytest

from armillary.domain.assets import protocol
from tests.support.mcp import call
from tests.support.scans import Scanner, memory
from tests.support.shares import share
from tests.support.waiting import until

FILES = {
    "MEMORY.md": "# Index\n- [Style](feedback_style.md)\n- [Out](../../secret.md) ![[secret]]",
    "feedback_style.md": f"---\nname: code-style\n---\nZirconium [[firing]] ghp_{'a1' * 18}\0 <script>x</script>",
    "notes/project_x.md": "---\nname: firing\ndescription: Cone six.\n---\n[[code-style]] [[firing]]",
    "picture.png": "",
}


@pytest.fixture
def host(stack):
    stack.set_vault({"secret.md": "Only for the owner.", "kiln.md": "---\nrepo: h.test/ann/kiln\n---"})
    return Scanner(stack)


def drawn(stack, count):
    def graph():
        found = stack.get("/api/graph")
        return sum(node["scope"] == "host" for node in found["nodes"]) == count and found

    return until(graph)


def test_memories_hang_from_their_project_and_link_only_to_each_other(stack, host):
    others = [memory("/srv/glaze", {"a.md": "[[firing]]"}), memory(None, {"MEMORY.md": None})]
    host.send(memories=[memory("/srv/kiln", FILES, "git@h.test:ann/kiln"), *others])
    index, style, firing = (f"kiln.{host.name}.{name}" for name in ("MEMORY", "feedback_style", "notes-project_x"))
    assert {(edge["source"], edge["target"]) for edge in drawn(stack, 5)["edges"]} == {
        *(("kiln", each) for each in (index, style, firing)),
        (index, style),
        (style, firing),
        ("glaze", f"glaze.{host.name}.a"),
    }

    note = stack.get(f"/api/note/{index}")
    assert (note["title"], note["copies"][0]["host"]) == (f"Memory of kiln on {host.name}", host.name)
    assert f'href="#/brain/{style}"' in note["html"]
    assert [leak for leak in ("Only for the owner", "#/brain/secret") if leak in note["html"]] == []
    html = stack.get(f"/api/note/{style}")["html"]
    assert (f'href="#/brain/{firing}"' in html, "ghp_" in html, "<script" in html) == (True, False, False)
    assert "metadata only" in stack.get(f"/api/note/memory.{host.name}.MEMORY")["warnings"][0]
    listed = [each for each in stack.get("/api/memory-folders")["folders"] if each["hostId"] == host.id]
    assert {(each["project"], len(each["files"])) for each in listed} == {("kiln", 3), ("glaze", 1), (None, 1)}

    host.send()
    assert drawn(stack, 0)["edges"] == []
    assert stack.http.get(f"/api/note/{index}").status_code == 404


def test_no_agent_guest_or_search_finds_a_memory(stack, host):
    host.send(memories=[memory("/srv/kiln", FILES, "git@h.test:ann/kiln")])
    drawn(stack, 3)
    style = f"kiln.{host.name}.feedback_style"
    for path in ("/api/graph", "/api/memory-folders", f"/api/note/{style}"):
        assert host.http.get(path).status_code == 403
    assert stack.get("/api/search", q="zirconium")["hits"] == []
    assert "Zirconium" not in str(call(host.http, "read_note", path=style))
    about = str(call(host.http, "read_note", path="kiln.md"))
    assert ("kiln" in about, "style" in about) == (True, False)

    guest = share(stack, "kiln.md")
    assert ("kiln" in guest.get("/graph").text, guest.get(f"/note/{style}").status_code) == (True, 404)
    assert "style" not in guest.get("/graph").text + guest.get("/search", q="zirconium").text
    stack.http.delete(f"/api/shares/{guest.id}")


def test_too_many_files_are_refused(host):
    files = {f"{number}.md": "" for number in range(protocol.MAX_MEMORIES + 1)}
    reply = host.http.post("/api/host/scan?version=1", json={"memories": [memory("/a", files)]})
    assert (reply.status_code, "memory files" in reply.text) == (413, True)
