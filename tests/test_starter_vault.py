"""The starter vault is everyone's first sight of Armillary, so nothing in it may be broken."""

import re
from urllib.parse import quote, unquote

import pytest

from armillary.infra.resources import STARTER_VAULT


@pytest.fixture(scope="module")
def graph(stack):
    stack.set_vault(STARTER_VAULT)
    return stack.get("/api/graph")


@pytest.fixture(scope="module")
def pages(stack, graph):
    paths = [node["path"] for node in graph["nodes"] if node["path"]]
    return {path: stack.get(f"/api/note/{quote(path)}")["html"] for path in paths}


def ids(graph, node_type):
    return {node["id"] for node in graph["nodes"] if node["type"] == node_type}


def test_it_indexes_with_no_warnings_and_no_orphans(graph):
    assert graph["warnings"] == []
    assert [node["id"] for node in graph["nodes"] if not node["degree"]] == []


def test_its_only_ghosts_are_the_deliberate_ones(graph):
    assert ids(graph, "unresolved") == {"Frost dates", "Offline maps", "Power cut checklist"}


def test_it_has_every_kind_of_node_and_edge(graph):
    assert {"project", "lesson", "machine", "idea", "template", "guides"} <= {n["group"] for n in graph["nodes"]}
    assert ids(graph, "routine") == {"capture", "triage"}
    assert ids(graph, "application") == {"android", "git", "obsidian", "python", "unity", "windows"}
    assert {edge["kind"] for edge in graph["edges"]} == {"frontmatter", "body", "tag"}


def test_its_projects_fill_the_board_and_say_where_their_code_is(graph):
    projects = [node for node in graph["nodes"] if node["type"] == "project"]
    assert {node["status"] for node in projects} == {"active", "planned", "paused", "done"}
    assert all(node["dir"] == f"~/code/{node['id']}" and node["description"] for node in projects)


def test_every_link_to_a_heading_block_or_footnote_lands(pages):
    links = [link for html in pages.values() for link in re.findall(r'href="#/brain/([^"?]+)\?at=(.*?)"', html)]
    assert len(links) > 20
    assert [link for link in links if f'data-anchor="{unquote(link[1])}"' not in pages[unquote(link[0])]] == []


def test_all_of_its_syntax_is_rendered(pages):
    for path, html in pages.items():
        assert not re.search('class="(missing|math)"', html), path
        prose = re.sub("<code>.*?</code>|<[^>]+>", "", html, flags=re.DOTALL)
        assert not re.search(r"\[\[|\[!|\[\^|==|%%|\$\$|\*\*", prose), path


def test_its_inbox_has_a_few_captures(stack, graph):
    assert len(stack.get("/api/inbox")["captures"]) == 4
