"""Importing by upload and by command."""

from tests.support.documents import pdf
from tests.support.stack import write_files
from tests.support.waiting import until


def test_an_upload_becomes_a_searchable_pulled_note(stack):
    stack.set_vault({})
    # Past the limit of other bodies, and with the label that the gate takes for JSON.
    data = pdf([("Tenmoku needs iron.", 11, 700)]) + b"\n" * 300_000
    reply = stack.http.post("/api/documents", params={"name": "Glazes.pdf"}, content=data)
    assert reply.json()["outcome"] == "added"
    (hit,) = until(lambda: stack.get("/api/search", q="tenmoku")["hits"])
    properties = stack.get(f"/api/note/{hit['path']}")["frontmatter"]
    assert (hit["path"], properties["authority"]) == ("@memory/documents/Glazes.md", "pulled")
    assert [document["source"] for document in stack.get("/api/documents")["documents"]] == ["Glazes.pdf"]

    large = stack.http.post("/api/documents", params={"name": "a.pdf"}, content=bytes(51 << 20))
    assert (large.status_code, "larger than 50 MiB" in large.json()["error"]) == (413, True)
    form = stack.http.post("/api/documents", params={"name": "a.txt"}, files={"file": b"Text."})
    assert (form.status_code, "not a form" in form.json()["error"]) == (400, True)
    assert stack.http.delete("/api/documents", params={"path": hit["path"]}).status_code == 204


def test_the_command_goes_on_past_a_bad_file_and_says_what_it_kept(stack, tmp_path):
    stack.set_vault({})
    write_files(tmp_path, {"kiln.txt": "New.", "loom.md": "Woven."})
    stack.http.post("/api/documents", params={"name": "kiln.txt", "source": str(tmp_path / "kiln.txt")}, content="Old.")
    with (stack.memory / "documents/kiln.md").open("a") as note:
        note.write("Mine.")
    done = stack.run("import", tmp_path / "missing.pdf", tmp_path / "kiln.txt", tmp_path / "loom.md")
    kept, why, added = done.stdout.splitlines()
    assert (kept, added) == ("Kept @memory/documents/kiln.md", "Added @memory/documents/loom.md")
    assert "You have edited this note" in why
    assert (done.returncode, "missing.pdf: No such file" in done.stderr) == (1, True)
