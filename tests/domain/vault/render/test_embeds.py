import re

from armillary.domain.vault.render.shelf import MAX_EMBEDDED_CHARS, MAX_EMBEDS
from armillary.domain.vault.render.writer import MAX_EMBED_DEPTH

OTHER = {"Other.md": "---\nk: v\n---\n# Other\nintro ^i\n## A\none\n### Deep\ntwo\n## B\n- x ^x\n  - y\n- z"}


def words(html):
    return re.sub("<[^>]+>", " ", html).split()


def test_an_embed_stands_between_paragraphs(render):
    assert render("before\n![[Other#^i]]\nafter", OTHER) == (
        '<p>before</p><div class="embed">'
        '<a class="wikilink embed-title" href="#/brain/Other.md?at=%5Ei">Other</a>'
        '<div class="embed-body"><p>intro</p></div></div><p>after</p>'
    )


def test_a_whole_note_comes_without_its_properties_title_or_anchors(render):
    html = render("![[Other]]", OTHER)
    assert " ".join(words(html)) == "Other intro A one Deep two B x y z"
    assert "data-anchor" not in html


def test_a_section_ends_at_the_next_heading_of_its_rank(render):
    assert " ".join(words(render("![[Other#a]]", OTHER))) == "Other › A one Deep two"


def test_a_list_item_brings_its_children(render):
    assert "<ul><li>x<ul><li>y</li></ul></li></ul>" in render("![[Other#^x]]", OTHER)


def test_links_in_an_embed_start_from_the_embedded_note(render):
    files = {"a/In.md": "[[Twin]] [[#Top]]", "a/Twin.md": "", "b/Twin.md": "", "Note.md": "![[In]]"}
    assert re.findall('href="#/brain/(.*?)"', render("", files)) == ["a/In.md", "a/Twin.md", "a/In.md?at=top"]


def test_an_embed_of_a_part_that_does_not_exist_is_a_link(render):
    assert render("![[Other#Nope]]", OTHER).startswith('<p><a class="wikilink" href="#/brain/Other.md?at=nope"')


def test_nothing_of_a_withheld_note_is_shown_at_any_depth(render):
    files = {"Open.md": "![[Shut]] ![[Shut#H]] ![[Shut#^b]]", "Shut.md": "## H\nsecret ^b"}
    assert "secret" in render("![[Open]]", files)
    assert "secret" not in render("![[Open]] ![[Shut]]", files, withheld=["Shut.md"])


def test_a_cycle_ends_in_a_link(render):
    assert words(render("me ![[A]]", {"A.md": "you ![[Note]] ![[A]]"})) == ["me", "A", "you", "Note", "A"]
    assert render("## S\nonce ![[#S]]").count("once") == 2


def test_depth_is_limited(render):
    files = {f"n{i}.md": f"![[n{i + 1}]]" for i in range(10)}
    assert render("![[n0]]", files).count("embed-body") == MAX_EMBED_DEPTH


def test_embeds_that_multiply_are_limited_in_number_and_size(render):
    files = {f"n{i}.md": f"![[n{i + 1}]] " * 50 for i in range(4)}
    assert render("![[n0]]", files).count("embed-body") <= MAX_EMBEDS
    assert len(render("![[Big]] " * 100, {"Big.md": "word " * 40_000})) < 1.5 * MAX_EMBEDDED_CHARS
