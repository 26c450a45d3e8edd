from armillary.domain.search.chunks import CHUNK_CHARACTERS, Chunk, chunk_note
from armillary.domain.vault.flavour import Flavour
from armillary.domain.vault.frontmatter import split_frontmatter


def chunks(text):
    return chunk_note("Plan", split_frontmatter(text), Flavour())


def test_a_chunk_knows_its_headings_and_the_readers_anchor():
    text = "# Plan\nintro\n## Set-up & go\n### Notes\none\n```\n# code\n```\n## Later\n## Notes\ntwo"
    assert chunks(text) == [
        Chunk((), None, "intro"),
        Chunk(("Set-up & go", "Notes"), "notes", "one\n# code"),
        Chunk(("Later",), "later", ""),
        Chunk(("Notes",), "notes--2", "two"),
    ]


def test_a_chunk_says_what_the_page_shows():
    text = (
        "---\ndescription: Short\nstatus: [open]\n---\n**Bold** [[x|label]] [site](https://a.example) %%hidden%%\n\n"
        "- [x] done\n\n| a | b |\n|-|-|\n| 1 | 2 |\n\n<div>inside</div>\n\nend[^1]\n\n[^1]: foot"
    )
    assert [line.strip() for line in chunks(text)[0].text.split("\n") if line.strip()] == [
        *("Short", "Bold label site (https://a.example)", "- [x] done", "a | b", "1 | 2", "inside", "end", "foot"),
        "status: open",
    ]


def test_long_text_is_cut_at_sentences_and_loses_nothing():
    text = " ".join(f"Sentence number {n} ends here." for n in range(200))
    found = [chunk.text for chunk in chunks(text)]
    assert " ".join(found) == text
    assert all(piece.endswith(".") and len(piece) <= CHUNK_CHARACTERS * 1.25 for piece in found)
    assert "".join(chunk.text for chunk in chunks("字" * 5000)) == "字" * 5000


def test_an_empty_note_has_a_chunk_and_endless_headings_have_few():
    assert chunks("") == [Chunk((), None, "")]
    found = chunks("## h\n" * 5000 + "last")
    assert len(found) < 2100
    assert found[-1].text.endswith("last")
