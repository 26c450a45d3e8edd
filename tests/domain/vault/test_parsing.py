import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from armillary.domain.vault.decoding import Decoded, decode
from armillary.domain.vault.extraction import MAX_LINKS
from armillary.domain.vault.flavour import Flavour
from armillary.domain.vault.parsing import parse_note

PLAIN, LOGSEQ = Flavour(), Flavour(logseq=True)


def parse(text, flavour=PLAIN, path="folder/n.md"):
    return parse_note(path, Decoded(text), flavour)


def targets(text, flavour=PLAIN):
    return [link.target.text for link in parse(text, flavour).facts.links]


LINKS = {
    "the label is cut before the heading": ("[[a|b#c]] [[d#e|f]] [[g|]]", ["a", "d", "g"]),
    "a link to a heading here is no link": ("[[#H]] [x](#h) [[]] [[ ]]", []),
    "one line only": ("[[a\nb]] [[c|d\ne]]", []),
    "a single bracket may be inside": ("[[a]b]]", ["a]b"]),
    "only the inner of nested links counts": ("[[a [[b]] c]]", ["b"]),
    "padding is trimmed": ("[[ a |x]] [[ b #h]]", ["a", "b"]),
    "escaped brackets are text": (r"\[[a]] \[\[b\]\]", []),
    "dollars in names do not merge links": ("[[a$b]] and [[c$d]]", ["a$b", "c$d"]),
    "nor do backticks": ("[[a`b]] and [[c`d]]", ["a`b", "c`d"]),
    "brackets in two code spans are no link": ("`[[` and `]]`", []),
    "an unescaped pipe splits the cell": ("|a|b|\n|-|-|\n|[[x|y]]|[[z]]|", ["z"]),
    "a raw space breaks a markdown link": ("[x](a b.md)", []),
    "a scheme means outside": ("[x](obsidian://open) [y](//example.com/a.md) <a@example.com>", []),
    "indented code holds none": ("text\n\n    [[a]]\n\n~~~\n[[b]]\n~~~", []),
    "lists and callouts are text": ("- a\n\t- [[a]]\n\n> [!note] [[b]]\n> [[c]]", ["a", "b", "c"]),
    "footnotes are text": ("x[^1]\n\n[^1]: [[a]]", ["a"]),
    "a long HTML comment hides links": ("<!--\n[[a]]\n\n[[b]]\n-->\n\n[[c]]", ["c"]),
    "a long Obsidian comment does not": ("%%\n[[a]]\n\n[[b]]\n%%", ["a", "b"]),
    "prices are not maths": ("$4 for [[a]] or $9", ["a"]),
    "maths may hold blank lines": ("$$\n[[1]]\n\n- [[2]]\n$$\n\n[[a]]", ["a"]),
    "maths that opens mid-line loses no later link": ("so $$\nx\n$$\n\n[[a]]\n\n$$\ny\n$$\n[[b]]", ["a", "b"]),
    "unclosed maths loses none": ("$$\nx\n\n[[a]]", ["a"]),
    "a markdown link in a property counts": ('---\nup: "[x](a%20b.md)"\n---', ["a b.md"]),
    "so does a nested one with a label": ('---\nup:\n  to: ["[[a#h|x]]"]\n---', ["a"]),
    "an unquoted one is a list": ("---\nup: [[a]]\n---", []),
    "one within a longer text does not": ('---\nup: "see [[a]] too"\n---', []),
}


@pytest.mark.parametrize(("text", "expected"), LINKS.values(), ids=LINKS)
def test_only_real_links_are_found(text, expected):
    assert targets(text) == expected


TAGS = {
    "any script, and emoji": ("#日本語 #Ünï #हिंदी #🌱 #a-b_c/d", ["日本語", "ünï", "हिंदी", "🌱", "a-b_c/d"]),
    "punctuation ends one": ("#a. #b，c #d—e #f's", ["a", "b", "d", "f"]),
    "case is ignored": ("#Tag #TAG", ["tag"]),
    "a space or a line start comes first": (r"a#b (#c) \#d &#35;e `x`#f", []),
    "digits alone are none": ("#12 #1a", ["1a"]),
    "headings, quotes and lists hold them": ("# H #a\n> #b\n- #c", ["a", "b", "c"]),
    "comments differ": ("x <!-- #a --> %% #b %%", ["b"]),
    "links hold none": ("[[a #b]] [[c|d #e]] [f](#g)", []),
    "underscores are not emphasis": ("#a/_b_", ["a/_b_"]),
    "the key may be in any case": ("---\nTags: '#One'\n---", ["one"]),
    "empty entries are skipped": ("---\ntags:\n  -\n  - ''\n  - a\n---", ["a"]),
    "one string is cut at commas and spaces": ("---\ntags: a,b c\n---", ["a", "b", "c"]),
    "the old singular key works": ("---\ntag: a\n---", ["a"]),
}


@pytest.mark.parametrize(("text", "expected"), TAGS.values(), ids=TAGS)
def test_only_real_tags_are_found(text, expected):
    assert list(parse(text).facts.tags) == expected


def test_deep_logseq_blocks_are_not_code_but_their_fences_are():
    text = "## Head\n\t- [[a]]\n\t\t\t\t- [[b]]\n\t\t\t\t  ```\n\t\t\t\t  - [[no]]\n\t\t\t\t  ```\n\t- ```\n\t- [[c]]"
    assert targets(text, LOGSEQ) == ["a", "b", "c"]


def test_logseq_properties_give_a_type_tags_and_links():
    note = parse("type:: [[Tool]], [[Toy]]\ntags:: a, [[b c]]\npublic:: true\n\n- #[[d e]]", LOGSEQ)
    assert (note.facts.type, note.facts.tags, note.properties["public"]) == ("Tool", ("a", "b c", "d e"), True)
    assert {link.target.text for link in note.facts.links if link.kind == "frontmatter"} == {"Tool", "Toy", "a", "b c"}


def test_yaml_tags_link_to_no_page_even_in_logseq():
    assert targets("---\ntags: [a]\n---", LOGSEQ) == []


def test_an_excerpt_is_the_plain_text_around_a_link():
    note = parse("Before.\n\n" + "word " * 40 + "**see** [[a|this]] `now`" + " word" * 40 + "\n\nAfter [[a]].")
    (first, second), (link,) = note.excerpts[0], note.facts.links
    assert first.startswith("…word ")
    assert "word see this now word" in first
    assert first.endswith(" word…")
    assert (second, link.times) == ("After a.", 2)


@pytest.mark.parametrize(
    ("text", "flavour", "title"),
    [
        ("---\ntitle: Given\n---\n# Head", PLAIN, "Given"),
        ("# The *head*", PLAIN, "The head"),
        ("text\n\n# Late", PLAIN, "n"),
        ("# {{title}}", PLAIN, "n"),
        ("# Head %%aside%%", PLAIN, "Head"),
        ("# %%all of it%%", PLAIN, "n"),
        ("# The `%%` mark", PLAIN, "The %% mark"),
        ("# Head", Flavour(obsidian=True), "n"),
    ],
)
def test_the_title_is_the_one_its_owner_sees(text, flavour, title):
    assert parse(text, flavour).facts.title == title


def test_project_folders_may_be_one_or_a_list():
    note = parse("---\ndir: [~/a, /srv/a]\nrepo: example.com/a\n---")
    assert (note.facts.dir, note.dirs, note.repos) == ("~/a", ["~/a", "/srv/a"], ["example.com/a"])


def test_links_past_the_limit_are_left_out_with_a_warning():
    facts = parse(" ".join(f"[[n{i}]]" for i in range(MAX_LINKS + 5))).facts
    assert len(facts.links) == MAX_LINKS
    assert "first 10,000" in facts.warnings[0]


@pytest.mark.parametrize("unit", ["[[", "[[a$", "`a ``", "$$\n", "> ", "[a](", "#a_", "a.", "|a"])
def test_repeated_punctuation_does_not_cost_the_links_before_it(unit):
    assert targets("[[kept]]\n\n" + unit * 20_000, LOGSEQ)[0] == "kept"


def test_tables_that_would_be_padded_to_millions_of_cells_are_read_as_text():
    table = "|a" * 500 + "\n" + "|-" * 500 + "\n" + "x\n" * 500 + "\n"
    assert targets(table * 200 + "|a|b|\n|-|-|\n|[[x|y]]|") == ["x"]


SYNTAX = [
    "---\n",
    "[[",
    "]]",
    "[a](",
    "%00",
    "&#0;",
    ")",
    '"\\0"',
    '"\\ud800"',
    ".nan",
    "a: ",
    "\n",
    "#",
    "|",
    "tags:: ",
]


@given(st.lists(st.sampled_from(SYNTAX).map(str.encode) | st.binary(max_size=4)), st.sampled_from([PLAIN, LOGSEQ]))
def test_any_bytes_give_only_what_postgres_accepts(pieces, flavour):
    note = parse_note("n.md", decode(b"---\n" + b"".join(pieces) + b"\n---\n" + b"".join(pieces)), flavour)
    stored = json.dumps([note.facts, note.properties, note.excerpts], allow_nan=False, ensure_ascii=False).encode()
    assert b"\\u0000" not in stored.replace(b"\\\\", b"")


def test_text_after_a_code_block_in_a_tight_list_is_not_code():
    note = parse("- a\n  ```\n  #no\n  ```\n  after #yes [[b]]\n- c")
    assert note.facts.tags == ("yes",)
    assert note.excerpts == [["after #yes b"]]
