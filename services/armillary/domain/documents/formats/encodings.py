"""Finds out how a text file is encoded."""

import codecs
import re

from charset_normalizer import from_bytes

from armillary.domain.documents.formats.converted import RefusedError
from armillary.domain.vault.decoding import BYTE_ORDER_MARKS

_SAMPLE = 65_536
_LATIN = ["cp1252", "cp1250", "cp1254", "cp1257", "iso8859_2", "mac_roman", "cp850"]
_OTHERS = ["cp1251", "koi8_r", "cp866", "cp1253", "cp1255", "cp1256", "cp874"]
# Each East Asian encoding, with the first bytes of its punctuation and its everyday characters.
_ASIAN = {
    "cp949": {0xA1, 0xA3, *range(0xB0, 0xC9)},
    "cp932": {*range(0x81, 0x84), *range(0x88, 0x99)},
    "gb18030": {0xA1, 0xA3, *range(0xB0, 0xD8)},
    "euc_jp": {0xA1, *range(0xA3, 0xA6), *range(0xB0, 0xD0)},
    "cp950": {0xA1, *range(0xA4, 0xC7)},
}
_CONTROL = re.compile("[\x00-\x08\x0e-\x19\x1c-\x1f]")
# What Windows-1252 makes of other Latin encodings: a symbol, or nothing at all, in the middle of a word.
_OUT_OF_PLACE = re.compile("\ufffd|[A-Za-z][‚ƒ„†‡ˆ‰˜¡-¬¯±³¶¸¹¼-¿×÷]+[A-Za-z]|[a-z][ŠŽŸŒ]")


def decode_text(data: bytes, encoding: str | None) -> tuple[str, str | None]:
    """The text, and a notice if its encoding was guessed or it is damaged."""
    if encoding:
        return _as_told(data, encoding), None
    known = next((name for mark, name in BYTE_ORDER_MARKS if data.startswith(mark)), None) or _unmarked_unicode(data)
    used = known or _guess(data)
    text = data.decode(used, "replace")
    if len(_CONTROL.findall(text[:_SAMPLE].rstrip("\0"))) > max(1, len(text[:_SAMPLE]) // 50):
        raise RefusedError("it is not text. PDF, DOCX, text and markdown can be imported")
    if not known:
        name = codecs.lookup(used).name
        return text, f"It is not UTF-8, and was read as {name}. If letters are wrong, import it with its encoding."
    damaged = text != data.decode(used, "ignore")
    return text, "Some of its bytes are not valid text, and are shown as \ufffd." if damaged else None


def _as_told(data: bytes, encoding: str) -> str:
    try:
        return data.decode(encoding)
    except UnicodeError:
        raise RefusedError(f"it is not valid {encoding}. Name another encoding, or none") from None
    except (LookupError, ValueError):
        raise RefusedError(f"{encoding!r} is not an encoding. Give a name such as cp1252 or shift_jis") from None


def _unmarked_unicode(data: bytes) -> str | None:
    sample = data[:_SAMPLE].rstrip(b"\0")
    even, odd = sample[::2].count(0), sample[1::2].count(0)
    if even + odd > len(sample) // 50:
        wide = ("utf-32-le", "utf-32-be") if min(even, odd) > len(sample) // 8 else ()
        for name in (*wide, "utf-16-le" if odd > even else "utf-16-be"):
            text = data.decode(name, "replace")
            if "\ufffd" not in text and not _CONTROL.search(text) and re.search("[ \n]", text):
                return name
    if data.isascii() and b"\x1b$B" in data:
        return "iso2022_jp"
    text = data.decode("utf-8", "replace")
    # A few torn characters among many sound ones are still UTF-8.
    torn = len(text) - len(data.decode("utf-8", "ignore"))
    return "utf-8" if len(text) - len(text.encode("ascii", "ignore")) >= 4 * torn else None


def _guess(data: bytes) -> str:
    """Statistics mislead on a few accents, so Western text is taken as Windows-1252 unless that reads badly."""
    runs = re.findall(rb"[\x80-\xff]+", data)
    latin = sum(len(run) for run in runs if len(run) > 2) < sum(map(len, runs)) / 3
    if latin and not _OUT_OF_PLACE.search(data.decode("cp1252", "replace")):
        return "cp1252"
    # The lines that are all ASCII would drown the evidence.
    telling = b"\n".join(line for line in data.split(b"\n") if not line.isascii())
    if asian := next((name for name in _ASIAN if _is_everyday_text(telling, name)), None):
        return asian
    best = from_bytes(telling, cp_isolation=[*(_LATIN if latin else _OTHERS), *_ASIAN]).best()
    return best.encoding if best else "cp1252"


def _is_everyday_text(data: bytes, encoding: str) -> bool:
    """These encodings accept much of each other's text, but read it as rare characters."""
    try:
        runs = re.findall("[^\x00-\x7f]{2,}", data.decode(encoding)[:_SAMPLE])
    except UnicodeDecodeError:
        return False
    everyday = [character.encode(encoding)[0] in _ASIAN[encoding] for run in runs for character in run]
    return len(everyday) >= 4 and sum(everyday) >= 0.95 * len(everyday)
