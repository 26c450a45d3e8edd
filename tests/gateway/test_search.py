"""Search in a running stack."""

import socket

import pytest

from tests.support.stack import Stack, write_files
from tests.support.waiting import until

NOTES = {
    "machine/ports.md": "# Ports\n## Garage\nThe garage door controller listens on port 8123. #home/garage",
    "ideas/bread.md": "A rye starter doubles in six hours; try a no-knead loaf.",
    "ideas/baking.md": "Bake the bread dough in a hot oven, once the yeast has made it rise.",
}


def paths(stack, q, **query):
    return [hit["path"] for hit in stack.get("/api/search", q=q, **query)["hits"]]


def index(stack):
    return stack.get("/api/status")["index"]


def test_a_search_has_its_promised_shape_and_says_why_it_is_lexical(stack):
    stack.set_vault(NOTES)
    found = stack.get("/api/search", q="door contr", tag="home", type="machine", after="2020-01-01")
    assert (found["mode"], index(stack)["pendingEmbeddings"]) == ("lexical", 0)
    assert "No embedding model" in found["reason"]
    assert found["hits"] == [
        {
            "id": "ports",
            "path": "machine/ports.md",
            "title": "Ports",
            "type": "machine",
            "score": 1,
            "snippet": "The garage door controller listens on port 8123. #home/garage",
            "highlights": [[11, 15], [16, 26]],
            "titleHighlights": [],
            "heading": "Garage",
            "anchor": "garage",
            "private": False,
        }
    ]
    assert paths(stack, "\0" + "rye " * 2500) == ["ideas/bread.md"]
    assert stack.get("/api/related/ideas/bread.md") == {"related": []}
    assert stack.http.get("/api/related/nothing").status_code == 404


@pytest.mark.parametrize("query", ["limit=0", "limit=101", "after=yesterday"])
def test_a_bad_parameter_is_named(stack, query):
    reply = stack.http.get(f"/api/search?q=a&{query}")
    assert reply.status_code == 400
    assert query.partition("=")[0] in reply.json()["error"]


def test_an_edit_is_searchable_once_the_index_is_idle(stack):
    stack.set_vault(NOTES)
    with stack.stream() as stream:
        write_files(stack.vault, {"ideas/bread.md": "spelt"})
        stream.wait("vault", lambda change: "ideas/bread.md" in change["files"])
    until(lambda: index(stack)["state"] == "idle")
    assert (paths(stack, "spelt"), paths(stack, "rye")) == (["ideas/bread.md"], [])


def test_the_real_model_finds_by_meaning_and_without_its_hub_search_is_lexical(tmp_path):
    stack = Stack(tmp_path, embedding_model="Xenova/all-MiniLM-L6-v2")
    write_files(stack.vault, NOTES)
    with stack:
        until(lambda: index(stack)["pendingEmbeddings"] == 0, 120)
        until(lambda: stack.get("/api/search", q="rye")["mode"] == "hybrid", 60)
        assert set(paths(stack, "sourdough fermentation")) <= {"ideas/bread.md", "ideas/baking.md"}
        assert "ideas/bread.md" in paths(stack, "sourdough fermentation")
        assert paths(stack, "xqzvk wplmt") == []

    with socket.socket() as closed_port:
        closed_port.bind(("127.0.0.1", 0))
        stack.env |= {"HF_ENDPOINT": f"http://127.0.0.1:{closed_port.getsockname()[1]}"}
        stack.env |= {"ARMILLARY_EMBEDDING_MODEL": "example/not-downloaded"}
        with stack:
            until(lambda: "could not be loaded" in stack.get("/api/search", q="rye")["reason"], 90)
            assert paths(stack, "rye") == ["ideas/bread.md"]
            assert index(stack)["pendingEmbeddings"] == len(NOTES)
