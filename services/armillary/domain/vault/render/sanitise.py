"""The last step for all HTML, and the one that safety rests on: nothing but the reader's markup passes."""

from urllib.parse import unquote

import nh3

from armillary.domain.vault.render.urls import APP_SCHEMES, ATTACHMENT_PREFIX, NOTE_PREFIX, is_safe_external


def _names(text: str) -> frozenset[str]:
    return frozenset(text.split())


AUTHOR_TAGS = _names(
    "abbr b bdi blockquote br caption cite code dd del details dfn div dl dt em figcaption figure "
    "h1 h2 h3 h4 h5 h6 hr i ins kbd li mark ol p pre q rp rt ruby s samp small span strong sub summary sup "
    "table tbody td tfoot th thead time tr u ul var wbr"
)
"""Tags that a note may write itself, with `AUTHOR_ATTRIBUTES`. Its links and media are rebuilt instead."""
AUTHOR_ATTRIBUTES = _names("align colspan dir lang open reversed rowspan start title")

_MATH_TAGS = _names(
    "math menclose merror mfrac mi mmultiscripts mn mo mover mpadded mphantom mprescripts mroot mrow ms "
    "mspace msqrt mstyle msub msubsup msup mtable mtd mtext mtr munder munderover"
)
_MATH_ATTRIBUTES = _names(
    "accent accentunder columnalign depth display displaystyle fence form height largeop linethickness "
    "lspace mathvariant maxsize minsize movablelimits notation rspace scriptlevel stretchy symmetric "
    "voffset width"
)
_HTML_ATTRIBUTES = AUTHOR_ATTRIBUTES | {"class", "data-anchor"}
_ATTRIBUTES = {
    **dict.fromkeys(AUTHOR_TAGS, _HTML_ATTRIBUTES),
    **dict.fromkeys(_MATH_TAGS, _MATH_ATTRIBUTES),
    "a": _names("class data-anchor href rel target title"),
    "audio": _names("controls preload src"),
    "details": _HTML_ATTRIBUTES | {"data-callout"},
    "div": _HTML_ATTRIBUTES | {"data-callout"},
    "img": _names("alt height loading src title width"),
    "input": _names("checked disabled type"),
    "li": _HTML_ATTRIBUTES | {"data-task"},
    "pre": _HTML_ATTRIBUTES | {"data-lang"},
    "video": _names("controls height preload src width"),
}


def _checked(tag: str, name: str, value: str) -> str | None:
    if name not in ("href", "src"):
        return value
    if value.startswith(ATTACHMENT_PREFIX):
        return None if {".", ".."} & set(unquote(value).split("/")) else value
    return value if name == "href" and (value.startswith(NOTE_PREFIX) or is_safe_external(value)) else None


_CLEANER = nh3.Cleaner(
    tags=set(_ATTRIBUTES),
    attributes={tag: set(names) for tag, names in _ATTRIBUTES.items()},
    attribute_filter=_checked,
    link_rel=None,
    url_schemes={"http", "https", *APP_SCHEMES},
)


def sanitise(html: str) -> str:
    return _CLEANER.clean(html)
