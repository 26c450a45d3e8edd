"""Turns text into terms. Notes and queries go through the same rules, and no character is syntax."""

import re
import threading
import unicodedata
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from itertools import chain, pairwise
from typing import NamedTuple

import Stemmer  # type: ignore[import-not-found]

from armillary.domain.search.irregular import BASE_FORMS
from armillary.domain.search.stop_words import STOP_WORDS

MAX_TERM = 64

_UNSPACED = (
    "\u0e01-\u0eff\u1000-\u109f\u1100-\u11ff\u1780-\u17d3\u3005-\u3007\u3041-\u309f\u30a1-\u30fa\u30fc-\u30ff"
    "\u3131-\u318e\u3400-\u4dbf\u4e00-\u9fff\uac00-\ud7a3\uf900-\ufaff\uff66-\uff9f\U00020000-\U000323af"
)
"""Chinese, Japanese, Korean, Thai, Lao, Burmese and Khmer, where spaces do not mark the words."""
# `\w` leaves out combining marks, which are the vowels of many scripts.
_MARKS = "".join(c for c in map(chr, range(0x300, 0xE00)) if unicodedata.category(c)[0] == "M")
_LETTERS = rf"[^\W_{_UNSPACED}]++(?:[{_MARKS}]++[^\W_{_UNSPACED}]*+)*+"
_WORD = re.compile(
    rf"{_LETTERS}(?:(?:[-'’]|_++|(?<=\d)[.,](?=\d)){_LETTERS})*+(?:(?<=[A-Za-z])(?:\+\+|#)(?!\w))?"
    rf"|[{_UNSPACED}]++|[\u2600-\u27bf\u2b50\U0001f300-\U0001faff]"
)
_IS_UNSPACED = re.compile(f"[{_UNSPACED}]").match
_ACCENTS = re.compile("[\u0300-\u036f\u0591-\u05c7\u064b-\u065f]")
_PLAIN = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe", "ð": "d", "þ": "th"})
_CLITIC = re.compile(r"['’](?:s|d|ll|re|ve)$|^(?:[cdjlnst]|qu|dell|all)['’](?=\w\w)", re.IGNORECASE)
_JOINERS = re.compile(r"[-_'’\s]")
_THOUSANDS = re.compile(r"(?<=\d),(?=\d{3}(?!\d))")
_ORDINAL = re.compile(r"^(\d{1,3})(?:st|nd|rd|th)$")
_SEPARATORS = re.compile(r"[-_.,+#]+")
_DIGITS = re.compile(r"\d+|\D+")

_local = threading.local()


class Word(NamedTuple):
    whole: str
    """Folded and joined, so that `getUser`, `get_user` and `get-user` are one."""
    parts: tuple[str, ...]
    """Folded. Empty unless it is a compound."""


def words(text: str) -> Iterator[re.Match[str]]:
    return _WORD.finditer(text)


def is_unspaced(word: str) -> bool:
    return _IS_UNSPACED(word) is not None


def fold(text: str) -> str:
    """Blind to case, accents and width."""
    if text.isascii():
        return text.lower()
    bare = _ACCENTS.sub("", unicodedata.normalize("NFKD", unicodedata.normalize("NFKC", text).casefold()))
    return unicodedata.normalize("NFC", bare).translate(_PLAIN)


def stem(folded: str) -> str:
    # A stemmer keeps state, and must not be shared between threads.
    if not hasattr(_local, "stemmer"):
        _local.stemmer = Stemmer.Stemmer("english", 0)
    return str(_local.stemmer.stemWord(BASE_FORMS.get(folded, folded[:MAX_TERM])))


def split_word(word: str) -> Word:
    if word.isascii() and (word.isdigit() or (word.isalpha() and word[1:].islower())):
        return Word(word.lower(), ())
    word = _THOUSANDS.sub("", _CLITIC.sub("", _ORDINAL.sub(r"\1", word)))
    pieces = (fold(hump) for piece in _SEPARATORS.split(word) for hump in _humps(piece))
    parts = tuple(filter(None, (_JOINERS.sub("", piece) for piece in pieces)))
    whole = _JOINERS.sub("", fold(word))
    return Word(whole, () if parts == (whole,) else parts)


def _humps(piece: str) -> list[str]:
    """`parseHTTPReply` is `parse`, `HTTP` and `Reply`. The plural of `URLs` opens no hump."""
    if piece[1:].islower() or piece.isupper() or len(piece) > MAX_TERM:
        return [piece]
    starts = [
        at
        for at in range(1, len(piece))
        if piece[at].isupper()
        and (not piece[at - 1].isupper() or (piece[at + 1 : at + 2].islower() and piece[at + 1 :] != "s"))
    ]
    return [piece[start:end] for start, end in pairwise([0, *starts, len(piece)])]


def characters(run: str) -> str:
    """A run of an unspaced script, in the form that is indexed."""
    return unicodedata.normalize("NFKC", run).replace(" ", "")


def pairs(run: str) -> list[str]:
    return [first + second for first, second in pairwise(run)]


def word_terms(word: str, *, stop_words: bool = False) -> tuple[str, ...]:
    """Every term under which one match of `words` is indexed."""
    if is_unspaced(word):
        return (*(run := characters(word)), *pairs(run))
    whole, parts = split_word(word)
    if not parts and whole.isalpha():
        return (stem(whole),) if stop_words or whole not in STOP_WORDS else ()
    # `8080ms` and `sha256` have parts worth finding. A hash has too many, and none means anything.
    runs = (found for part in parts or [whole] if 1 < len(found := _DIGITS.findall(part)) <= 3)
    forms = dict.fromkeys((whole, *parts, *chain.from_iterable(runs)))
    return tuple(stem(form) for form in forms if form and (stop_words or form not in STOP_WORDS))


@lru_cache(maxsize=30_000)
def token_terms(token: str) -> tuple[str, ...]:
    """Of a short text with no spaces."""
    return _uncached_terms(token)


def _uncached_terms(token: str) -> tuple[str, ...]:
    return tuple(chain.from_iterable(map(word_terms, _WORD.findall(token))))


def terms_in_order(text: str) -> Iterator[str]:
    # No word holds a space, and looking up what stands between spaces is far quicker than the pattern.
    return chain.from_iterable(token_terms(t) if len(t) < 20 else _uncached_terms(t) for t in text.split())


def count_terms(text: str) -> Counter[str]:
    return Counter(terms_in_order(text))


def name_terms(name: str) -> list[str]:
    """The terms of a title or the like, stop words included."""
    return [term for word in _WORD.findall(name) for term in word_terms(word, stop_words=True)]


def name_key(name: str) -> str:
    """Equal for two spellings of one whole name. Empty for a text too long to be one."""
    key = "".join(characters(word) if is_unspaced(word) else split_word(word).whole for word in _WORD.findall(name))
    return key if len(key) <= 2 * MAX_TERM else ""
