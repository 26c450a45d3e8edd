"""Finds the names that a mistaken one may have meant, without comparing it with them all."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import cached_property
from typing import Literal

Likeness = Literal["spelling", "typo", "similar"]

MAX_NAME = 120
SHORT_NAME = 12
"""Up to this length a typo can spoil most of a name's runs, so such names are also filed with each letter left out."""
RARE_RUNS = 9
MAX_VISITS = 1_500
MAX_COMPARED = 10
SIMILAR = 0.85

_SOUNDS = ("aeiouy", "csz", "ck", "mn")
_KEYS = {
    letter: (row, column)
    for row, letters in enumerate(("qwertyuiop", "asdfghjkl", "zxcvbnm"))
    for column, letter in enumerate(letters)
}
_IDEOGRAPHS = "\u3040-\u30ff\u3400-\u9fff"
_CJK = re.compile(f"[{_IDEOGRAPHS}]")
_WORD = re.compile(rf"\d+|[{_IDEOGRAPHS}]+|(?:[^\W\d_{_IDEOGRAPHS}]|[\u0900-\u0dff\u0e31-\u0e4e])+[+#]*")
_ACCENT = re.compile("[\u0300-\u036f'’]")
_NUMBER = re.compile(r"\d+|\b[ivx]{1,4}\b|[一二三四五六七八九十上中下]")
_DECORATION = re.compile(r"^[\d\W_]+(?=[^\d\W_])|\s*[(（][^()（）]*[)）]$|[\s_-]+v?\d[\d._-]*$")


def words_of(name: str) -> tuple[str, ...]:
    """Blind to case, accents, width, punctuation and emoji."""
    if not name.isascii():
        name = unicodedata.normalize("NFC", _ACCENT.sub("", unicodedata.normalize("NFKD", name)))
    return tuple(_WORD.findall(name.replace("'", "").casefold()))


def _key(words: tuple[str, ...]) -> str:
    """Words run together, but `1.12` must not become `11.2`."""
    return "".join(f"{word.lstrip('0')}." if word.isdigit() else word for word in words)


def _numbers(words: tuple[str, ...]) -> str:
    return " ".join(number.lstrip("0") for number in _NUMBER.findall(" ".join(words)))


def _runs(key: str) -> set[str]:
    size, padded = 2 if _CJK.search(key) else 3, f"^{key}$"
    return {padded[at : at + size] for at in range(len(padded) - size + 1)}


def _without_one(key: str) -> set[str]:
    return {key, *(key[:at] + key[at + 1 :] for at in range(len(key)))}


def _differing(one: str, other: str) -> tuple[str, str]:
    """What is left of each without their common start and end."""
    start, shorter = 0, min(len(one), len(other))
    while start < shorter and one[start] == other[start]:
        start += 1
    end = 0
    while end < shorter - start and one[-1 - end] == other[-1 - end]:
        end += 1
    return one[start : len(one) - end], other[start : len(other) - end]


def _slip(one: str, other: str, whole: int) -> Likeness | None:
    """How two words differ, if by one slip of the fingers. `whole` is the length of the name around them."""
    a, b = _differing(one, other)
    longer = max(len(one), len(other))
    swapped = len(a) == 2 and a == b[::-1]
    if not (swapped or max(len(a), len(b)) == 1) or longer < 4:
        return None
    if _CJK.search(one + other):
        # One character is often a whole word, most of all the first: the front end is not the back end.
        return "similar" if swapped or (longer >= 5 and one[0] == other[0]) else None
    if swapped:
        return "typo"
    in_phrase = whole >= longer + 3
    if one[0] != other[0]:
        return "similar" if in_phrase and longer >= 7 else None
    if a and b:
        if _are_confused(a, b):
            return "typo" if longer >= 6 else "similar"
        return "similar" if in_phrase else None
    if longer >= 6 or in_phrase:
        return "typo"
    is_plural_or_doubled = a + b == "s" or (a + b) * 2 in one + " " + other
    return "similar" if is_plural_or_doubled and one[1] == other[1] else None


def _are_confused(a: str, b: str) -> bool:
    """Letters that sound alike, or whose keys touch."""
    if any(a in group and b in group for group in _SOUNDS) or not (a + b).isascii():
        return True
    (row, column), (next_row, next_column) = sorted((_KEYS.get(a, (-9, 0)), _KEYS.get(b, (9, 0))))
    return (next_row - row, next_column - column) in ((0, 1), (1, 0), (1, -1))


def _compare(asked: tuple[str, ...], known: tuple[str, ...]) -> Likeness | None:
    key, other = _key(asked), _key(known)
    if len(asked) == len(known):
        slips = [_slip(a, b, len(key)) for a, b in zip(asked, known, strict=True) if a != b]
        if all(slips) and len(slips) <= 2:
            return "similar" if "similar" in slips else "typo"
        # The same words but for one are two things of a kind, such as the notes on two hosts.
        if (len(key) == len(other) or not _CJK.search(key)) and not _is_garbled(key, other):
            return None
    elif len(key) >= 8 and _slip(key, other, len(key)) == "typo" and min(map(len, asked + known)) > 1:
        return "typo"
    ours, theirs = _runs(key), _runs(other)
    if _is_garbled(key, other) or 2 * len(ours & theirs) >= SIMILAR * (len(ours) + len(theirs)):
        return "similar"
    return None


def _is_garbled(key: str, other: str) -> bool:
    """Two slips inside one long word."""
    a, b = _differing(key, other)
    if min(len(key), len(other)) < 9 or not key.isascii() or key[:2] != other[:2] or max(len(a), len(b)) < 4:
        return False
    return not _without_one(a).isdisjoint(_without_one(b)) or sorted(a) == sorted(b)


class Names:
    def __init__(self, names: Iterable[str]) -> None:
        self._spelled: dict[str, list[str]] = defaultdict(list)
        self._words: dict[str, tuple[str, ...]] = {}
        for name in sorted(set(names)):
            if len(name) <= MAX_NAME * 2 and (words := words_of(name)):
                self._spelled[key := _key(words)].append(name)
                self._words[key] = words

    def alike(self, name: str) -> list[str]:
        """The names that differ from it only in case, accents, spacing or punctuation."""
        return self._spelled.get(_key(words_of(name)), [])

    def near(self, name: str) -> list[tuple[str, Likeness]]:
        """The best kind of match that there is, the closest first."""
        if same := self.alike(name):
            return [(one, "spelling") for one in same]
        words = words_of(name)
        key = _key(words)
        if len(key) > MAX_NAME or not any(c.isalpha() for c in key):
            return []
        judged = [(other, _compare(words, self._words[other])) for other in self._candidates(words)]
        if typos := [other for other, likeness in judged if likeness == "typo"]:
            return [(one, "typo") for other in typos for one in self._spelled[other]]
        reworded = self._reworded.get(" ".join(sorted(words)), [])
        similar = [*(reworded if len(reworded) <= 2 else ()), *(other for other, likeness in judged if likeness)]
        return [(one, "similar") for other in dict.fromkeys(similar) for one in self._spelled[other]]

    def _candidates(self, words: tuple[str, ...]) -> list[str]:
        """Only names with the same numbers: one date, part or version is no slip for the next."""
        key, numbers = _key(words), _numbers(words)
        by_run, by_gap = self._filed
        close = {other for gap in _without_one(key) for other in by_gap.get((numbers, gap), ())}
        shared: Counter[str] = Counter()
        visits = 0
        lists = sorted((len(found), run, found) for run in _runs(key) if (found := by_run.get((numbers, run))))
        for size, _, found in lists[:RARE_RUNS]:
            if (visits := visits + size) > MAX_VISITS:
                break
            shared.update(found)
        ranked = [other for other, _ in shared.most_common(MAX_COMPARED)]
        return list(dict.fromkeys([*sorted(close)[:MAX_COMPARED], *ranked]))

    @cached_property
    def _filed(self) -> tuple[dict[tuple[str, str], list[str]], dict[tuple[str, str], list[str]]]:
        by_run, by_gap = defaultdict(list), defaultdict(list)
        for key, words in self._words.items():
            numbers = _numbers(words)
            for run in _runs(key):
                by_run[numbers, run].append(key)
            for gap in _without_one(key) if len(key) <= SHORT_NAME else ():
                by_gap[numbers, gap].append(key)
        return by_run, by_gap

    @cached_property
    def _reworded(self) -> dict[str, list[str]]:
        """By its words in any order, also without a leading date or id, or a closing number or bracket."""
        found = defaultdict(list)
        for key, names in self._spelled.items():
            for words in {self._words[key], words_of(_DECORATION.sub("", names[0]))}:
                found[" ".join(sorted(words))].append(key)
        return found
