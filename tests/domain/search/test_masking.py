import pytest
from hypothesis import given
from hypothesis import strategies as st

from armillary.domain.search.masking import MASK, mask_links, mask_names, written_targets

BLOCK = "00000000-0000-4000-8000-000000000000"
HIDDEN = {"My Diary", "My Diary.md", "diary", BLOCK}
LINKS = [
    "[[My Diary]]",
    "![[My Diary#Monday|label]]",
    r"[[My Diary\|in a table]]",
    "[[My Diary|a [label] in brackets]]",
    '[label](My%20Diary.md#top "title")',
    '[label](My%20Diary.md "Monday (bad)")',
    "![label](<My Diary.md>)",
    r"[label](<My Diary\.md>)",
    "[a label that\nwraps](My%20Diary.md)",
    "[![label](a.png)](My%20Diary.md)",
    "[a [b [label]]](\nMy&#32;Diary.md)",
    "[label]([[My Diary]])",
    f"[label]((({BLOCK})))",
    '<a href="My Diary.md">label</a>',
    "[label](obsidian://open?vault=v&file=My%20Diary)",
]


@pytest.mark.parametrize("link", LINKS)
def test_a_link_to_a_private_note_goes_with_its_label_and_heading(link):
    text = f"[[open]] [a](b.md) é\n{link}"
    assert mask_links(text, HIDDEN) == f"[[open]] [a](b.md) é\n{MASK}"
    assert mask_links(text, {"Another"}) == text
    assert {target.text for target in written_targets(text)} & HIDDEN


@pytest.mark.parametrize(
    ("text", "sent"),
    [
        ("[^1]: See [[My Diary]].", f"[^1]: See {MASK}."),
        ("[^1]: See [it](My%20Diary.md).", f"[^1]: See {MASK}."),
        ("> [label]: My%20Diary.md", MASK),
        ("See [label][1] and [1].\n\n[1]: My%20Diary.md", f"See {MASK} and {MASK}.\n\n{MASK}"),
        ('[My Diary]: ../journal/d.md "Its title"', MASK),
        ('---\nup: "[[My Diary]]"\nall: [[[diary]], x]\n---', f'---\nup: "{MASK}"\nall: [{MASK}, x]\n---'),
        ("```\n[a [label]](My%20Diary.md)\n```", f"```\n{MASK}\n```"),
    ],
)
def test_a_link_to_a_private_note_is_masked_wherever_it_stands(text, sent):
    assert mask_links(text, HIDDEN) == sent


def test_in_logseq_a_tag_is_a_link():
    text = f"tags:: work, diary, [[My Diary]]\n- #diary, #diary2 and #[[My Diary]] (({BLOCK}))"
    assert mask_links(text, HIDDEN, logseq=True) == f"tags:: work,{MASK}, {MASK}\n- {MASK}, #diary2 and #{MASK} {MASK}"
    assert mask_links("#diary", HIDDEN) == "#diary"


@given(st.lists(st.sampled_from([*LINKS, "[", "]", "`", "$", "> ", "- ", "\n", "\n\n", "    ", "é", "[x](y)"])))
def test_no_surroundings_save_a_private_name(pieces):
    assert "Diary" not in mask_links(" ".join(pieces), HIDDEN)


def test_a_name_in_plain_text_is_masked_only_as_a_whole():
    assert mask_names("见log了, log and blogs", {"log"}) == f"见{MASK}了, {MASK} and blogs"
