"""Finds communities. Run as a program, it reads weighted edges as JSON and writes the communities."""

import json
import sys
from collections.abc import Iterable

import networkx as nx


def partition(edges: Iterable[tuple[str, str, int]]) -> list[list[str]]:
    """The largest first, each with its best linked members first. The order of `edges` does not matter."""
    pairs = sorted((min(a, b), max(a, b), count) for a, b, count in edges if a != b)
    if not pairs:
        return []
    # networkx walks sets, whose order is the same in every process for integers but not for strings.
    ids = sorted({end for a, b, _ in pairs for end in (a, b)})
    numbers = {id_: number for number, id_ in enumerate(ids)}
    graph: nx.Graph[int] = nx.Graph()
    graph.add_nodes_from(range(len(ids)))
    # A link made fifty times is a closer tie than one made once, but not fifty times closer.
    graph.add_weighted_edges_from((numbers[a], numbers[b], count.bit_length() or 1) for a, b, count in pairs)

    def ranked(members: set[int]) -> list[str]:
        return [ids[each] for each in sorted(members, key=lambda each: (-len(members.intersection(graph[each])), each))]

    found = map(ranked, nx.community.louvain_communities(graph, seed=0))
    return sorted(found, key=lambda members: (-len(members), members[0]))


if __name__ == "__main__":
    json.dump(partition(json.loads(sys.stdin.buffer.read())), sys.stdout)
