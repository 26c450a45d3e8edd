import pytest

from armillary.domain.vault.frontmatter import split_frontmatter

BOMB = "a0: &a0 [x, x]\n" + "".join(f"a{i + 1}: &a{i + 1} [{f'*a{i}, ' * 9}]\n" for i in range(9))


@pytest.mark.parametrize(
    ("written", "value"),
    [
        *((text, text) for text in ("no", "on", "12:30", "2031-13-45", "1_000", ".nan", "1e999", "9" * 30, "{{date}}")),
        ("0123", 123),
        ("0x1f", 31),
        ("-1.5e2", -150.0),
        ("True", True),
        ("~", None),
        ("'3'", "3"),
        ("!!str 3", "3"),
        ("!!python/name:os.getcwd x", "x"),
        ('"a\\0b"', "ab"),
        (">\n  one\n  two", "one two\n"),
        ("[&a {b: 1}, *a]", [{"b": 1}, {"b": 1}]),
    ],
)
def test_values_are_read_as_yaml_1_2(written, value):
    document = split_frontmatter(f"---\nkey: {written}\n---\n")
    assert (document.properties, document.warning) == ({"key": value}, None)
    assert type(document.properties["key"]) is type(value)


def test_any_key_is_allowed_and_stays_text():
    assert list(split_frontmatter("---\ncontent: 1\nno: 2\n07: 3\nnull: 4\n---").properties) == [
        "content",
        "no",
        "07",
        "null",
    ]


@pytest.mark.parametrize("text", ["\n---\na: 1\n---\nx", "---\na: 1\nx", "----\na: 1\n----\nx"])
def test_without_both_fences_in_place_all_is_body(text):
    document = split_frontmatter(text)
    assert (document.body, document.properties, document.warning) == (text, {}, None)


def test_an_empty_block_means_no_properties():
    document = split_frontmatter("---\n---\nx\n---\n")
    assert (document.body, document.properties, document.warning) == ("x\n---\n", {}, None)


@pytest.mark.parametrize(
    ("block", "reason"),
    [
        ("ok: 1\na: b: c", "on line 3"),
        ("a: @b", "not valid YAML"),
        ("a: \x01", "not valid YAML"),
        ("a: &a [*a]", "no earlier anchor"),
        ("a: " + "[" * 21 + "]" * 21, "20 levels"),
        ("a: " + "[" * 50_000, "nest"),
        ("a0: &a0 []\n" + "".join(f"a{i + 1}: &a{i + 1} [*a{i}]\n" for i in range(30)), "20 levels"),
        (BOMB, "expand"),
        ("a: &a 1\nb: [" + "*a, " * 101 + "]", "100 YAML aliases"),
        ("a: " + "x" * 100_000, "longer than"),
    ],
    ids=lambda value: value[:16],
)
def test_a_bad_or_hostile_block_is_refused_and_the_body_kept(block, reason):
    document = split_frontmatter(f"---\n{block}\n---\nbody")
    assert (document.body, document.properties) == ("body", {})
    assert reason in document.warning


def test_a_repeated_key_warns_and_the_last_wins():
    document = split_frontmatter("---\na: 1\na: 2\n---")
    assert document.properties == {"a": 2}
    assert "`a`" in document.warning


def test_prose_between_two_rules_stays_in_the_body():
    assert "some words" in split_frontmatter("---\nsome words\n---\nmore").body
