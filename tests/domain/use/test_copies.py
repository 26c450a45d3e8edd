import pytest

from armillary.domain.use.copies import Copies, Root, host_roots, note_name

NOTES = ["Café/Kiln.md", "twin.md", "Twin.md", "@memory/ops.md", "@memory (vault)/ops.md", "İ/x.md"]


def note_of(file, folder, home=None, host=2):
    own = {2: host_roots([folder], home, "kept/memory")}
    return Copies(NOTES, [Root("/vault"), Root("/data/memory", is_memory=True)], own).note_of(host, file)


@pytest.mark.parametrize(
    ("file", "folder", "home", "note"),
    [
        ("/home/a/notes/Café/Kiln.md", "/home/a/notes/", None, "Café/Kiln.md"),
        ("/Users/a/notes/Cafe\u0301/kiln.MD", "~/Notes", "/Users/a", "Café/Kiln.md"),
        ("/a/Zoe\u0308/Café/Kiln.md", "/a/Zoë", None, "Café/Kiln.md"),
        ("C:/Users/A/Notes/café/kiln.md", "c:\\users\\a\\notes", None, "Café/Kiln.md"),
        ("C:/Users/A/Notes/twin.md", "~\\Notes", "C:\\Users\\A", "twin.md"),
        ("D:/Twin.md", "D:\\", None, "Twin.md"),
        ("//nas/share/twin.md", "\\\\nas\\share", None, "twin.md"),
        ("/İİ/İ/x.md", "/İİ", None, "İ/x.md"),
        ("/n/kept/memory/ops.md", "/n", None, "@memory/ops.md"),
        ("/n/@memory/ops.md", "/n", None, "@memory (vault)/ops.md"),
        ("/data/memory/ops.md", "/n", None, "@memory/ops.md"),
        ("/vault/twin.md", "/n", None, "twin.md"),
        ("/notes-old/twin.md", "/notes", None, None),
        ("/notes/deeper/twin.md", "/notes", None, None),
        ("/notes/twin.md", "notes", None, None),
    ],
)
def test_a_file_is_matched_however_its_host_spells_it(file, folder, home, note):
    assert note_of(file, folder, home) == note
    assert note is None or note_name(file) == note_name(note)


def test_one_hosts_copy_says_nothing_of_another_host():
    assert note_of("/notes/twin.md", "/notes", host=3) is None


def test_only_markdown_that_fits_an_index_has_a_name():
    assert (note_name("/a/b.py"), note_name("/" + "界" * 500 + ".md")) == (None, None)
