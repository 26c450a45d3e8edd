import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from armillary.domain.vault.catalogue import Attachment
from armillary.domain.vault.decoding import Decoded, nfc
from armillary.domain.vault.deltas import delta_of, merge_changes
from armillary.domain.vault.flavour import Flavour
from armillary.domain.vault.graph import VaultGraph
from armillary.domain.vault.parsing import attachment_keys, parse_note
from armillary.domain.vault.resolver import is_note
from armillary.domain.vault.schemas import VaultChange
from tests.support.vault import ReadVault
from tests.support.vault_edits import contents, patched, paths

PLAIN = Flavour()
FLAVOURS = [PLAIN, Flavour(logseq=True), Flavour(foam=True), Flavour(obsidian=True, excluded=("a/b",))]


def new_graph(flavour=PLAIN):
    return VaultGraph(flavour, {"templates": "template"}, ["python"])


def edits(files, flavour=PLAIN):
    def entry(path, text):
        if is_note(path):
            return parse_note(path, Decoded(text), flavour).facts
        return Attachment(attachment_keys(path, flavour))

    return {path: None if text is None else entry(path, text) for path, text in files.items()}


def groups(vault):
    return {node.path: (node.type, node.group) for node in vault.nodes.values() if node.path}


def test_the_twin_that_a_link_from_the_root_finds_keeps_the_stem(tmp_path):
    vault = ReadVault(tmp_path, dict.fromkeys(["archive/x.md", "b/x.md", "c/X.md", ".claude/skills/x/SKILL.md"], ""))
    assert sorted(vault.nodes) == [".claude/skills/x/SKILL.md", "X", "archive/x.md", "x"]
    assert vault.nodes["x"].path == "b/x.md"


def test_a_type_comes_from_properties_then_the_folder_and_other_folders_are_groups(tmp_path):
    files = {
        "Projects/a.md": "",
        "Projects/b.md": "---\ntype: Idea\n---",
        "Recipes/soups/c.md": "",
        "d.md": "",
        "e.md": "---\nmetadata:\n  type: feedback\n---",
        "f.md": '---\ntype: ["[[Books]]"]\n---',
        "Templates/g.md": "---\ntype: project\n---",
    }
    assert groups(ReadVault(tmp_path, files)) == {
        "Projects/a.md": ("project", "project"),
        "Projects/b.md": ("idea", "idea"),
        "Recipes/soups/c.md": ("root", "Recipes"),
        "d.md": ("root", "root"),
        "e.md": ("feedback", "feedback"),
        "f.md": ("Books", "Books"),
        "Templates/g.md": ("template", "template"),
    }


def test_a_folder_that_holds_nearly_everything_is_split_by_its_subfolders(tmp_path):
    files = ["README.md", "docs/en/a.md", "docs/en/api/b.md", "docs/en/api/c.md", "docs/en/guide/d.md"]
    found = groups(ReadVault(tmp_path, dict.fromkeys(files, "")))
    assert [found[path][1] for path in files] == ["root", "en", "api", "api", "guide"]


def test_one_edge_joins_a_pair_with_its_strongest_kind_and_every_mention(tmp_path):
    files = {"b.md": "[[a]] [[a#h]] [[b]] [x](c.md)", "a.md": '---\nup: "[[b]]"\n---', "c.md": ""}
    vault = ReadVault(tmp_path, files)
    assert vault.edges == {("a", "b"): ("frontmatter", 3), ("b", "c"): ("body", 1)}
    assert [vault.nodes[id_].degree for id_ in "abc"] == [1, 2, 1]


def test_only_a_wikilink_to_a_missing_note_makes_a_ghost(tmp_path):
    vault = ReadVault(tmp_path, {"a.md": "[[Owl]] [x](gone.md) ![[gone.png]]", "b.md": "[[owl.md|x]]"})
    assert [(node.id, node.degree) for node in vault.nodes.values() if node.type == "unresolved"] == [("Owl", 2)]
    assert vault.unresolved("a.md") == {"Owl", "gone.md", "gone.png"}


def test_a_template_has_links_but_draws_nothing(tmp_path):
    vault = ReadVault(tmp_path, {"templates/t.md": "[[a]] [[ghost]] #python", "a.md": ""})
    assert (vault.links("templates/t.md"), set(vault.nodes), vault.edges) == ({"a.md"}, {"a", "t"}, {})


def test_application_tags_become_nodes_that_give_way_to_notes(tmp_path):
    vault = ReadVault(tmp_path, {"a.md": "#python #git", "b.md": "[[Python]]", "git.md": ""})
    assert {node.id for node in vault.nodes.values() if not node.path} == {"python", "app-git"}
    assert vault.edges == {("a", "python"): ("tag", 1), ("a", "app-git"): ("tag", 1), ("b", "python"): ("body", 1)}


def test_a_skill_is_a_routine_joined_to_the_notes_that_it_names(tmp_path):
    files = {
        ".claude/skills/sort/SKILL.md": "---\nname: triage\n---\nRead `inbox.md`, [[a]], [[missing]] and other.md.",
        "README.md": "See `.claude/skills/sort/SKILL.md`.",
        "inbox.md": "",
        "x/a.md": "",
    }
    vault = ReadVault(tmp_path, files)
    assert (vault.nodes["triage"].type, vault.nodes["triage"].folder) == ("routine", ".claude/skills")
    assert set(vault.edges) == {("README", "triage"), ("a", "triage"), ("inbox", "triage")}


def test_an_edit_revisits_only_the_notes_that_it_affects():
    graph = new_graph()
    graph.apply(edits({f"n{i}.md": f"[[hub]] [[n{i + 1}]]" for i in range(50)} | {"hub.md": ""}))
    assert graph.apply(edits({"hub.md": "[[n1]]"})).relinking.sources == {"hub.md"}
    assert graph.apply(edits({"n50.md": ""})).relinking.sources == {"n49.md", "n50.md"}


rounds = st.lists(st.dictionaries(paths.map(nfc), st.none() | contents | contents, max_size=6), min_size=2, max_size=8)


@settings(max_examples=200)
@given(rounds, st.sampled_from(FLAVOURS))
def test_any_edits_end_as_a_fresh_graph_would_and_their_deltas_lead_there(rounds, flavour):
    graph, files, changes, states = new_graph(flavour), {}, [], [({}, {}, [])]
    for base, edited in enumerate(rounds):
        delta = delta_of(graph.apply(edits(edited, flavour)), base, None)
        changes.append(VaultChange(files=[], revision=base + 1, delta=delta))
        states.append(patched(states[-1], delta.model_dump(mode="json")))
        files = {path: text for path, text in (files | edited).items() if text is not None}
        fresh = new_graph(flavour)
        whole = delta_of(fresh.apply(edits(files, flavour)), 0, None)
        assert states[-1] == patched(states[0], whole.model_dump(mode="json"))
        assert (graph.catalogue.ids, graph.catalogue.targets) == (fresh.catalogue.ids, fresh.catalogue.targets)
        assert graph.leads_to == fresh.leads_to
        assert len(set(graph.catalogue.ids.values())) == len(graph.catalogue.notes)
        assert all(end in states[-1][0] for pair in states[-1][1] for end in pair)
    merged = merge_changes(changes).delta.model_dump(mode="json")
    assert all(patched(state, merged) == states[-1] for state in states)


@pytest.mark.parametrize("bases", [(0, 2), (0, None), (None, 1)])
def test_changes_with_a_gap_merge_into_a_refetch(bases):
    empty = new_graph().apply({})
    changes = [
        VaultChange(files=[f"{i}.md"], revision=i + 1, delta=None if base is None else delta_of(empty, base, None))
        for i, base in enumerate(bases)
    ]
    assert merge_changes(changes) == VaultChange(files=["0.md", "1.md"], revision=2, delta=None)
