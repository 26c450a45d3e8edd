import pytest

from armillary.domain.search.masking import MASK
from armillary.domain.search.privacy import is_private
from armillary.domain.search.public import public_notes, public_size
from armillary.infra.db import transaction
from tests.support.stack import write_files

PRIVATE = "---\nprivate: true\n---\n"


@pytest.mark.parametrize(
    "text",
    [
        PRIVATE,
        "---\nPrivate: yes\n---\n",
        '---\nprivate: "true"\n---\n',
        "---\nprivate: [x]\n---\n",
        '---\n"\\x70rivate": true\n---\n',
        "---\nprivate:true\n---\n",
        "---\nprivate: false\na: b: c\n---\n",
        "---\nprivate: true\nprivate: false\n---\n",
        "---\nprivate: true\nnever closed",
        "\n---\nprivate: true\n---\n",
        "+++\nprivate = true\n+++\n",
        "title:: x\nprivate:: true\n\n- text",
    ],
)
def test_a_note_that_may_mean_to_be_private_is(text):
    assert is_private("a.md", text, [])


@pytest.mark.parametrize(
    "text",
    [
        "",
        "private: true",
        "---\nprivate: false\n---\nprivate: true",
        "---\ntags: [private]\n---\n",
        "---\na: b: c\n---\nprivate",
    ],
)
def test_a_note_that_only_uses_the_word_is_public(text):
    assert not is_private("a.md", text, [])


@pytest.mark.parametrize("folder", ["diary", "Diary/", "/diary", "./diary", "diary\\2024", ".", "/"])
def test_a_private_folder_holds_all_below_it_however_it_is_spelt(folder):
    assert is_private("Diary/2024/a.md", "", [folder])


def test_a_private_folder_is_not_a_prefix():
    assert not is_private("diary2/a.md", "", ["diary"])


def shared(vault):
    with transaction() as db:
        whole = [note.path for note in public_notes(db)]
    return [passage.path for passage in vault.passages("salary", public_only=True, limit=1)], whole


def test_private_notes_are_left_out_before_the_limit_and_the_owner_sees_them_marked(vault):
    vault.write({f"{n}.md": PRIVATE + "salary salary" for n in range(30)} | {"open.md": "one word on salary"})
    assert shared(vault) == (["open.md"], ["open.md"])
    assert {hit.path for hit in vault.search("salary", 50).hits if hit.private} == {f"{n}.md" for n in range(30)}
    with transaction() as db:
        assert public_size(db) == len("one word on salary")


def test_a_note_is_private_from_the_moment_that_its_file_is(vault):
    vault.write({"a.md": "salary salary", "b.md": "one word on salary"})
    assert shared(vault) == (["a.md"], ["a.md", "b.md"])
    write_files(vault.root, {"a.md": PRIVATE + "salary salary"})
    for catch_up in (lambda: None, vault.update_graph, vault.update_search):
        catch_up()
        assert shared(vault) == (["b.md"], ["b.md"])


def test_text_that_was_private_is_not_shared_when_its_note_turns_public(vault):
    vault.write({"a.md": PRIVATE + "salary"})
    write_files(vault.root, {"a.md": "nothing"})
    vault.update_graph()
    assert shared(vault) == ([], ["a.md"])


def test_a_folder_is_private_as_soon_as_the_setting_says_so(vault, configure):
    vault.write({"hr/a.md": "salary"})
    configure(private_folders="hr")
    assert shared(vault) == ([], [])
    vault.restart()
    vault.write({})
    assert vault.search("salary").hits[0].private


def sent(vault, query):
    """All that could leave for a query: the passages, and every whole note."""
    with transaction() as db:
        return repr(vault.passages(query, public_only=True)) + repr(public_notes(db))


def test_a_passage_keeps_no_label_or_heading_of_a_link_to_a_private_note(vault):
    filler = "\n\n".join(f"Paragraph {n} says nothing much at all, at some length." for n in range(60))
    hub = f"# On [[hr|zebra]]\n## After [[hr#Zebra]]\nThe garage, and [zebra](hr.md).\n\n{filler}\n\nA cellar. ![[hr]]"
    vault.write({"hr.md": PRIVATE + "salary", "hub.md": hub})
    (garage,), (cellar,) = (vault.passages(word, public_only=True) for word in ("garage", "cellar"))
    assert (garage.title, garage.headings) == (f"On {MASK}", (f"After {MASK}",))
    assert (garage.text.startswith(f"The garage, and {MASK}."), cellar.text.endswith(f"A cellar. {MASK}")) == (
        True,
    ) * 2
    assert "zebra" not in sent(vault, "garage cellar paragraph").lower()
    assert vault.passages("zebra", public_only=True) == []


def test_a_link_is_masked_before_the_indexer_has_seen_it_or_its_target(vault, configure):
    configure(private_folders="hr")
    notes = {"old.md": "x", "hr/pay.md": "---\naliases: [Zebra one]\n---\n", "hr/zebra.png": b"png"}
    vault.write(notes | {"a.md": "A garage. [[old|zebra]] [[zebra two]] [[ghost]]", "b.md": "A garage."})
    b = "[[pay|zebra]] [[Zebra One]] ![[zebra.png]] [[zebra three]] [[a]] `[[ -f x ]]`"
    new = dict.fromkeys(("old.md", "zebra two.md", "far/zebra three.md"), PRIVATE)
    write_files(vault.root, new | {"b.md": b})
    said = sent(vault, "garage")
    assert "zebra" not in said.lower()
    assert [kept in said for kept in ("[[ghost]]", "[[a]] `[[ -f x ]]`")] == [True, True]


def test_a_logseq_tag_of_a_private_page_is_masked(vault):
    pages = {
        "pages/Affair.md": "private:: true\nalias:: zebra\n",
        "pages/a.md": "tags:: zebra\n\n- A garage #Affair #ok",
    }
    write_files(vault.root, {"logseq/config.edn": "{}"})
    vault.restart()
    vault.write(pages)
    said = sent(vault, "garage")
    assert ("zebra" in said, "Affair" in said, "#ok" in said) == (False, False, True)


def test_a_topic_file_never_leaves_as_a_note_and_a_document_may(vault, configure, tmp_path):
    configure(memory_dir=tmp_path / "memory")
    vault.restart()
    write_files(tmp_path / "memory", dict.fromkeys(("ops.md", "archive/ops.md", "documents/d.md"), "- salary"))
    vault.write({"a.md": "See [[ops]]."})
    assert shared(vault) == (["@memory/documents/d.md"], ["@memory/documents/d.md", "a.md"])
    assert len(vault.passages("salary", public_only=True)) == 1
    assert "[[ops]]" in sent(vault, "see")
