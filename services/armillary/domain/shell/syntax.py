"""A script as a tree. Nodes compare by identity, so two equal commands count as two."""

from dataclasses import dataclass, field


class UnreadableError(Exception):
    """The text is not a whole script, or is too large or too deep. Half a tree would invent paths."""


@dataclass(frozen=True)
class Text:
    text: str
    quoted: bool


@dataclass(frozen=True)
class Variable:
    name: str
    quoted: bool
    index: str = ""
    operator: str = ""
    operand: "Word" = ()


@dataclass(frozen=True)
class Substitution:
    body: "Node"
    quoted: bool
    as_file: bool = False
    """`<(...)` or `>(...)`."""


@dataclass(frozen=True)
class Arithmetic:
    expression: "Word"


@dataclass(frozen=True)
class Array:
    items: tuple["Word", ...]


Part = Text | Variable | Substitution | Arithmetic | Array
Word = tuple[Part, ...]


@dataclass(eq=False)
class Redirect:
    descriptor: str
    operator: str
    target: Word
    """For a heredoc, its body."""


@dataclass(eq=False)
class Simple:
    words: list[Word] = field(default_factory=list)
    redirects: list[Redirect] = field(default_factory=list)


@dataclass(eq=False)
class Block:
    items: list["Node"]


@dataclass(eq=False)
class Chain:
    """Each link holds the `&&` or `||` before it; the first has `&&`."""

    links: list[tuple[str, "Node"]]


@dataclass(eq=False)
class Pipeline:
    stages: list["Node"]


@dataclass(eq=False)
class Subshell:
    body: "Node"


@dataclass(eq=False)
class Not:
    body: "Node"


@dataclass(eq=False)
class If:
    condition: "Node"
    then: "Node"
    otherwise: "Node"


@dataclass(eq=False)
class For:
    name: Word
    """An `Arithmetic` for `for ((...))`."""
    values: list[Word] | None
    body: "Node"


@dataclass(eq=False)
class While:
    condition: "Node"
    body: "Node"


@dataclass(eq=False)
class Case:
    subject: Word
    arms: list["Node"]


@dataclass(eq=False)
class Function:
    name: str
    body: "Node"


@dataclass(eq=False)
class Redirected:
    body: "Node"
    redirects: list[Redirect]


Node = Simple | Block | Chain | Pipeline | Subshell | Not | If | For | While | Case | Function | Redirected


def bare(word: Word) -> str:
    """The text of a word that has no quote or expansion, else nothing."""
    return word[0].text if len(word) == 1 and isinstance(word[0], Text) and not word[0].quoted else ""
