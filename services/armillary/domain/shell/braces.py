"""Brace expansion: `a{b,c}` and `{1..3}`."""

import re

from armillary.domain.shell.findings import Findings
from armillary.domain.shell.syntax import Part, Text, Variable, Word

MAX_ITEMS = 256
_OPEN, _COMMA, _CLOSE = (Text(mark, quoted=False) for mark in "{,}")
_NUMBERS = re.compile(r"(-?\d{1,9})\.\.(-?\d{1,9})(?:\.\.-?(\d{1,9}))?")
_LETTERS = re.compile(r"([A-Za-z])\.\.([A-Za-z])")
_TOO_MANY: Word = (Variable("", quoted=True),)


def _through(first: int, last: int, step: int = 1) -> range:
    return range(first, last + 1, step) if first <= last else range(first, last - 1, -step)


def _sequence(inside: Word) -> list[Word] | None:
    text = inside[0].text if len(inside) == 1 and isinstance(inside[0], Text) and not inside[0].quoted else ""
    if match := _LETTERS.fullmatch(text):
        return [(Text(chr(code), quoted=True),) for code in _through(ord(match[1]), ord(match[2]))]
    if match := _NUMBERS.fullmatch(text):
        numbers = _through(int(match[1]), int(match[2]), int(match[3] or 1) or 1)
        padded = any(re.match(r"-?0\d", end) for end in (match[1], match[2]))
        width = max(len(match[1]), len(match[2])) if padded else 0
        if len(numbers) > MAX_ITEMS:
            return [_TOO_MANY]
        return [(Text(str(number).zfill(width), quoted=True),) for number in numbers]
    return None


def _once(word: Word) -> list[Word] | None:
    """Expands the leftmost pair of braces that has alternatives."""
    open_pairs: list[list[int]] = []
    best: tuple[int, int, list[Word]] | None = None
    for at, part in enumerate(word):
        if part == _OPEN:
            open_pairs.append([at])
        elif part == _COMMA and open_pairs:
            open_pairs[-1].append(at)
        elif part == _CLOSE and open_pairs:
            marks = open_pairs.pop()
            if best is None or marks[0] < best[0]:
                listed = [word[start + 1 : end] for start, end in zip(marks, [*marks[1:], at], strict=True)]
                if choices := listed if len(listed) > 1 else _sequence(listed[0]):
                    best = marks[0], at, choices
    return best and [word[: best[0]] + choice + word[best[1] + 1 :] for choice in best[2]]


def expand_braces(word: Word, findings: Findings) -> list[Word]:
    if not any(isinstance(part, Text) and not part.quoted and "{" in part.text for part in word):
        return [word]
    parts: list[Part] = []
    for part in word:
        if isinstance(part, Text) and not part.quoted:
            parts += [Text(piece, quoted=False) for piece in re.split(r"([{,}])", part.text) if piece]
        else:
            parts.append(part)
    if len(parts) > 4 * MAX_ITEMS:
        return [_TOO_MANY]
    waiting, done = [tuple(parts)], []
    while waiting:
        current = waiting.pop()
        findings.spend(1 + len(current) // 4)
        if choices := _once(current):
            waiting += reversed(choices)
        else:
            done.append(current)
        if len(waiting) + len(done) > MAX_ITEMS:
            return [_TOO_MANY]
    return done
