"""Finds the bullets of a topic file, and changes some of them while every other byte stays."""

import codecs
import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from armillary.domain.memory.lines import MARKER, escaped, is_edited, read_line
from armillary.domain.memory.trailer import TRAILER, NewerFormatError

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
    (codecs.BOM_UTF8, "utf-8"),
)
LEGACY = "legacy"
# Windows-1252 with its five gaps filled, so that a file in any old encoding comes back byte for byte.
_LEGACY = "".join(bytes([byte]).decode("cp1252", "ignore") or chr(byte) for byte in range(256))
_NOT_LEGACY = re.compile(f"[^{re.escape(_LEGACY)}]")
_LIKE_UTF8 = re.compile(f"[{_LEGACY[0xC2:0xF5]}](?=[{_LEGACY[0x80:0xC0]}])")
MAX_WRAPS = 80
_BREAK = re.compile(r"\r\n?|\n")
_UNSTORABLE = re.compile("[\0\ud800-\udfff]")
_FENCE = re.compile(r"(`{3,})[^`]*|(~{3,})[^~]*")
_RULE = re.compile(r"([-*_])(?:[ \t]*\1){2,}")
_BLOCK = re.compile(r"#{1,6}(?:\s|\Z)|[>|]|<(?!!--\s*fact\b)|%%|={3,}\Z")
_PROPERTY = re.compile(r"[^\s:#*+-][^:]*:(?:\s|\Z)")


class Bullet(NamedTuple):
    start: int
    end: int
    """Before its last line break."""
    source: str
    """With LF for each line break, and fit for Postgres."""


def _encoding_of(data: bytes) -> str:
    head = data[:400]
    if head.count(0) * 4 > len(head):
        even, odd = head[::2].count(0), head[1::2].count(0)
        if min(even, odd) * 8 < max(even, odd):
            return "utf-16-be" if even > odd else "utf-16-le"
    if data.isascii():
        return "utf-8"
    text = data.decode(errors="replace")
    damaged = text.count("\ufffd") - data.count("\ufffd".encode())
    # Mostly valid UTF-8 with a torn character would be ruined by a single-byte reading.
    return LEGACY if len(text) - len(text.encode("ascii", "ignore")) < 2 * damaged else "utf-8"


def _after_frontmatter(lines: list[str]) -> int:
    if lines and lines[0].rstrip() == "---":
        end = next((n for n, line in enumerate(lines) if n and line.rstrip() in ("---", "...")), 0)
        # Two rules with bullets between them are not frontmatter.
        if any(_PROPERTY.match(line) for line in lines[1:end]):
            return end + 1
    return 0


def _comment_end(lines: list[str], number: int) -> int:
    """The last line of a comment that opens on this one. One that never closes hides nothing."""
    line = lines[number].strip()
    opener, closer = ("%%", "%%") if line.startswith("%%") else ("<!--", "-->")
    if not line.startswith(opener) or closer in line[len(opener) :]:
        return number
    return next((n for n in range(number + 1, len(lines)) if closer in TRAILER.sub("", lines[n])), number)


def _sealed_end(lines: list[str], first: int) -> int:
    """The last line of a bullet that was only rewrapped, as its hash shows, or else `first`.

    A wrap can leave `|`, `<` or `-` at the start of a line. Cut there, an agent's words would lose their trailer.
    """
    for last in range(first, min(len(lines), first + MAX_WRAPS)):
        line = lines[last]
        if last > first and (not line.strip() or (line[0] not in " \t" and MARKER.match(line))):
            break
        if "-->" in line and "<!--" in (source := "\n".join(lines[first : last + 1])):
            with suppress(NewerFormatError):
                if last > first and (entry := read_line(source)) and entry.seal in source and not is_edited(entry):
                    return last
            break
    return first


def _find(lines: list[str]) -> tuple[list[list[int]], str | None]:
    """The first and last line of each bullet, and the fence of a code block that the file leaves open."""
    spans: list[list[int]] = []
    fence, fence_in_list, in_list, growing, skip_to = None, False, False, False, _after_frontmatter(lines)
    for number, line in enumerate(lines):
        if number < skip_to or not (bare := line.strip()):
            continue
        indented = line[0] in " \t"
        if fence and (indented or not fence_in_list or bare.startswith(fence)):
            fence = None if bare.startswith(fence) and not bare.strip(fence[0]) else fence
            continue
        fence, marker = None, MARKER.match(line)
        if opened := _FENCE.fullmatch(line[marker.end() :] if marker else bare):
            in_list = bool(marker) or (in_list and indented)
            fence, fence_in_list, growing = opened[1] or opened[2], in_list, False
        elif _RULE.fullmatch(bare):
            in_list = growing = False
        elif marker:
            spans.append([number, _sealed_end(lines, number)])
            skip_to = spans[-1][1] + 1
            in_list = growing = True
        elif _BLOCK.match(bare):
            in_list, growing, skip_to = in_list and indented, False, _comment_end(lines, number) + 1
        # Markdown lets a bullet run on unindented. After its trailer, that would take a remark for an edit.
        elif growing and (indented or (spans[-1][1] == number - 1 and "-->" not in lines[number - 1])):
            spans[-1][1] = number
        else:
            in_list, growing = in_list and indented, False
    return spans, None if fence_in_list else fence


@dataclass(frozen=True)
class Sheet:
    """A topic file's text, with all that is needed to turn it into the same bytes again."""

    text: str
    encoding: str = "utf-8"
    mark: bytes = b""
    intact: bool = True
    """False for UTF-16 or UTF-32 that is cut short: it can be read, but not written."""

    @classmethod
    def of(cls, data: bytes) -> "Sheet":
        mark, encoding = next((pair for pair in _MARKS if data.startswith(pair[0])), None) or (b"", _encoding_of(data))
        data = data[len(mark) :]
        if encoding == LEGACY:
            return cls(data.decode("latin-1").translate(_LEGACY), encoding)
        try:
            return cls(data.decode(encoding, _errors(encoding)), encoding, mark)
        except UnicodeDecodeError:
            return cls(data.decode(encoding, "replace"), encoding, mark, intact=False)

    @cached_property
    def _layout(self) -> tuple[list[Bullet], str | None]:
        text = self.text
        if "\r" in text:
            lines, starts = _BREAK.split(text), [0, *(found.end() for found in _BREAK.finditer(text))]
        else:
            lines, starts = text.split("\n"), [0]
            for line in lines:
                starts.append(starts[-1] + len(line) + 1)
        if "\0" in text or not text.isascii():
            lines = _BREAK.split(_UNSTORABLE.sub("\ufffd", text))
        spans, fence = _find(lines)
        return [Bullet(starts[a], starts[z] + len(lines[z]), "\n".join(lines[a : z + 1])) for a, z in spans], fence

    @property
    def bullets(self) -> list[Bullet]:
        return self._layout[0]

    def edited(self, rewritten: Mapping[str, str | None], added: Iterable[str]) -> bytes:
        """Rewrites or drops every bullet with one of those sources, and adds the others at the end."""
        newline = found[0] if (found := _BREAK.search(self.text)) else "\n"
        pieces, position = [], 0
        for start, end, source in self.bullets if rewritten else ():
            if source in rewritten:
                line = rewritten[source]
                pieces += [self.text[position:start], (line or "").replace("\n", newline)]
                position = found.end() if line is None and (found := _BREAK.match(self.text, end)) else end
        text = "".join([*pieces, self.text[position:]])
        if self.encoding == LEGACY:
            # Enough such pairs would make the file read as UTF-8, and so their line as edited by a person.
            added = [_LIKE_UTF8.sub(lambda found: escaped(found[0]), line) for line in added]
        if lines := [line.lstrip().replace("\n", newline) for line in added]:
            if text and text[-1] not in "\r\n":
                text += newline
            text += newline.join([*filter(None, [self._layout[1]]), *lines, ""])
        if self.encoding == LEGACY:
            text = _NOT_LEGACY.sub(lambda found: escaped(found[0]), text)
            return text.translate({ord(character): byte for byte, character in enumerate(_LEGACY)}).encode("latin-1")
        return self.mark + text.encode(self.encoding, _errors(self.encoding))


def _errors(encoding: str) -> str:
    return "surrogateescape" if encoding == "utf-8" else "surrogatepass"
