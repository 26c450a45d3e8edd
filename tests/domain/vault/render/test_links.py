import re
from urllib.parse import unquote

import pytest

from armillary.domain.vault.render.notes import render_properties

FILES = {"a b/Café?.md": "", "x.md": "", "p q.png": "", "s.mp3": "", "v.mp4": "", "d.pdf": ""}
OUT = 'target="_blank" rel="noopener noreferrer"'


@pytest.mark.parametrize(
    ("markdown", "html"),
    [
        ("[[café?]]", '<a class="wikilink" href="#/brain/a%20b/Caf%C3%A9%3F.md">café?</a>'),
        ("[[x#My Part]]", '<a class="wikilink" href="#/brain/x.md?at=my-part">x › My Part</a>'),
        ("[[x#^Id|see]]", '<a class="wikilink" href="#/brain/x.md?at=%5Eid">see</a>'),
        ("[[#Top]]", '<a class="wikilink" href="#/brain/Note.md?at=top">Top</a>'),
        ("[*x*](x.md#my-part)", '<a class="wikilink" href="#/brain/x.md?at=my-part"><em>x</em></a>'),
        ('<a href="x.md" class="tag">x</a>', '<a class="wikilink" href="#/brain/x.md">x</a>'),
        ("[[no/such]]", '<a class="wikilink unresolved" href="#/brain/no%2Fsuch">no/such</a>'),
        ("#Tag/sub_x", '<a class="tag" href="#/brain?q=%23tag%2Fsub_x">#Tag/sub_x</a>'),
        ("[a #b](https://e.com)", f'<a class="external" href="https://e.com" {OUT}>a #b</a>'),
        ("(http://e.com/a_(b)).", f'(<a class="external" href="http://e.com/a_(b)" {OUT}>http://e.com/a_(b)</a>).'),
        ("<a@e.com>", f'<a class="external" href="mailto:a@e.com" {OUT}>a@e.com</a>'),
        ("![[p q.png|240]]", '<img src="/api/attachment/p%20q.png" alt="p q.png" width="240" loading="lazy">'),
        (
            "![A|24x16](p%20q.png)",
            '<img src="/api/attachment/p%20q.png" alt="A" width="24" height="16" loading="lazy">',
        ),
        ('<img src="p q.png" alt="A">', '<img src="/api/attachment/p%20q.png" alt="A" loading="lazy">'),
        ("![[s.mp3]]", '<audio src="/api/attachment/s.mp3" controls="" preload="metadata"></audio>'),
        ("![[v.mp4]]", '<video src="/api/attachment/v.mp4" controls="" preload="metadata"></video>'),
        ("![[d.pdf]]", f'<a class="attachment" href="/api/attachment/d.pdf" {OUT}>d.pdf</a>'),
        (
            "![](https://e.com/i.png)",
            f'<a class="external remote-image" href="https://e.com/i.png" {OUT}>e.com/i.png</a>',
        ),
        ("![[gone.png|240]]", '<span class="missing">gone.png</span>'),
        ("![[gone.pdf]]", '<span class="missing">gone.pdf</span>'),
        ("[[a\nb]]", "[[a\nb]]"),
    ],
)
def test_each_kind_of_link_has_its_own_markup(render, markdown, html):
    assert render(f"so {markdown}", FILES) == f"<p>so {html}</p>"


def test_a_badge_inside_a_link_does_not_nest_links(render):
    html = render("[![build](https://e.com/b.svg)](https://e.com/ci)")
    assert re.findall('href="(.*?)"', html) == ["https://e.com/ci"]
    assert "build" in html


def test_a_bare_address_keeps_its_padding_and_underscores(render):
    url = "https://e.com/a_b_c?x=YQ==&y=Yg=="
    assert re.findall('href="(.*?)"', render(url)) == [url.replace("&", "&amp;")]


def test_links_with_dollars_or_an_escaped_pipe_are_found(render):
    html = render("[[a$]] [[b$]]\n\n|h|\n|-|\n|[[x\\|label]]|", FILES)
    assert re.findall(">([^<]+)</a>", html) == ["a$", "b$", "label"]


@pytest.mark.parametrize(
    ("target", "subpath"),
    [
        ("## What's *new*: `v2`?", "What's new v2?"),
        ("## What's new", "whats-new"),
        ("## 中文 标题", "中文 标题"),
        ("## 🎉", "🎉"),
        ("## See [[Note]]", "See Note"),
        ("## 7.6 Notes", "7 6 Notes"),
        ("## Head ^a", "^a"),
        ("看看。^a", "^a"),
        ("text ^Ab-1", "^ab-1"),
        ("- item ^a\n  - inner", "^a"),
        ("> quoted ^a", "^a"),
        ("> [!note] T\n> body\n\n^a", "^a"),
        ("|h|\n|-|\n|c|\n^a", "^a"),
        ("```\ncode\n```\n^a", "^a"),
        ("## Head\n^a", "^a"),
    ],
)
def test_a_link_to_a_place_matches_its_anchor(render, target, subpath):
    html = render(f"[[#{subpath}|go]]\n\n{target}")
    assert unquote(re.search('at=(.*?)"', html)[1]) in re.findall('data-anchor="(.*?)"', html)
    assert "^" not in re.sub("<[^>]+>", "", html)


def test_a_github_style_link_finds_its_heading(render):
    html = render("[go](#v12-notes)\n## v1.2: Notes")
    assert "?at=v1-2-notes" in html
    assert 'data-anchor="v1-2-notes"' in html


def test_a_chain_of_headings_finds_the_right_twin(render):
    html = render("[[#B#Notes]]\n## A\n### Notes\n## B\n### Notes")
    assert re.findall('data-anchor="(.*?)"', html) == ["a", "notes", "b", "notes--2"]
    assert "?at=notes--2" in html


def test_properties_are_text_apart_from_links_tags_and_addresses(library_of):
    properties = {
        "projects": ["[[x]]", "![[x]]", None],
        "tags": "A, b",
        "repo": "https://e.com/r",
        "text": "<b>*a*</b> and [[x]]",
        "done": True,
        "empty": None,
        "nested": {"a": [1, 2]},
    }
    assert render_properties("Note.md", properties, library_of(FILES)) == {
        "projects": ['<a class="wikilink" href="#/brain/x.md">x</a>'] * 2,
        "tags": ['<a class="tag" href="#/brain?q=%23a">#A</a>', '<a class="tag" href="#/brain?q=%23b">#b</a>'],
        "repo": [f'<a class="external" href="https://e.com/r" {OUT}>https://e.com/r</a>'],
        "text": ["&lt;b&gt;*a*&lt;/b&gt; and [[x]]"],
        "done": ["true"],
        "empty": [],
        "nested": ["a: 1, 2"],
    }
