"""A note's YAML properties, read as YAML 1.2 into plain JSON values, within fixed limits."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import yaml
from pydantic import JsonValue

MAX_CHARACTERS = 100_000
MAX_DEPTH = 20
MAX_ALIASES = 100
MAX_EXPANDED = 500_000
"""Values and characters in all, once aliases are written out."""

_OPENING = re.compile(r"---[ \t]*\n")
_CLOSING = re.compile(r"^---[ \t]*(?:\n|\Z)", re.MULTILINE)
_WORDS: dict[str, JsonValue] = {
    **dict.fromkeys(("", "~", "null", "Null", "NULL")),
    **dict.fromkeys(("true", "True", "TRUE"), True),
    **dict.fromkeys(("false", "False", "FALSE"), False),
}
# Longer integers stay text: JavaScript would round them.
_INTEGER = re.compile(r"[-+]?[0-9]{1,15}|(0x[0-9a-fA-F]{1,12}|0o[0-7]{1,16})")
_FLOAT = re.compile(r"[-+]?(?:(?:\.[0-9]+|[0-9]+\.[0-9]*)(?:[eE][-+]?[0-9]+)?|[0-9]+[eE][-+]?[0-9]+)")
_IDENTITY = re.compile(r"^(name|description|type|(?<=^metadata:\n)[ \t]++type): (.+)$", re.MULTILINE)
_Loader = getattr(yaml, "CSafeLoader", yaml.SafeLoader)


@dataclass(frozen=True, slots=True)
class Document:
    body: str
    properties: dict[str, JsonValue] = field(default_factory=dict)
    block: str = ""
    """The properties as written, also when they could not be read."""
    warning: str | None = None


class _RefusedError(Exception):
    pass


def split_frontmatter(text: str) -> Document:
    """Never fails: properties that cannot be read give a warning, and the body is kept."""
    opening = _OPENING.match(text)
    closing = opening and _CLOSING.search(text, opening.end())
    if not opening or not closing:
        return Document(text)
    block, body = text[opening.end() : closing.start()], text[closing.end() :]
    try:
        reader = _Reader(block)
        value = reader.document()
    except _RefusedError as refusal:
        return Document(body, {}, block, f"its frontmatter was not read: {refusal}")
    except yaml.YAMLError as error:
        return Document(body, {}, block, f"its frontmatter is not valid YAML: {_describe(error)}")
    if value is None:
        return Document(body, {}, block)
    if not isinstance(value, dict):
        # Most likely prose between two rules, which must not be lost.
        return Document(text, {}, block, "its frontmatter is not a set of `key: value` lines")
    warning = reader.repeated and f"its frontmatter repeats the key `{reader.repeated[:80]}`; the last is used"
    return Document(body, value, block, warning or None)


def salvage_identity(block: str) -> dict[str, JsonValue]:
    """The `name`, `description` and `type` lines of frontmatter that is not valid YAML.

    Agents write `description: Use when: ...` into memories and skills, and links find those by their `name`.
    """
    lines = ((key.strip(), value.strip().strip("\"'")) for key, value in _IDENTITY.findall(block[:MAX_CHARACTERS]))
    return {key: value for key, value in lines if value and value[0] not in "|>[{"}


def texts(value: JsonValue) -> list[str]:
    """A property that may be one value or a list, as trimmed texts without the empty ones."""
    if value is None:
        return []
    items = value if isinstance(value, list) else [value]
    scalars = (item for item in items if isinstance(item, str | int | float))
    found = (item.strip() if isinstance(item, str) else str(item).lower() for item in scalars)
    return [text for text in found if text]


def _describe(error: yaml.YAMLError) -> str:
    if isinstance(error, yaml.MarkedYAMLError) and error.problem_mark:
        return f"{error.problem} on line {error.problem_mark.line + 2}"
    return str(error).partition("\n")[0]


def _scalar(text: str) -> JsonValue:
    if text in _WORDS:
        return _WORDS[text]
    if text[0] in "0123456789+-." and len(text) < 40:
        if integer := _INTEGER.fullmatch(text):
            return int(text, 0 if integer[1] else 10)
        if _FLOAT.fullmatch(text) and math.isfinite(number := float(text)):
            return number
    return text


class _Reader:
    """Builds values from parser events, so that a limit stops the work instead of judging its result."""

    def __init__(self, block: str) -> None:
        if len(block) > MAX_CHARACTERS:
            raise _RefusedError(f"it is longer than {MAX_CHARACTERS:,} characters")
        self._block = block
        self._events: Iterator[Any] = iter(_Loader(block).get_event, None)
        self._anchors: dict[str, tuple[JsonValue, int, int]] = {}
        self._aliases = self._size = 0
        self.repeated = ""

    def document(self) -> JsonValue:
        next(self._events)
        if isinstance(next(self._events), yaml.StreamEndEvent):
            return None
        value = self._value(next(self._events), 0)
        next(self._events)
        if not isinstance(next(self._events), yaml.StreamEndEvent):
            raise _RefusedError("it holds more than one YAML document")
        return value

    def _value(self, event: Any, depth: int) -> JsonValue:
        if isinstance(event, yaml.AliasEvent):
            return self._alias(event.anchor or "", depth)
        before = self._size
        self._grow(1, depth)
        value: JsonValue
        if isinstance(event, yaml.ScalarEvent):
            self._size += len(event.value)
            value = _scalar(event.value) if event.implicit[0] else event.value.replace("\0", "")
        elif isinstance(event, yaml.SequenceStartEvent):
            value = []
            while not isinstance(item := next(self._events), yaml.SequenceEndEvent):
                value.append(self._value(item, depth + 1))
        else:
            value = self._mapping(event, depth)
        if event.anchor:
            self._anchors[event.anchor] = (value, self._size - before, _height(value))
        return value

    def _mapping(self, start: Any, depth: int) -> JsonValue:
        mapping: dict[str, JsonValue] = {}
        placeholder = False
        while not isinstance(event := next(self._events), yaml.MappingEndEvent):
            key = self._value(event, depth + 1)
            if isinstance(event, yaml.ScalarEvent):
                key = event.value.replace("\0", "")
            placeholder |= isinstance(key, dict | list)
            if str(key) in mapping:
                self.repeated = str(key)
            mapping[str(key)] = self._value(next(self._events), depth + 1)
        if placeholder and depth and start.flow_style:
            # A template's `{{date}}` is, to YAML, a map whose key is a map.
            return self._block[start.start_mark.index : event.end_mark.index]  # type: ignore[union-attr]
        return mapping

    def _alias(self, anchor: str, depth: int) -> JsonValue:
        self._aliases += 1
        if self._aliases > MAX_ALIASES:
            raise _RefusedError(f"it uses more than {MAX_ALIASES} YAML aliases")
        if anchor not in self._anchors:
            raise _RefusedError(f"`*{anchor[:80]}` names no earlier anchor; put the value in quotes")
        value, size, height = self._anchors[anchor]
        self._grow(size, depth + height)
        return value

    def _grow(self, size: int, depth: int) -> None:
        self._size += size
        if depth > MAX_DEPTH:
            raise _RefusedError(f"it nests more than {MAX_DEPTH} levels deep")
        if self._size > MAX_EXPANDED:
            raise _RefusedError(f"its aliases expand to more than {MAX_EXPANDED:,} characters")


def _height(value: JsonValue) -> int:
    children = value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
    return max((1 + _height(child) for child in children), default=0)
