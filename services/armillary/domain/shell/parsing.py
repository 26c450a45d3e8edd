"""Text to a tree, by way of its outline and tree-sitter-bash."""

from collections.abc import Iterable

import tree_sitter
import tree_sitter_bash

from armillary.domain.shell import syntax
from armillary.domain.shell.outline import Outline, outline
from armillary.domain.shell.syntax import Block, Node, Redirect, UnreadableError, Word
from armillary.domain.shell.words import MAX_DEPTH, Cursor

MAX_SCRIPT = 64 * 1024
_BASH = tree_sitter.Language(tree_sitter_bash.language())
Branch = tree_sitter.Node


def parse(text: str) -> Node:
    if len(text) > MAX_SCRIPT:
        raise UnreadableError("too long")
    try:
        return _script(Cursor(text, _script), False)
    except RecursionError:
        raise UnreadableError("nested too deeply") from None


def _script(cursor: Cursor, to_bracket: bool) -> Node:
    if cursor.depth > MAX_DEPTH:
        raise UnreadableError("nested too deeply")
    cursor.depth += 1
    found = outline(cursor, to_bracket)
    cursor.depth -= 1
    tree = tree_sitter.Parser(_BASH).parse(bytes(found.text) + b"\n")
    if tree is None or tree.root_node.has_error:
        raise UnreadableError("not valid shell")
    return _Builder(found).block(tree.root_node.children)


def _field(branch: Branch, name: str) -> Branch:
    if (child := branch.child_by_field_name(name)) is None:
        raise UnreadableError(f"a {branch.type} has no {name}")
    return child


class _Builder:
    def __init__(self, found: Outline) -> None:
        self.outline = found

    def items(self, branch: Branch) -> list[Word | Redirect]:
        names = self.outline.text[branch.start_byte : branch.end_byte].split()
        if not all(name[1:].isdigit() for name in names):
            raise UnreadableError("a keyword is out of place")
        return [self.outline.items[int(name[1:])] for name in names]

    def word(self, branch: Branch) -> Word:
        item = self.items(branch)[0]
        if isinstance(item, Redirect):
            raise UnreadableError("a redirect is out of place")
        return item

    def block(self, branches: Iterable[Branch]) -> Node:
        nodes: list[Node] = []
        for branch in branches:
            if branch.is_named:
                nodes.append(self.node(branch))
            elif branch.type == "&" and nodes:
                nodes[-1] = syntax.Subshell(nodes[-1])
        return nodes[0] if len(nodes) == 1 else Block(nodes)

    def node(self, branch: Branch) -> Node:
        match branch.type:
            case "command":
                items = self.items(branch)
                words = [item for item in items if not isinstance(item, Redirect)]
                return syntax.Simple(words, [item for item in items if isinstance(item, Redirect)])
            case "list":
                return self.chain(branch)
            case "pipeline":
                stages = [self.node(child) for child in branch.named_children]
                return syntax.Pipeline(stages)
            case "negated_command":
                return syntax.Not(self.block(branch.children))
            case "function_definition":
                name = syntax.bare(self.word(_field(branch, "name")))
                return syntax.Function(name, self.node(_field(branch, "body")))
        compound, redirects = self.compound(branch), self.outline.trailing.get(branch.end_byte)
        return syntax.Redirected(compound, redirects) if redirects else compound

    def chain(self, branch: Branch) -> Node:
        links, waiting, operator = [], [branch], "&&"
        while waiting:
            if (branch := waiting.pop()).type == "list":
                waiting += reversed(branch.children)
            elif branch.is_named:
                links.append((operator, self.node(branch)))
            else:
                operator = branch.type
        return syntax.Chain(links)

    def compound(self, branch: Branch) -> Node:
        children = branch.children
        match branch.type:
            case "compound_statement":
                return self.block(children)
            case "subshell":
                return syntax.Subshell(self.block(children))
            case "if_statement":
                return self.condition(children)
            case "while_statement":
                return syntax.While(self.block(children[:-1]), self.block(children[-1].children))
            case "for_statement":
                listed = any(child.type == "in" for child in children)
                values = [self.word(value) for value in branch.children_by_field_name("value")] if listed else None
                return syntax.For(self.word(_field(branch, "variable")), values, self.block(children[-1].children))
            case "case_statement":
                arms = [self.block(child.children[2:]) for child in children if child.type == "case_item"]
                return syntax.Case(self.word(_field(branch, "value")), arms)
        raise UnreadableError(f"a {branch.type} is out of place")

    def condition(self, children: list[Branch]) -> Node:
        clauses = [child for child in children if child.type in ("elif_clause", "else_clause")]
        own = [child for child in children if child not in clauses]
        node: Node = Block([])
        for parts in reversed([own, *(clause.children for clause in clauses)]):
            then = next((at for at, part in enumerate(parts) if part.type == "then"), None)
            if then is None:
                node = self.block(parts)
            else:
                node = syntax.If(self.block(parts[:then]), self.block(parts[then:]), node)
        return node
