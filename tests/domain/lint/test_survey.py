import random

from armillary.domain.lint import likeness, survey
from armillary.domain.vault.roots import Roots
from tests.support.linting import GITHUB_TOKEN, Linted


def test_after_any_edits_the_report_is_that_of_a_fresh_look(tmp_path):
    chance = random.Random(5)
    paths = ["README.md", "Kiln firing.md", "a/Kiln firing.md", "a/Glazes.md", "Glazes 2.md", "Glazes.md", "p.png"]
    pieces = ["[[Kiln fring]]", "[[Glazes#Blue]]", "# Blue", "![[p.png]]", "[[Bisque]]", "[[a/Glazes]]", GITHUB_TOKEN]
    heads = ["", "", "---\naliases: [Bisque]\n---\n", "---\ntype: template\n---\n", "---\na: b: c\n---\n"]
    vault, rules = Linted(tmp_path), set()
    for _ in range(80):
        text = chance.choice(heads) + "\n".join(chance.sample(pieces, chance.randint(0, 3)))
        vault.edit({chance.choice(paths): text if chance.random() < 0.75 else None})
        assert vault.report == Linted(tmp_path).report
        rules |= {one.rule for one in vault.report.findings}
    assert len(rules) >= 8


def test_an_edit_costs_a_reading_of_that_note_alone(tmp_path, monkeypatch):
    monkeypatch.setattr(survey, "CLOCK_GRAIN_NS", 0)
    vault = Linted(tmp_path, {f"n{n}.md": f"# Part\n[[n{(n + 1) % 9}#Part]] [[Gone]]" for n in range(9)})
    read, real = set(), Roots.read
    monkeypatch.setattr(Roots, "read", lambda roots, path: read.add(path) or real(roots, path))
    vault.edit({"n4.md": "# Another heading"})
    assert (read, vault.paths("broken-anchor")) == ({"n4.md"}, ["n3.md"])
    vault.edit({"n5.md": "[[n4#Gone]]"})
    assert (read, vault.paths("broken-anchor")) == ({"n4.md", "n5.md"}, ["n3.md", "n5.md"])


def test_a_typo_is_found_among_thousands_of_names_by_comparing_a_few(monkeypatch):
    chance = random.Random(3)
    words = ["".join(chance.choices("bcdfghklmnprst", k=3)) + chance.choice(["ion", "ate", "ery"]) for _ in range(300)]
    names = [" ".join(chance.sample(words, 3)) for _ in range(2_000)]
    compared, real = [], likeness._compare
    monkeypatch.setattr(likeness, "_compare", lambda *pair: compared.append(pair) or real(*pair))
    known = likeness.Names(names)
    for name in names[:50]:
        assert (name, "typo") in known.near(name[:9] + name[10:])
    assert len(compared) <= 50 * 2 * likeness.MAX_COMPARED
