import pytest

from armillary.domain.vault.captures import count_lines, split_captures


@pytest.mark.parametrize(
    ("body", "captures"),
    [
        ("", []),
        ("# Inbox\n\n<!-- how\n\nto -->\n\na\nb\n \n\nc\n", ["a\nb", "c"]),
        ("# Inbox\nright under it", ["right under it"]),
        ("#tag first\n\n## Monday", ["#tag first", "## Monday"]),
        ("<!-- one -->\n\na <!-- two -->", ["a <!-- two -->"]),
        ("é\n```sh\n# a\n\nb\n```\n\nc", ["é\n```sh\n# a\n\nb\n```", "c"]),
        ("````\n```\n\n````\n\nc", ["````\n```\n\n````", "c"]),
        ("- a\n  ~~~\n\n  b\n  ~~~\n\nc", ["- a\n  ~~~\n\n  b\n  ~~~", "c"]),
        ("`<!-- code -->` stays", ["`<!-- code -->` stays"]),
        ("<!-- never closed\n\na", ["<!-- never closed", "a"]),
    ],
)
def test_captures_are_split_at_blank_lines_outside_code(body, captures):
    assert split_captures(body) == captures


def test_only_lines_with_text_are_counted():
    assert count_lines(["a\nb", "```\n\n```"]) == 4
