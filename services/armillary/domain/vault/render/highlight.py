"""Code blocks, coloured with Pygments' short token classes."""

import time
from functools import cache
from html import escape
from itertools import groupby

from pygments.lexer import Lexer
from pygments.lexers import get_all_lexers, get_lexer_by_name
from pygments.token import STANDARD_TYPES, _TokenType

# The clock is read between tokens, and a lexer's regular expression cannot be interrupted.
# These two limits bound what a single token can cost.
MAX_HIGHLIGHTED_CHARS = 20_000
MAX_HIGHLIGHTED_LINE = 1_000
SECONDS_PER_NOTE = 0.5

_OTHER_NAMES = {"yml": "yaml", "jsonc": "json", "dataviewjs": "javascript", "edn": "clojure", "cljs": "clojure"}


@cache
def _languages() -> frozenset[str]:
    return frozenset(alias for _, aliases, _, _ in get_all_lexers(plugins=False) for alias in aliases)


@cache
def _lexer(language: str) -> Lexer:
    return get_lexer_by_name(language, stripnl=False)


def _css_class(token: _TokenType | None) -> str:
    while token is not None and token not in STANDARD_TYPES:
        token = token.parent
    name = STANDARD_TYPES[token] if token is not None else ""
    return "" if name in ("w", "err") else name


class Highlighter:
    """Colours the code of one note until its time is spent. What remains is shown plain."""

    def __init__(self, seconds: float = SECONDS_PER_NOTE) -> None:
        self._seconds_left = seconds

    def block(self, code: str, language: str) -> str:
        label = f' data-lang="{escape(language)}"' if language else ""
        body = self._coloured(code.removesuffix("\n"), _OTHER_NAMES.get(language, language))
        return f'<pre class="code"{label}><code>{body}</code></pre>'

    def _coloured(self, code: str, language: str) -> str:
        if (
            self._seconds_left <= 0
            or language not in _languages()
            or len(code) > MAX_HIGHLIGHTED_CHARS
            or any(len(line) > MAX_HIGHLIGHTED_LINE for line in code.split("\n"))
        ):
            return escape(code)
        lexer = _lexer(language)
        deadline = time.thread_time() + self._seconds_left
        tokens: list[tuple[str, str]] = []
        for token, text in lexer.get_tokens(code + "\n"):
            tokens.append((_css_class(token), text))
            if time.thread_time() > deadline:
                break
        self._seconds_left = deadline - time.thread_time()

        pieces, done = [], 0
        for name, group in groupby(tokens, key=lambda pair: pair[0]):
            # Cut from the source, so that a lexer that drops or adds text cannot change the code.
            end = done + sum(len(text) for _, text in group)
            text, done = escape(code[done:end]), end
            pieces.append(f'<span class="{name}">{text}</span>' if name and text else text)
        return "".join(pieces) + escape(code[done:])
