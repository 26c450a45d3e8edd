import pytest

ID = "60ab7486-8119-4c9a-888c-1e6213fd28e0"
PAGES = {"pages/Other.md": f"- first **line**\n  id:: {ID}\n  collapsed:: true\n\t- child\n- next"}


@pytest.mark.parametrize(
    ("markdown", "html"),
    [
        ("- a\n\t\t\t- b", "<ul><li>a<ul><li>b</li></ul></li></ul>"),
        (f"- a\n  id:: {ID}\n  card-repeats:: 4", f'<ul><li data-anchor="^{ID}">a</li></ul>'),
        ("- ^^a^^", "<ul><li><mark>a</mark></li></ul>"),
        ("- a\n  :LOGBOOK:\n  CLOCK: x\n  :END:", "<ul><li>a</li></ul>"),
        ("- #+BEGIN_QUOTE\n  a\n  #+END_QUOTE", "<ul><li><blockquote><p>a</p></blockquote></li></ul>"),
        ("- #+BEGIN_EXAMPLE\n  *a*\n  #+END_EXAMPLE", '<ul><li><pre class="code"><code>*a*</code></pre></li></ul>'),
        ("- #+BEGIN_NOTE\n  open", "<ul><li>#+BEGIN_NOTE<br>open</li></ul>"),
        (f"- (({ID}))", '<ul><li><span class="missing">referenced block</span></li></ul>'),
    ],
)
def test_an_outline_shows_its_content_and_not_its_bookkeeping(render, markdown, html):
    assert render(markdown, logseq=True) == html


def test_an_admonition_is_a_callout(render):
    assert 'data-callout="tip"' in render("- x\n\t- #+BEGIN_TIP\n\t  a\n\t  #+END_TIP", logseq=True)


def test_every_workflow_keyword_is_a_task(render):
    html = render("- LATER a\n- NOW b\n- CANCELLED c", logseq=True)
    assert [item[0] for item in html.split('data-task="')[1:]] == [" ", "/", "-"]


def test_a_block_reference_reads_as_its_block(render):
    link = f'<a class="wikilink" href="#/brain/pages/Other.md?at=%5E{ID}">first line</a>'
    assert link in render(f"- see (({ID}))", PAGES, logseq=True)
    assert "first" not in render(f"- see (({ID}))", PAGES, logseq=True, withheld=list(PAGES))


def test_a_reference_to_a_block_or_a_page_may_have_a_label(render):
    html = render(f"- [one]((({ID}))) [two]([[Other]])", PAGES, logseq=True)
    assert f'href="#/brain/pages/Other.md?at=%5E{ID}">one</a>' in html
    assert 'href="#/brain/pages/Other.md">two</a>' in html


def test_the_embed_macro_shows_a_block_or_a_page(render):
    block = render(f"- {{{{embed (({ID}))}}}}", PAGES, logseq=True)
    page = render("- {{embed [[other]]}}", PAGES, logseq=True)
    assert "child" in block
    assert "next" not in block
    assert "next" in page
    assert "{{" not in block + page


def test_an_image_takes_its_width_from_the_map_after_it(render):
    html = render("- ![a](i.png){:height 53, :width 42}", {"i.png": ""}, logseq=True)
    assert html == '<ul><li><img src="/api/attachment/i.png" alt="a" width="42" loading="lazy"></li></ul>'
