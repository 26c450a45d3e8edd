import random
from itertools import combinations

import pytest

from armillary.domain.exploring.headings import links_by_section
from armillary.domain.exploring.louvain import partition
from armillary.domain.vault.flavour import Flavour


def sections(body):
    return {name: [target.text for target in links] for name, links in links_by_section(body, Flavour()).items()}


def test_cliques_joined_by_one_link_are_communities_led_by_their_best_linked_member():
    edges = [(a, b, 1) for names in ("abcde", "wxyz") for a, b in combinations(names, 2)]
    assert partition([*edges, ("e", "w", 1), ("c", "leaf", 1)]) == [["c", "a", "b", "d", "e", "leaf"], list("wxyz")]
    assert partition([]) == partition([("a", "a", 1)]) == []


def test_communities_do_not_depend_on_the_order_or_direction_of_edges():
    chance = random.Random(1)
    edges = [(f"n{a}", f"n{b}", chance.randint(1, 9)) for a, b in chance.sample(list(combinations(range(60), 2)), 130)]
    found = partition(edges)
    assert sorted(node for members in found for node in members) == sorted({end for edge in edges for end in edge[:2]})
    chance.shuffle(edges)
    assert partition([(b, a, count) for a, b, count in edges]) == found


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("# Index\n[[top]]\n## A\n[[a]]\n### Deep\n[d](d.md)\n## B `c`\n[[b]]", {"A": ["a", "d.md"], "B c": ["b"]}),
        ("A\n=\n[[a]]\n# B\n[[b]] [web](https://example.org) [[#A]]", {"A": ["a"], "B": ["b"]}),
        ("# Index\n- [a](a.md)\n- [b](b.md)", {}),
        ("## A\n[[a]]\n```\n## Code\n```\n[[b]]\n## Empty\n## B\n[[c]]", {"A": ["a", "b"], "B": ["c"]}),
        ("", {}),
    ],
)
def test_sections_are_the_outermost_headings_that_divide_the_links(body, expected):
    assert sections(body) == expected
