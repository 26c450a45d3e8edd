import pytest

from tests.support.vault import ReadVault

OBSIDIAN, FOAM, LOGSEQ = ".obsidian/app.json", ".vscode/foam.json", "logseq/config.edn"
BLOCK = "64a1b2c3-0000-4000-8000-00000000abcd"

# What is claimed: the source, its link, the other files, and where the link leads.
RULES = {
    "case is ignored in the extension": ("n.md", "[[plan.MD]]", ["Plan.md"], "Plan.md"),
    "case is ignored in folders": ("n.md", "[[WORK/plan]]", ["work/Plan.md", "Plan.md"], "work/Plan.md"),
    "the exact spelling wins": ("n.md", "[[plan]]", ["Plan.md", "deep/plan.md"], "deep/plan.md"),
    "the exact spelling wins in one folder": ("n.md", "[[Plan]]", ["a/Plan.md", "a/plan.md"], "a/Plan.md"),
    "a decomposed link finds a composed name": ("n.md", "[[Cafe\u0301]]", ["Caf\u00e9.md"], "Caf\u00e9.md"),
    "a non-breaking space is a space": ("n.md", "[[a b]]", ["a\u00a0b.md"], "a\u00a0b.md"),
    "a parent folder earns nothing": ("long/er/n.md", "[[x]]", ["long/x.md", "b/x.md"], "b/x.md"),
    "a subfolder counts as near": ("long/n.md", "[[x]]", ["long/er/x.md", "b/x.md"], "long/er/x.md"),
    "a folder with the same prefix is not near": ("ab/n.md", "[[x]]", ["abc/x.md", "z/x.md"], "z/x.md"),
    "characters count, not depth": ("n.md", "[[x]]", ["a/b/x.md", "longer/x.md"], "a/b/x.md"),
    "equal lengths go by the alphabet": ("n.md", "[[x]]", ["B/x.md", "a/x.md"], "a/x.md"),
    "a path is tried from the root first": ("b/n.md", "[[a/x]]", ["a/x.md", "b/a/x.md"], "a/x.md"),
    "a tail is made of whole folders": ("n.md", "[[ears/x]]", ["pears/x.md"], None),
    "a wrong folder stays unresolved": ("n.md", "[[b/x]]", ["a/x.md"], None),
    "a leading slash allows no tail": ("n.md", "[[/x]]", ["a/x.md"], None),
    "a missing relative path stays unresolved": ("a/n.md", "[[./x]]", ["x.md"], None),
    "a relative markdown link does too": ("a/b/n.md", "[x](../x.md)", ["x.md"], None),
    "no link climbs out of the vault": ("n.md", "[[../x]]", ["x.md"], None),
    "an attachment beats its namesake note": ("n.md", "[[x.png]]", ["x.png.md", "a/x.png"], "a/x.png"),
    "an attachment needs its extension": ("n.md", "[[x]]", ["x.png", "x"], None),
    "a markdown link finds a file with no extension": ("n.md", "[x](LICENSE)", ["LICENSE"], "LICENSE"),
    "a canvas is a target": ("n.md", "[[Map.canvas]]", ["a/Map.canvas"], "a/Map.canvas"),
    "a base is a target": ("n.md", "![[Books.base#All]]", ["Books.base"], "Books.base"),
    "a markdown link searches the vault": ("a/n.md", "[x](x#top)", ["b/x.md"], "b/x.md"),
    "an encoded hash is part of the name": ("n.md", "[x](C%23.md)", ["C#.md"], "C#.md"),
    "a reference link counts": ("n.md", "[x][r]\n\n[r]: b/x.md", ["b/x.md"], "b/x.md"),
    "a folder means its index": ("n.md", "[[x]]", ["a/x/index.md", "a/x/README.md"], "a/x/index.md"),
    "or else its readme": ("n.md", "[[x]]", ["x/README.md"], "x/README.md"),
    "a note beats a folder": ("n.md", "[[x]]", ["x/index.md", "far/away/x.md"], "far/away/x.md"),
    "Obsidian has no folder links": ("n.md", "[[x]]", ["x/index.md", OBSIDIAN], None),
    "a markdown link to a folder opens its readme": ("n.md", "[x](x/)", ["x/README.md"], "x/README.md"),
    "Foam breaks ties by the alphabet": ("n.md", "[[x]]", ["aaa/x.md", "z/x.md", FOAM], "aaa/x.md"),
    "a Foam definition picks the twin": ("n.md", '[[x]]\n\n[x]: bb/x "X"', ["a/x.md", "bb/x.md"], "bb/x.md"),
    "a stale definition is passed over": ("n.md", '[[x]]\n\n[x]: old/x "X"', ["a/x.md"], "a/x.md"),
    "old Logseq names encode the slash": ("n.md", "[[a/b]]", ["pages/a%2Fb.md", LOGSEQ], "pages/a%2Fb.md"),
    "or use a dot": ("n.md", "[[a/b]]", ["pages/a.b.md", LOGSEQ], "pages/a.b.md"),
    "Logseq names need the marker": ("n.md", "[[a/b]]", ["pages/a___b.md"], None),
    "an org page is no ghost": ("n.md", "[[faq]]", ["pages/FAQ.org", LOGSEQ], "pages/FAQ.org"),
    "a journal has a date": ("n.md", "[[Apr 2nd, 2031]]", ["journals/2031_04_02.md", LOGSEQ], "journals/2031_04_02.md"),
    "a Logseq tag links to its page": ("n.md", "- #owl", ["pages/Owl.md", LOGSEQ], "pages/Owl.md"),
    "so does a tags property": ("n.md", "tags:: big owl", ["pages/Big owl.md", LOGSEQ], "pages/Big owl.md"),
    "a skill answers to its name": ("n.md", "[[go]]", [".claude/skills/go/SKILL.md"], ".claude/skills/go/SKILL.md"),
}


@pytest.mark.parametrize(("source", "link", "others", "target"), RULES.values(), ids=RULES)
def test_a_link_leads_where_the_rules_say(source, link, others, target, tmp_path):
    vault = ReadVault(tmp_path, {source: link} | dict.fromkeys(others, "{}"))
    assert vault.targets(source) == [target]


def test_titles_headings_aliases_and_names_resolve_nothing_in_an_ordinary_vault(tmp_path):
    other = "---\ntitle: T\naliases: [A]\nname: M\n---\n# H"
    vault = ReadVault(tmp_path, {"n.md": "[[T]] [[A]] [[M]] [[H]]", "other.md": other})
    assert vault.unresolved("n.md") == {"T", "A", "M", "H"}
    assert vault.notes["other.md"].aliases == ["A"]


def test_a_logseq_page_answers_to_its_title_aliases_and_blocks(tmp_path):
    files = {
        LOGSEQ: '{:journal/page-title-format "EEEE, dd.MM.yyyy"}',
        "pages/n.md": f"- [[real name]] [[Second, really]] [[third]] (({BLOCK})) [[Wednesday, 09.04.2031]]",
        "pages/p.md": "title:: Real Name\nalias:: [[Second, really]], third\n\n- text",
        "pages/real name.md": "title:: Something else",
        "pages/q.md": f"- quoted\n  id:: {BLOCK}",
        "journals/2031_04_09.md": "-",
    }
    assert ReadVault(tmp_path, files).targets("pages/n.md") == [
        *["pages/p.md"] * 3,
        "pages/q.md",
        "journals/2031_04_09.md",
    ]


def test_a_dot_is_no_namespace_in_the_newer_logseq_format(tmp_path):
    files = {LOGSEQ: "{:file/name-format :triple-lowbar}", "n.md": "[[a/b]]", "pages/a.b.md": ""}
    assert ReadVault(tmp_path, files).unresolved("n.md") == {"a/b"}


def test_memories_resolve_within_their_own_folder_first(tmp_path):
    files = {"build.md": "", "outside.md": "[[only-one]]", "one/memory/d.md": "---\nname: only-one\n---"}
    for project in ("one", "second"):
        files |= {
            f"{project}/memory/MEMORY.md": "",
            f"{project}/memory/a.md": "[[tests]] [[build]] [[only-one]]",
            f"{project}/memory/b.md": "---\nname: tests\n---",
            f"{project}/memory/build.md": "",
        }
    vault = ReadVault(tmp_path, files)
    assert vault.targets("second/memory/a.md") == ["second/memory/b.md", "second/memory/build.md", "one/memory/d.md"]
    assert vault.targets("outside.md") == ["one/memory/d.md"]


def test_a_conflict_copy_never_takes_the_name_of_its_original(tmp_path):
    memory = "---\nname: tests\n---"
    vault = ReadVault(tmp_path, {"MEMORY.md": "[[tests]]", "a.sync-conflict-1.md": memory, "z" * 30 + ".md": memory})
    assert vault.targets("MEMORY.md") == ["z" * 30 + ".md"]


def test_a_memory_with_bad_yaml_still_answers_to_its_name(tmp_path):
    memory = "---\nname: 'tests'\ndescription: Order: lint first\nmetadata:\n  type: feedback\n---"
    vault = ReadVault(tmp_path, {"MEMORY.md": "[[tests]]", "a.md": memory})
    assert vault.targets("MEMORY.md") == ["a.md"]
    assert (vault.nodes["a"].type, vault.nodes["a"].description) == ("feedback", "Order: lint first")
    assert [warning.partition(":")[0] for warning in vault.warnings] == ["a.md"]
