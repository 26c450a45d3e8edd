"""One bullet, read and written. What a reader sees outranks the trailer, since a person may have changed it."""

import re
from dataclasses import replace

from armillary.domain.memory.entries import Entry, Hand, derived_id
from armillary.domain.memory.terms import Authority, State
from armillary.domain.memory.trailer import TRAILER, read_trailer, write_trailer
from armillary.domain.memory.wording import fingerprint, seal, tidy

MARKER = re.compile(r"[ \t\xa0]*(?:[-*+]|\d{1,9}[.)])(?:[ \t\xa0]+|(?![^\n]))")
CHALLENGE, QUARANTINED = "*Challenge:*", "*Quarantined:*"
_LABEL = re.compile(r"[*_](Challenge|Quarantined):[*_]\s*")
# The first character of anything that could pass for a trailer, a state or an escape, or hide the lines below.
_SPECIAL = re.compile(r"<(?=!--)|%(?=%)|&(?=#x)|f(?=act v\d)|\A(?:~(?=~)|`(?=``)|[*_](?=(?:Challenge|Quarantined):))")
_ESCAPE = re.compile(r"&#x([0-9a-f]{2,6});")
_STRUCK = re.compile(r"~~((?:(?!~~).)+)~~[.!]?", re.DOTALL)


def escaped(character: str) -> str:
    """Markdown shows this as the character itself."""
    return f"&#x{ord(character):02x};"


def _text_of(body: str) -> str:
    if "&#x" in body:
        body = _ESCAPE.sub(lambda found: chr(min(int(found[1], 16), 0x10FFFF)), body)
    return tidy(body)


def write_line(entry: Entry) -> str:
    body = entry.body or _SPECIAL.sub(lambda found: escaped(found[0]), entry.text)
    if entry.ended:
        # A third tilde would open a code block.
        body = f"~~{escaped('~') + body[1:] if body.startswith('~') else body}~~"
    elif entry.held or entry.disputed:
        body = f"{QUARANTINED if entry.held else CHALLENGE} {body}"
    return f"{entry.marker}{body} {write_trailer(entry)}"


def _unstruck(body: str, claimed: Entry) -> str | None:
    if claimed.ended and body.startswith("~~") and "~~" in body[2:]:
        # A remark after the stroke does not bring the fact back.
        return body[2 : body.rindex("~~")].strip()
    return found[1].strip() if (found := _STRUCK.fullmatch(body)) else None


def _as_shown(entry: Entry, *, struck: bool, label: str | None) -> Entry:
    if struck:
        if entry.ended:
            return entry
        end = State.DISMISSED if entry.disputed else State.FORGOTTEN
        return replace(entry, end=end, ender=Hand(), successor=None, back=False)
    held = label == "Quarantined"
    disputed = entry.disputed if held else label == "Challenge"
    if not entry.ended and (held, disputed) == (entry.held, entry.disputed):
        return entry
    writer = entry.writer if label else replace(entry.writer, by=Authority.HUMAN)
    return replace(entry, writer=writer, held=held, disputed=disputed, end=None, ender=None, successor=None, back=False)


def is_edited(entry: Entry) -> bool:
    return not entry.seal.startswith(fingerprint(entry.text))


def read_line(source: str) -> Entry | None:
    """None if it has no text. Raises `NewerFormatError`."""
    if not (marker := MARKER.match(source)):
        return None
    body, claimed = source[marker.end() :], Entry("", "")
    if "fact" in body and (found := TRAILER.search(body)):
        claimed = read_trailer(found)
        body = body[: found.start()].rstrip() + TRAILER.sub("", body[found.end() :])
    body = body.strip()
    label = _LABEL.match(body)
    body = body[label.end() :] if label else body
    if (inner := _unstruck(body, claimed)) is not None:
        body = inner[found.end() :] if (found := _LABEL.match(inner)) else inner
    if not (text := _text_of(body)):
        return None
    opening = marker[0] if marker[0][-1].isspace() else f"{marker[0]} "
    entry = replace(claimed, id=claimed.id or derived_id(text), text=text, marker=opening, body=body)
    if is_edited(entry):
        entry = replace(entry, writer=replace(entry.writer, by=Authority.HUMAN), seal=entry.seal or seal(text))
    return _as_shown(entry, struck=inner is not None, label=label[1] if label else None)
