"""Cuts one word out of a script: its quotes, escapes and expansions."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from armillary.domain.shell.syntax import (
    Arithmetic,
    Array,
    Node,
    Part,
    Substitution,
    Text,
    UnreadableError,
    Variable,
    Word,
)

MAX_DEPTH = 24
_PLAIN = re.compile(r"""[^ \t\n;&|<>()'"\\$`]+""")
_IN_QUOTES = re.compile(r'[^"\\$`]+')
_IN_BRACES = re.compile(r"""[^}'"\\$`]+""")
_IN_SUM = re.compile(r"""[^()'"\\$`]+""")
_NAME = re.compile(r"[A-Za-z_][A-Za-z0-9_]*|[0-9@*#?$!-]")
_BRACED = re.compile(r"([#!](?!\}))?([A-Za-z0-9_]+|[@*#?$!-])(?:\[([^\]\n]{0,80})\])?(:?[-=+?]|##?|%%?|//?|\^\^|,,|)")
_ANSI = re.compile(r"((?:[^'\\]|\\.)*+)'", re.S)
_BACKTICKS = re.compile(r"((?:[^`\\]|\\.)*+)`", re.S)
_PATTERN_LIST = re.compile(r"\([^()\s]*\)")
_GAP = re.compile(r"(?:\s|\\\n|#[^\n]*)*+")
_ESCAPE = re.compile(r"\\(x[0-9a-fA-F]{1,2}|u[0-9a-fA-F]{4}|[0-7]{1,3}|.)", re.S)
_ESCAPES = dict(zip("abefnrtv\\'\"", "\a\b\x1b\f\n\r\t\v\\'\"", strict=True))


def unescape(text: str) -> str:
    """As `$'...'`, `printf` and `echo -e` do."""

    def one(match: re.Match[str]) -> str:
        code = match[1]
        if code[0] in "01234567":
            return chr(int(code, 8))
        return chr(int(code[1:], 16)) if len(code) > 1 else _ESCAPES.get(code, match[0])

    return _ESCAPE.sub(one, text)


@dataclass
class Cursor:
    text: str
    script: Callable[["Cursor", bool], Node]
    """Reads commands from here: to the closing bracket if told so, else to the end."""
    depth: int = 0
    at: int = 0

    def take(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        if match := pattern.match(self.text, self.at):
            self.at = match.end()
        return match

    def skip(self, text: str) -> bool:
        found = self.text.startswith(text, self.at)
        self.at += len(text) * found
        return found

    def peek(self, length: int = 1) -> str:
        return self.text[self.at : self.at + length]

    def over(self, text: str) -> "Cursor":
        return Cursor(text, self.script, self.depth + 1)


def read_word(cursor: Cursor) -> Word:
    parts: list[Part] = []
    while True:
        last = parts[-1].text[-1:] if parts and isinstance(parts[-1], Text) and not parts[-1].quoted else ""
        if plain := cursor.take(_PLAIN):
            parts.append(Text(plain[0], quoted=False))
        elif cursor.skip("<(") or cursor.skip(">("):
            parts.append(Substitution(cursor.script(cursor, True), quoted=True, as_file=True))
        elif last == "=" and cursor.skip("("):
            parts.append(_array(cursor))
        elif last and last in "?*+@!" and cursor.peek(2) != "()" and cursor.take(_PATTERN_LIST):
            parts.append(Variable("", quoted=True))
        elif cursor.peek() and cursor.peek() in "'\"\\$`":
            parts += _special(cursor, quoted=False)
        else:
            return tuple(parts)


def read_quoted(cursor: Cursor, *, heredoc: bool = False) -> Word:
    """To the closing double quote, or the whole of a heredoc's body."""
    parts: list[Part] = [Text("", quoted=True)]
    while cursor.peek():
        if plain := cursor.take(_IN_QUOTES):
            parts.append(Text(plain[0], quoted=True))
        elif cursor.skip('"'):
            if not heredoc:
                return tuple(parts[1:] or parts)
            parts.append(Text('"', quoted=True))
        elif heredoc and cursor.skip('\\"'):
            parts.append(Text('\\"', quoted=True))
        else:
            parts += _special(cursor, quoted=True)
    if not heredoc:
        raise UnreadableError("a double quote is not closed")
    return tuple(parts)


def read_arithmetic(cursor: Cursor) -> Arithmetic:
    """From after `((` to after `))`."""
    parts: list[Part] = []
    open_brackets = 0
    while open_brackets or not cursor.skip("))"):
        if plain := cursor.take(_IN_SUM):
            parts.append(Text(plain[0], quoted=True))
        elif (bracket := cursor.peek()) in ("(", ")", ""):
            open_brackets += 1 if bracket == "(" else -1
            if open_brackets < 0 or not bracket:
                raise UnreadableError("arithmetic is not closed")
            cursor.at += 1
            parts.append(Text(bracket, quoted=True))
        else:
            parts += _special(cursor, quoted=False)
    return Arithmetic(tuple(parts))


def _array(cursor: Cursor) -> Array:
    items = []
    while cursor.take(_GAP) and not cursor.skip(")"):
        if not (item := read_word(cursor)):
            raise UnreadableError("an array is not closed")
        items.append(item)
    return Array(tuple(items))


def _special(cursor: Cursor, *, quoted: bool) -> Word:
    """What starts with a quote, a backslash, a dollar or a backtick."""
    if cursor.depth > MAX_DEPTH:
        raise UnreadableError("nested too deeply")
    mark = cursor.peek()
    cursor.at += 1
    cursor.depth += 1
    parts: Word
    if mark == "\\":
        escaped = cursor.peek()
        cursor.at += len(escaped)
        kept = "\\" if quoted and escaped not in '$`"\\' else ""
        parts = () if escaped == "\n" else (Text(kept + escaped, quoted=True),)
    elif mark == "'":
        if (end := cursor.text.find("'", cursor.at)) < 0:
            raise UnreadableError("a quote is not closed")
        parts, cursor.at = (Text(cursor.text[cursor.at : end], quoted=True),), end + 1
    elif mark == '"':
        parts = read_quoted(cursor)
    elif mark == "`":
        if not (inside := cursor.take(_BACKTICKS)):
            raise UnreadableError("a backtick is not closed")
        parts = (Substitution(cursor.script(cursor.over(re.sub(r"\\([$`\\])", r"\1", inside[1])), False), quoted),)
    else:
        parts = _dollar(cursor, quoted)
    cursor.depth -= 1
    return parts


def _dollar(cursor: Cursor, quoted: bool) -> Word:
    if cursor.skip("(("):
        return (read_arithmetic(cursor),)
    if cursor.skip("("):
        return (Substitution(cursor.script(cursor, True), quoted),)
    if cursor.skip("{"):
        return (_braced(cursor, quoted),)
    if name := cursor.take(_NAME):
        return (Variable(name[0], quoted),)
    if not quoted and cursor.skip("'"):
        if not (inside := cursor.take(_ANSI)):
            raise UnreadableError("a quote is not closed")
        return (Text(unescape(inside[1]), quoted=True),)
    return () if not quoted and cursor.peek() == '"' else (Text("$", quoted=True),)


def _braced(cursor: Cursor, quoted: bool) -> Variable:
    head = cursor.take(_BRACED)
    operand: list[Part] = []
    while not cursor.skip("}"):
        if plain := cursor.take(_IN_BRACES):
            operand.append(Text(plain[0], quoted=False))
        elif cursor.peek():
            operand += _special(cursor, quoted=False)
        else:
            raise UnreadableError("a brace is not closed")
    if head is None or head[1]:
        return Variable("", quoted, operand=tuple(operand))
    return Variable(head[2], quoted, head[3] or "", head[4], tuple(operand))
