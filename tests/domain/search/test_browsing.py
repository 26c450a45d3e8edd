import pytest

from armillary.domain.search import browsing
from armillary.domain.search.masking import MASK
from armillary.infra.db import transaction
from armillary.infra.errors import NotFoundError
from tests.support.stack import write_files

PRIVATE = "---\nprivate: true\naliases: [Zebra]\n---\n"


def listed(folder=None, tag=None, after=None):
    with transaction() as db:
        return [note.path for note in browsing.list_notes(db, folder, tag, after)]


def opened(name):
    with transaction() as db:
        return browsing.open_note(db, name).path


def counted():
    with transaction() as db:
        return browsing.count_tags(db)


def test_a_note_opens_by_path_or_link_as_if_private_ones_were_not_there(vault):
    vault.write({"twin.md": PRIVATE, "deep/twin.md": "x", "C# tips.md": "x", "hr/pay.md": PRIVATE})
    assert {opened(name) for name in ("twin", "twin.md", "[[Twin#Top|it]]", "deep/twin")} == {"deep/twin.md"}
    assert opened("C# tips") == "C# tips.md"
    for name in ("pay", "hr/pay.md", "hr/../hr/pay.md", "/hr/pay", "Zebra", "../vault/hr/pay.md", "\0", "#"):
        with pytest.raises(NotFoundError):
            opened(name)


def test_a_listing_goes_on_past_any_number_of_notes_just_made_private(vault):
    many = [f"b/{number:03}.md" for number in range(120)]
    vault.write(dict.fromkeys(["a.md", *many, "c/d.md"], "#top/sub"))
    write_files(vault.root, dict.fromkeys(many, PRIVATE + "#top/sub"))
    assert (listed(), listed(after="a.md"), listed("c", "#Top"), listed("b")) == (
        ["a.md", "c/d.md"],
        ["c/d.md"],
        ["c/d.md"],
        [],
    )
    assert counted() == {"top/sub": 2}


def test_a_tag_that_is_a_link_to_a_private_note_is_neither_counted_nor_found(vault):
    vault.write(
        {
            "affair.md": PRIVATE + "#secret #shared",
            "a.md": '---\ntags: ["[[affair]]", shared]\n---\n',
            "c.md": '---\ntags: ["[[Zebra]]"]\n---\n',
            "d.md": "[on #zebra](affair.md)",
            "b.md": "#old",
        }
    )
    write_files(vault.root, {"b.md": "#new"})
    assert counted() == {"shared": 1, "new": 1}
    assert (listed(tag="affair"), listed(tag="shared")) == ([], ["a.md"])


def test_backlinks_leave_out_private_notes_and_their_names(vault):
    notes = {
        "hub.md": "[[hub]]",
        "affair.md": PRIVATE + "[[hub]]",
        "a.md": "See [[affair|zebra]] and [[hub]].",
        "b.md": "[[hub]]",
    }
    vault.write(notes)
    write_files(vault.root, {"b.md": "No longer."})
    with transaction() as db:
        found = list(browsing.backlinks(db, browsing.open_note(db, "hub"), None))
    assert [(link.source.path, link.excerpts) for link in found] == [("a.md", [f"See {MASK} and hub."])]
