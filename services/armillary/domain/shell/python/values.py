"""What an expression of a Python program is known to be, and the operations on names and paths."""

import ast
import posixpath
from dataclasses import dataclass

from armillary.domain.shell.paths import GLOB, UNKNOWN, is_literal


@dataclass(frozen=True)
class PathValue:
    text: str


@dataclass(frozen=True)
class Imported:
    """A module or something in one, by its full dotted name."""

    name: str


Value = str | int | PathValue | Imported | tuple["Value", ...]
"""All that is not known is the text `UNKNOWN`."""


def text_of(value: Value) -> str:
    if isinstance(value, PathValue):
        return value.text
    return str(value) if isinstance(value, str | int) else UNKNOWN


def joined(*values: Value) -> str:
    return posixpath.join(*map(text_of, values)) if values else "."


def path_attribute(path: str, name: str) -> Value:
    folder, file = posixpath.split(path)
    if not is_literal(file):
        return PathValue(UNKNOWN) if name == "parent" else UNKNOWN
    stem, suffix = posixpath.splitext(file)
    parts: dict[str, Value] = {"parent": PathValue(folder or "."), "name": file, "stem": stem, "suffix": suffix}
    return parts.get(name, UNKNOWN)


def path_method(path: str, name: str, arguments: list[Value]) -> Value:
    first = text_of(arguments[0]) if arguments else UNKNOWN
    match name:
        case "resolve" | "absolute":
            return PathValue(path)
        case "joinpath":
            return PathValue(joined(path, *arguments))
        case "with_suffix":
            return PathValue(posixpath.splitext(path)[0] + first if is_literal(path) else UNKNOWN)
        case "with_name":
            return PathValue(joined(posixpath.dirname(path), first) if is_literal(path) else UNKNOWN)
        case "glob" | "rglob":
            return (PathValue(joined(path, GLOB + "**/" * (name == "rglob") + first)),)
        case "iterdir":
            return (PathValue(joined(path, f"{GLOB}*")),)
        case "as_posix":
            return path
    return UNKNOWN


def text_method(text: str, name: str, arguments: list[Value]) -> Value:
    given = [text_of(argument) for argument in arguments]
    if not is_literal(text) or len(text) > 1024 or any(len(each) > 1024 for each in given):
        return UNKNOWN
    match name, given:
        case "format", _ if text.count("{") == text.count("{}") == len(given):
            return "".join(piece + value for piece, value in zip(text.split("{}"), [*given, ""], strict=True))
        case "replace", [old, new] if is_literal(old):
            return text.replace(old, new)
        case "strip", []:
            return text.strip()
        case "split", []:
            return tuple(text.split())
    return UNKNOWN


def combined(left: Value, operator: ast.operator, right: Value) -> Value:
    if isinstance(operator, ast.Div) and (isinstance(left, PathValue) or isinstance(right, PathValue)):
        return PathValue(joined(left, right))
    if isinstance(operator, ast.Add) and isinstance(left, str) and isinstance(right, str):
        return left + right
    if isinstance(operator, ast.Add) and isinstance(left, tuple) and isinstance(right, tuple):
        return left + right
    if isinstance(operator, ast.Mod) and isinstance(left, str):
        given = right if isinstance(right, tuple) else (right,)
        pieces = left.replace("%d", "%s").split("%s")
        if len(pieces) == len(given) + 1 == left.count("%") + 1:
            return "".join(piece + text_of(value) for piece, value in zip(pieces, [*given, ""], strict=True))
    return UNKNOWN
