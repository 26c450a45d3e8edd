"""Undirected edges, summed from what each note points at."""

from collections import defaultdict
from typing import NamedTuple

from armillary.domain.vault.catalogue import discard
from armillary.domain.vault.schemas import EdgeKind

Pair = tuple[str, str]
"""Two ids, in order."""

_PRECEDENCE: dict[EdgeKind, int] = {"frontmatter": 0, "body": 1, "tag": 2, "scan": 3}
_NONE: dict[str, "Weight"] = {}


class Weight(NamedTuple):
    kind: EdgeKind
    times: int

    def plus(self, other: "Weight | None") -> "Weight":
        if other is None:
            return self
        return Weight(min(self.kind, other.kind, key=_PRECEDENCE.__getitem__), self.times + other.times)


class Edges:
    def __init__(self) -> None:
        self._outgoing: dict[str, dict[str, Weight]] = {}
        self._incoming: dict[str, set[str]] = defaultdict(set)
        self._before: dict[Pair, Weight | None] = {}

    def point(self, source: str, targets: dict[str, Weight]) -> None:
        """Replaces all that `source` points at."""
        old = self._outgoing.get(source, _NONE)
        for target in old.keys() | targets.keys():
            pair = (source, target) if source < target else (target, source)
            if pair not in self._before:
                self._before[pair] = self.weight(pair)
            if target in targets:
                self._incoming[target].add(source)
            else:
                discard(self._incoming, target, source)
        if targets:
            self._outgoing[source] = targets
        else:
            self._outgoing.pop(source, None)

    def weight(self, pair: Pair) -> Weight | None:
        forward = self._outgoing.get(pair[0], _NONE).get(pair[1])
        backward = self._outgoing.get(pair[1], _NONE).get(pair[0])
        return forward.plus(backward) if forward else backward

    def degree(self, node: str) -> int:
        incoming = self._incoming.get(node, ())
        return len(incoming) + sum(target not in incoming for target in self._outgoing.get(node, ()))

    def take_changes(self) -> dict[Pair, Weight | None]:
        """The edges that differ since the last call. None stands for a removed one."""
        before, self._before = self._before, {}
        return {pair: now for pair, then in before.items() if (now := self.weight(pair)) != then}
