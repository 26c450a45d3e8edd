"""A fact's text: its one spelling, and the hashes that tell whether it has changed."""

import hashlib
import re
import unicodedata

SEAL_PART = 10
# Controls, and the marks that reorder or hide text, by which a line could look like what it is not.
_UNSEEN = re.compile("[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\u202a-\u202e\u2066-\u2069\ufeff\U000e0000-\U000e007f]")
_SURROGATE = re.compile("[\ud800-\udfff]")
_IGNORED = re.compile("[\u00ad\u200b-\u200f\u2060]")
# The escapes that a formatter adds, and the space left where it wrapped a script that has none.
_FORMATTING = re.compile(r"\\(?=[*_\[\]<>#~])|(?<=[\u3001-\u9fff\uff01-\uff60]) (?=[\u3001-\u9fff\uff01-\uff60])")
_OPENING, _CLOSING = "\"'`*_(“‘«", "\"'`*_)”’».,;:!。！"


def tidy(text: str) -> str:
    """On one line, so that wrapping a bullet is no edit, and fit for Postgres."""
    if not (text.isascii() and text.isprintable()):
        text = unicodedata.normalize("NFC", _SURROGATE.sub("\ufffd", _UNSEEN.sub("", text)))
    return " ".join(text.split())


def text_hash(text: str) -> str:
    return hashlib.blake2b(text.encode(errors="replace"), digest_size=16).hexdigest()


def gist(text: str) -> str:
    """Blind to case and to the punctuation around words. `-v` and `-V`, or `C` and `C++`, stay apart."""
    plain = text if text.isascii() else _IGNORED.sub("", unicodedata.normalize("NFKC", text)).replace("\u2019", "'")
    words = (word.lstrip(_OPENING).rstrip(_CLOSING) or word for word in plain.split())
    return text_hash(" ".join(w if w[0] == "-" or "/" in w else w.casefold() for w in words))[:SEAL_PART]


def fingerprint(text: str) -> str:
    """Changes with any edit, but not with a formatter's spelling, which must not pass for a person's word."""
    return text_hash(_FORMATTING.sub("", text).replace("*", "_"))[:SEAL_PART]


def seal(text: str) -> str:
    """What a line keeps of its text. The first half reveals any edit; the second knows the old text if it returns."""
    return fingerprint(text) + gist(text)
