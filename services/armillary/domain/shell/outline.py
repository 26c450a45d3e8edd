"""Reduces a script to an outline for the grammar: keywords, operators, and a numbered stand-in for all else.

Given the text itself, tree-sitter-bash refuses a heredoc followed by a redirect and a pipe, hangs redirects on
whole lists, and joins a line that starts with a backslash to the one before. It reads an outline exactly.
"""

import re
from dataclasses import dataclass, field

from armillary.domain.shell.syntax import Redirect, Text, UnreadableError, Variable, Word, bare
from armillary.domain.shell.words import Cursor, read_arithmetic, read_quoted, read_word

MAX_TOKENS = 20_000
MAX_STAGES = 64
"""The grammar's time grows faster than the length of a pipeline."""
_BLANK = re.compile(r"(?:[ \t]|\\\n)*+(?:#[^\n]*)?")
_REDIRECT = re.compile(r"(\d{0,4}|\{\w{1,40}\})(<<<|<<-|<<|<>|<&|>&|>>|>\||&>>|&>|<(?!\()|>(?!\())")
_OPERATOR = re.compile(r";;&|;;|;&|&&|\|\||\|&|[;&|()]")
_TEST_OPERATOR = re.compile(r"[&|<>()\n;]+")
_DELIMITER = re.compile(r"""(?:[^ \t\n;&|<>()'"\\]|'[^'\n]*'|"[^"\n]*"|\\.)++""")
_OPENERS = {"if", "then", "elif", "else", "while", "until", "do", "{", "!"}
_CLOSERS = {"fi", "done", "esac", "}"}
_HEADERS = {"for", "select", "case", "function"}


@dataclass
class Outline:
    text: bytearray = field(default_factory=bytearray)
    items: list[Word | Redirect] = field(default_factory=list)
    """`w7` in the text stands for the eighth."""
    trailing: dict[int, list[Redirect]] = field(default_factory=dict)
    """The redirects of compound commands, by where in the text each command ends."""


class _Outliner:
    def __init__(self, cursor: Cursor) -> None:
        self.cursor, self.outline = cursor, Outline()
        self.tokens = ["\n", "\n"]
        self.heredocs: list[tuple[Redirect, str]] = []
        self.at_start, self.after_compound, self.in_pattern = True, False, False
        self.brackets = self.stages = 0

    def emit(self, token: str, *, starts: bool = False, closes: bool = False) -> None:
        if len(self.tokens) > MAX_TOKENS:
            raise UnreadableError("too many words")
        self.tokens.append(token)
        self.outline.text += f" {token}".encode()
        self.at_start, self.after_compound = starts or closes, closes

    def stand_in(self, item: Word | Redirect) -> None:
        self.emit(f"w{len(self.outline.items)}")
        self.outline.items.append(item)

    def read(self, to_bracket: bool) -> Outline:
        cursor = self.cursor
        while cursor.take(_BLANK) and cursor.peek():
            if cursor.skip("\n"):
                self.bodies()
                if not self.in_pattern and self.tokens[-1] not in ("\n", "|", "&&", "||"):
                    self.emit("\n", starts=True)
                    self.stages = 0
            elif self.in_pattern:
                self.pattern()
            elif (self.at_start or self.tokens[-1] == "for") and cursor.skip("(("):
                self.stand_in((read_arithmetic(cursor),))
            elif redirect := cursor.take(_REDIRECT):
                self.redirect(redirect[1], redirect[2])
            elif operator := cursor.take(_OPERATOR):
                if operator[0] == ")" and to_bracket and not self.brackets:
                    return self.outline
                self.operator(operator[0])
            elif word := read_word(cursor):
                self.word(word)
        if to_bracket:
            raise UnreadableError("a bracket is not closed")
        return self.outline

    def operator(self, token: str) -> None:
        self.brackets += (token == "(") - (token == ")")
        self.stages = self.stages + 1 if token in ("|", "|&") else 0
        if self.stages > MAX_STAGES:
            raise UnreadableError("a pipeline is too long")
        self.in_pattern = token in (";;", ";&", ";;&")
        self.emit(";;" if self.in_pattern else "|" if token == "|&" else token, starts=True, closes=token == ")")

    def word(self, word: Word) -> None:
        text, header = bare(word), self.tokens[-2]
        if text == "in" and header in ("for", "select", "case"):
            self.emit(text)
            self.in_pattern = header == "case"
        elif text == "do" and header == "for":
            self.emit(";")
            self.emit(text, starts=True)
        elif text == "{" and header == "function":
            self.emit(text, starts=True)
        elif not self.at_start:
            self.stand_in(word)
        elif text in _OPENERS or text in _CLOSERS or text in _HEADERS:
            if self.after_compound and text != "{":
                self.emit(";")
            self.emit(text, starts=text in _OPENERS, closes=text in _CLOSERS)
        elif text == "time" and not self.cursor.peek(2).endswith("-"):
            return
        else:
            self.stand_in(word)
            if text == "[[":
                self.test()

    def test(self) -> None:
        """Between `[[` and `]]` the operators are not the shell's."""
        while self.cursor.take(_BLANK) and self.cursor.peek():
            if not self.cursor.take(_TEST_OPERATOR):
                self.stand_in(word := read_word(self.cursor))
                if bare(word) == "]]":
                    return
        raise UnreadableError("a test is not closed")

    def pattern(self) -> None:
        if self.cursor.skip(")"):
            self.in_pattern = False
            self.emit("pattern )", starts=True)
        elif not (self.cursor.skip("(") or self.cursor.skip("|")):
            if not (word := read_word(self.cursor)):
                raise UnreadableError("a case pattern is not closed")
            if bare(word) == "esac":
                self.in_pattern = False
                self.emit("esac", closes=True)

    def redirect(self, descriptor: str, operator: str) -> None:
        self.cursor.take(_BLANK)
        redirect = Redirect(descriptor, operator, ())
        if operator in ("<<", "<<-") and (delimiter := self.cursor.take(_DELIMITER)):
            self.heredocs.append((redirect, delimiter[0]))
        elif target := read_word(self.cursor):
            redirect.target = target
        else:
            raise UnreadableError("a redirect has no target")
        if self.after_compound:
            self.outline.trailing.setdefault(len(self.outline.text), []).append(redirect)
        else:
            self.stand_in(redirect)

    def bodies(self) -> None:
        """As in bash, a heredoc that is never closed runs to the end."""
        cursor = self.cursor
        for redirect, written in self.heredocs:
            delimiter, lines = re.sub(r"""['"\\]""", "", written), []
            while cursor.peek():
                end = cursor.text.find("\n", cursor.at)
                end = len(cursor.text) if end < 0 else end
                line, cursor.at = cursor.text[cursor.at : end], end + 1
                line = line.lstrip("\t") if redirect.operator == "<<-" else line
                if line == delimiter:
                    break
                lines.append(line + "\n")
            body = "".join(lines)
            quoted = delimiter != written
            redirect.target = (Text(body, quoted=True),) if quoted else _expanding(cursor.over(body))
        self.heredocs = []


def _expanding(body: Cursor) -> Word:
    """Bash parses a body only when it uses it, so a stray backtick there does not spoil the script."""
    try:
        return read_quoted(body, heredoc=True)
    except UnreadableError:
        return (Variable("", quoted=True),)


def outline(cursor: Cursor, to_bracket: bool) -> Outline:
    return _Outliner(cursor).read(to_bracket)
