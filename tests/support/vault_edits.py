"""Random edits over a few names, chosen so that they collide in every way."""

from hypothesis import strategies as st

FOLDERS = ["", "a/", "a/b/", "a/c/", "memory/", "templates/", "journals/"]
FILES = ["x.md", "X.md", "y.md", "x.md.md", "x.png", "x.png.md", "python.md", "app-python.md", "MEMORY.md"]
FILES += ["index.md", "x.sync-conflict-1.md", "\u00e9.md", "e\u0301.md", "y.MD"]
NAMES = [
    "x",
    "X",
    "y",
    "x.md",
    "x.png",
    "b/x",
    "/x",
    "./y",
    "../x",
    "a",
    "b",
    "z",
    "Z",
    "python",
    "app-python",
    "\u00e9",
]
BLOCK = "00000000-0000-4000-8000-000000000000"

names = st.sampled_from(NAMES)
paths = st.one_of(
    st.builds(str.__add__, st.sampled_from(FOLDERS), st.sampled_from(FILES)),
    st.builds(str.__add__, st.sampled_from(FOLDERS), st.sampled_from(FILES[:3])),
    st.sampled_from([".claude/skills/x/SKILL.md", ".claude/skills/z/SKILL.md", "memory/MEMORY.md"]),
)
_properties = st.one_of(
    st.sampled_from(["", "type: template", "type: idea", "tags: [python]", "a: b: c"]),
    st.builds("{}: {}".format, st.sampled_from(["name", "title", "alias"]), names),
    names.map('up: "[[{}]]"'.format),
)
_pieces = st.one_of(
    names.map("[[{}]]".format),
    names.map("[[{}]]".format),
    names.map("[label]({})".format),
    st.sampled_from(["#python", "#x", "y.md", "skills/x/SKILL.md", f"(({BLOCK}))", f"\nid:: {BLOCK}\n"]),
)
contents = st.builds("---\n{}\n---\n{}".format, _properties, st.lists(_pieces, max_size=5).map(" ".join))


def drawn(graph):
    """The nodes, edges and warnings of a `/api/graph` reply, in a form that can be compared and patched."""
    edges = {(edge["source"], edge["target"]): edge for edge in graph["edges"]}
    return {node["id"]: node for node in graph["nodes"]}, edges, graph["warnings"]


def patched(graph, delta):
    nodes, edges, warnings = graph
    added_nodes, added_edges, new_warnings = drawn(delta)
    nodes = {id_: node for id_, node in nodes.items() if id_ not in delta["removedNodes"]}
    edges = {pair: edge for pair, edge in edges.items() if list(pair) not in delta["removedEdges"]}
    return nodes | added_nodes, edges | added_edges, warnings if new_warnings is None else new_warnings
