from html.parser import HTMLParser

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from armillary.domain.vault.render.sanitise import sanitise

HOSTILE = [
    "<script>alert(1)</script>",
    "x <script>alert(1)</script>",
    "<img src=x onerror=alert(1)>",
    "[x](javascript:alert(1))",
    '<a href=" jav&#x09;ascript:alert(1)">x</a>',
    "[x](data:text/html,x) ![x](data:image/svg+xml,x)",
    '<img src="/api/reindex"> ![x](/api/graph) [x](/api/graph) [x](http:/api/graph)',
    '<img src="/api/attachment/../graph"><video poster="/api/graph" src="https://e.com/v.mp4">',
    '<img srcset="https://e.com/i.png"><iframe src="https://e.com"></iframe>',
    '<form action="/api/reindex" method="post"><input type="submit"><button>x</button></form>',
    '<div class="borrowed" id="root" style="position:fixed" data-anchor="borrowed">x</div>',
    '<div title="a>" class="borrowed">x</div>',
    '<div\n\nclass="borrowed">',
    "<style>*{color:red}</style><link rel=stylesheet href=x><base href=//e.com><meta http-equiv=refresh>",
    "<svg onload=alert(1)><math><mtext><table><mglyph><style><img src=x onerror=alert(1)>",
    '> [!x" onclick="alert(1)] y',
    '```x"onclick="alert(1)\n```',
    '- ["] x',
    r"$\text{<img src=x onerror=alert(1)>} \href{javascript:alert(1)}{x}$",
]
FORBIDDEN = {"script", "style", "iframe", "form", "button", "link", "base", "meta", "svg"}


class Faults(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.found = []
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        self.found += [tag] if tag in FORBIDDEN else []
        for name, value in attrs:
            if (
                name.startswith("on")
                or name in ("id", "style", "srcset", "poster")
                or value == "borrowed"
                or (name == "src" and value != "/api/attachment/i.png")
                or (name == "href" and not value.startswith(("#/brain", "https://", "/api/attachment/i.png")))
            ):
                self.found.append((name, value))


@pytest.mark.parametrize("markdown", HOSTILE)
def test_a_note_cannot_run_script_fetch_or_dress_as_the_dashboard(render, markdown):
    assert Faults(render(markdown)).found == []


def test_the_last_step_holds_by_itself():
    html = '<img src="/api/graph" onerror="x"><a href="/api/attachment/%2e%2E/graph" style="x">x</a><script>x</script>'
    assert sanitise(html) == "<img><a>x</a>"


def test_harmless_html_is_kept_across_blocks(render):
    html = render("<details open><summary>More</summary>\n\n**a** <kbd>K</kbd>\n\n</details>\n\nafter")
    assert html.replace("\n", "") == (
        '<details open=""><summary>More</summary><p><strong>a</strong> <kbd>K</kbd></p></details><p>after</p>'
    )


@pytest.mark.parametrize("stray", ["</div></div>", "<div><details>"])
def test_stray_tags_neither_leave_an_embed_nor_swallow_what_follows(render, stray):
    html = render("![[In]]\n\nafter", {"In.md": f"{stray}\n\ninside"})
    assert html.endswith("</div></div><p>after</p>")
    assert html.index("inside") < html.index("</div>")


@pytest.mark.parametrize(
    "markdown",
    [
        "> " * 3000 + "end",
        "- " * 3000 + "end",
        "<div>" * 3000 + "end",
        "*a ==b " * 2000 + "end" + " c== d*" * 2000,
        "^[" * 3000 + "end" + "]" * 3000,
        *("> " * depth + "|a|\n" + "> " * depth + "|-|\n" + "> " * depth + "|end|" for depth in range(85, 92)),
        "> " * 55 + "![[#^a]] ^a\n\n" + "> " * 200 + "end",
    ],
    ids=lambda markdown: f"{markdown[:5]}{len(markdown)}",
)
def test_deep_nesting_loses_no_text(render, markdown):
    assert "end" in render(markdown)


SYNTAX = "[[ ]] ![[ Note i.png | # ^a ^[ ] [ ( ) == %% $ $$ ` ``` * _ \\ [^1] [^1]: é &amp; :: <b> </b> <a> </a>"
PIECES = [
    *HOSTILE,
    *SYNTAX.split(),
    *("\n", "\n\n", " ", "\t", "> ", "- ", "[!x]", "[ ] ", "# ", "|a|\n|-|\n", "#+BEGIN_TIP\n", "#+END_TIP\n"),
]


@settings(max_examples=400)
@given(pieces=st.lists(st.sampled_from(PIECES), max_size=25), logseq=st.booleans())
def test_any_mixture_of_syntax_renders_safely(render, pieces, logseq):
    assert Faults(render("".join(pieces), {"i.png": ""}, logseq=logseq)).found == []
