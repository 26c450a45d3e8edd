"""A reply as HTML. It is plain markdown: a vault's comments, tags and embeds would eat parts of it."""

from collections.abc import Sequence
from html import escape

from markdown_it import MarkdownIt
from markdown_it.token import Token

from armillary.domain.vault.render.highlight import Highlighter
from armillary.domain.vault.render.sanitise import sanitise


def _link(_renderer: object, tokens: Sequence[Token], index: int, *_: object) -> str:
    """A path on the agent's host leads nowhere here."""
    target = str(tokens[index].attrGet("href"))
    if target.startswith(("http://", "https://")):
        return f'<a href="{escape(target)}" target="_blank" rel="noopener noreferrer">'
    return f'<a title="{escape(target)}">'


def _code(_renderer: object, tokens: Sequence[Token], index: int, _options: object, env: dict[str, Highlighter]) -> str:
    return env["highlighter"].block(tokens[index].content, "".join(tokens[index].info.lower().split()[:1]))


_MARKDOWN = MarkdownIt("commonmark", {"html": False, "breaks": True})
_MARKDOWN.enable(["table", "strikethrough"]).disable(["image", "reference"])
_MARKDOWN.add_render_rule("link_open", _link)
_MARKDOWN.add_render_rule("fence", _code)
_MARKDOWN.add_render_rule("code_block", _code)
_MARKDOWN.add_render_rule("table_open", lambda *_: '<div class="table-wrap"><table>')
_MARKDOWN.add_render_rule("table_close", lambda *_: "</table></div>")


def reply_html(text: str) -> str:
    return sanitise(_MARKDOWN.render(text, {"highlighter": Highlighter(seconds=0.05)}))
