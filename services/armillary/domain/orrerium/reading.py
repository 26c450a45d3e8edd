"""Reads Orrerium's files, in any encoding, and takes what is whole from those that are torn."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from armillary.domain.documents.formats.converted import RefusedError
from armillary.domain.documents.formats.encodings import decode_text
from armillary.domain.orrerium.report import Report
from armillary.domain.sessions.events import EARLIEST_SANE
from armillary.domain.vault.decoding import decode, open_file, shown_path

Record = dict[str, Any]
_JSON = json.JSONDecoder(strict=False)
_RECORD_START = re.compile(r'\{\s*"(?:ts|startedAt)"')
_BETWEEN = re.compile("[\\s\0\ufeff\x1a]*")
_DAY = 86_400_000
TORN = "A torn or unreadable line"
ODD_DATE = "Its date is missing, before 2020 or in the future"
IN_SECONDS = "Its time was in seconds, and was converted"


def text_of(data: bytes) -> str:
    try:
        text = decode_text(data, None)[0]
    except RefusedError:  # A crash can leave a block of zeros in a log.
        return decode(data).text
    return text.replace("\r\n", "\n").replace("\r", "\n")


def records_in(line: str) -> Iterator[Record | None]:
    """None for what is no record. A write that was torn leaves no newline, so a whole one may follow it."""
    at = 0
    while (at := match.end() if (match := _BETWEEN.match(line, at)) else at) < len(line):
        try:
            value, at = _JSON.raw_decode(line, at)
        except (ValueError, RecursionError):
            value, at = None, at + 1
        if not isinstance(value, dict):
            following = _RECORD_START.search(line, at)
            value, at = None, following.start() if following else len(line)
        yield value


def moment(value: Any, now: int) -> tuple[int | None, str | None]:
    """A time in milliseconds, if it is a believable one, and what there is to say of it."""
    if isinstance(value, str) and re.fullmatch(r"\d{1,16}", value):
        value = int(value)
    if isinstance(value, int | float):
        if EARLIEST_SANE <= value <= now + _DAY:
            return int(value), None
        if EARLIEST_SANE <= value * 1000 <= now + _DAY:
            return round(value * 1000), IN_SECONDS
    return None, ODD_DATE


class Source:
    """Orrerium's data folder. No link below it is followed."""

    def __init__(self, root: Path, report: Report) -> None:
        self.root, self.report = root, report

    def logs_in(self, folder: str) -> Iterator[str]:
        """Its `.ndjson` files, at any depth."""
        pending = [self.root / folder]
        for current in pending:
            try:
                paths = sorted(current.iterdir())
            except FileNotFoundError:
                continue
            except OSError as error:
                self._unread(current.relative_to(self.root).as_posix(), f"It cannot be read ({error.strerror})")
                continue
            for path in paths:
                name = path.relative_to(self.root).as_posix()
                if path.is_dir() and not path.is_symlink():
                    pending.append(path)
                elif path.suffix == ".ndjson" and not path.name.startswith("._"):
                    yield name
                elif path.suffix != ".log":
                    self.report.skipped.add(shown_path(name), "A temporary or unknown file")

    def _unread(self, name: str, reason: str) -> None:
        self.report.unread += 1
        self.report.skipped.add(shown_path(name), reason)

    def text(self, name: str) -> str | None:
        try:
            with open_file(self.root, name) as file:
                return text_of(file.read())
        except FileNotFoundError:
            return None
        except OSError as error:
            self._unread(name, f"It cannot be read ({error.strerror})")
            return None

    def records(self, name: str) -> Iterator[tuple[str, Record]]:
        """Each with its place."""
        shown = shown_path(name)
        for number, line in enumerate((self.text(name) or "").split("\n"), 1):
            for record in records_in(line):
                if record is None:
                    self.report.skipped.add(f"{shown}:{number}", TORN)
                else:
                    yield f"{shown}:{number}", record

    def _document(self, name: str, shape: type) -> Any:
        text = (self.text(name) or "").strip("\ufeff\0\x1a \t\n")
        try:
            value = _JSON.decode(text) if text else shape()
        except (ValueError, RecursionError) as error:
            self._unread(name, f"It is not valid JSON ({error})")
            return shape()
        if not isinstance(value, shape):
            self._unread(name, f"It does not hold {'a list' if shape is list else 'an object'}")
            return shape()
        return value

    def mapping(self, name: str) -> Record:
        return dict(self._document(name, dict))

    def items(self, name: str) -> Iterator[tuple[str, Record]]:
        for number, item in enumerate(self._document(name, list), 1):
            if isinstance(item, dict):
                yield f"{name} #{number}", item
            else:
                self.report.skipped.add(f"{name} #{number}", "It is not an object")
