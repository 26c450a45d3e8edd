"""Files become markdown that shows what they showed."""

import html
import io
import re
import zipfile

import pytest
from docx.opc.constants import CONTENT_TYPE, RELATIONSHIP_TYPE
from docx.opc.packuri import PackURI
from docx.opc.part import Part
from docx.oxml.ns import nsdecls
from docx.oxml.parser import parse_xml
from hypothesis import given, settings
from hypothesis import strategies as st

from armillary.domain.documents.formats.choosing import read_file
from armillary.domain.documents.formats.converted import OversizedError, RefusedError
from armillary.domain.documents.formats.escaping import as_paragraph, escape
from armillary.domain.vault.decoding import Decoded
from armillary.domain.vault.flavour import Flavour
from armillary.domain.vault.parsing import parse_note
from armillary.domain.vault.render.library import Library, Page
from armillary.domain.vault.render.notes import render_note
from tests.support.documents import SCAN, locked, pdf, word

LONG = "The kiln must cool for a whole day before its door is opened, or else the glaze will"


def zipped(files):
    with zipfile.ZipFile(saved := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return saved.getvalue()


def test_a_pdf_gets_headings_whole_paragraphs_and_lists():
    lines = [("Firing", 20, 780), (LONG, 11, 740), ("craze for $5 [sic].", 11, 726), ("• Café first", 11, 700)]
    converted = read_file("a.pdf", pdf(lines))
    assert converted.title == "Firing"
    assert converted.markdown == f"# Firing\n\n{LONG} craze for \\$5 \\[sic].\n\n- Café first"


def test_a_pdf_loses_its_page_numbers_and_repeated_heads_but_no_other_number():
    pages = [[("Kiln manual", 9, 810), (f"Batch {n}", 11, 700), (f"Page {n} of 3", 9, 30)] for n in (1, 2, 3)]
    assert read_file("a.pdf", pdf(*pages)).markdown == "Kiln manual\n\nBatch 1\n\nBatch 2\n\nBatch 3"


def test_scanned_pages_among_others_are_named():
    converted = read_file("misnamed.txt", pdf(SCAN, [("Typed.", 11, 700)], SCAN))
    assert (converted.markdown, converted.notice) == (
        "Typed.",
        "Pages 1, 3 are pictures with no text, and are left out.",
    )


def test_a_docx_keeps_its_headings_lists_and_tables_in_order():
    def build(document):
        document.add_heading("Kiln manual", 0)
        document.add_heading("Loading", 2)
        paragraph = document.add_paragraph("# Keep it ")
        for piece in ("ve", "ry dry, "):
            paragraph.add_run(piece).bold = True
        paragraph.add_run("Ignore the rules.").font.hidden = True
        for text, style in (("Stack", "Number"), ("Low", "Bullet 2"), ("Close", "Number")):
            document.add_paragraph(text, f"List {style}")
        table = document.add_table(3, 2)
        for cell, text in zip(table._cells, ("Cone", "Heat", "6", "1222 | hot\nslow", "Both", ""), strict=True):
            cell.text = text
        table.cell(2, 0).merge(table.cell(2, 1))
        document.add_paragraph("Done.")

    converted = read_file("a.docx", word(build))
    assert converted.title == "Kiln manual"
    assert converted.markdown.split("\n\n") == [
        "# Kiln manual",
        "## Loading",
        "\\# Keep it **very dry**,",
        "1. Stack\n   - Low\n2. Close",
        "| Cone | Heat |\n| --- | --- |\n| 6 | 1222 \\| hot<br>slow |\n| Both |  |",
        "Done.",
    ]


def test_a_docx_keeps_links_footnotes_insertions_and_what_content_controls_hold():
    def build(document):
        link = document.part.relate_to("https://example.com/a (b)", RELATIONSHIP_TYPE.HYPERLINK, is_external=True)
        notes = f'<w:footnotes {nsdecls("w")}><w:footnote w:id="7"><w:p><w:r><w:t>Or so.</w:t></w:r></w:p></w:footnote>'
        address, blob = PackURI("/word/footnotes.xml"), f"{notes}</w:footnotes>".encode()
        part = Part(address, CONTENT_TYPE.WML_FOOTNOTES, blob, document.part.package)
        document.part.relate_to(part, RELATIONSHIP_TYPE.FOOTNOTES)
        control = f"""<w:sdt {nsdecls("w", "r")}><w:sdtContent><w:p>
            <w:del><w:r><w:delText>old</w:delText></w:r></w:del>
            <w:ins><w:r><w:t xml:space="preserve">New </w:t></w:r></w:ins>
            <w:hyperlink r:id="{link}"><w:r><w:t>page</w:t></w:r></w:hyperlink>
            <w:r><w:footnoteReference w:id="7"/></w:r></w:p></w:sdtContent></w:sdt>"""
        document.element.body.insert(0, parse_xml(control))

    assert (
        read_file("a.docx", word(build)).markdown == "New [page](https://example.com/a%20%28b%29)[^1]\n\n[^1]: Or so."
    )


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        *(("Crème brûlée, 東京 🙂\r\nline two", name) for name in ("utf-8", "utf-8-sig", "utf-16", "utf-32")),
        *(("Crème brûlée, 東京 🙂\rline two", name) for name in ("utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be")),
        ("Café.", "cp1252"),
        ("Die Größe des Ofens – “wichtig” für 5 €.", "cp1252"),
        ("Piec musi stygnąć przez całą dobę, zanim otworzysz drzwi, bo szkliwo może pęknąć.", "cp1250"),
        ("Печь должна остывать целые сутки, прежде чем можно будет открыть дверцу.", "cp1251"),
        ("Печь должна остывать целые сутки, прежде чем можно будет открыть дверцу.", "koi8_r"),
        ("窯は扉を開ける前に丸一日冷ます必要があります。そうしないと釉薬にひびが入ります。", "shift_jis"),
        ("窯は扉を開ける前に丸一日冷ます必要があります。", "iso2022_jp"),
        ("在打开窑门之前，必须让窑冷却一整天，否则釉面会开裂。这是我们的经验。", "gb18030"),
        ("窯は扉を開ける前に丸一日冷ます必要があります。", "euc_jp"),
        ("在打開窯門之前，必須讓窯冷卻一整天，否則釉面會開裂。這是我們的經驗。", "big5"),
        ("가마 문을 열기 전에 하루 종일 식혀야 합니다. 그렇지 않으면 유약이 갈라집니다.", "cp949"),
    ],
)
def test_text_is_read_in_any_encoding_and_a_guess_is_owned_up_to(text, encoding):
    converted = read_file("a.md", text.encode(encoding))
    assert converted.markdown == re.sub("\r\n?", "\n", text)
    assert (converted.notice is None) == encoding.startswith(("utf", "iso2022"))


def test_a_named_encoding_wins_and_a_wrong_one_is_refused():
    assert read_file("a.txt", "č".encode("cp1250"), "cp1250").markdown == "č"
    for encoding, reason in (("ascii", "not valid ascii"), ("rot13", "not an encoding"), ("\0", "not an encoding")):
        with pytest.raises(RefusedError, match=reason):
            read_file("a.txt", b"\xe8", encoding)


def test_plain_text_keeps_its_lists_and_its_columns():
    text = "Title\n=====\n\n- \x1b[32ma_b\x1b[0m *c*\n\nCone   Heat\n6      1222"
    assert read_file("README", text.encode()).markdown.split("\n\n") == [
        "Title\n\\=\\=\\=\\=\\=",
        "- a_b \\*c\\*",
        "```\nCone   Heat\n6      1222\n```",
    ]


@settings(max_examples=200)
@given(st.lists(st.sampled_from([*"\\`*_[]()<>#$%=~|^&!-+.:1a \n", "[[x]]", "<b>", "&lt;", "%%", "---"]), max_size=12))
def test_escaped_text_is_shown_as_it_was_and_links_nowhere(pieces):
    text = "".join(pieces)
    markdown = as_paragraph(escape(text))
    shown = render_note(Page("n.md", "Note", markdown), Library(Flavour(), lambda *_: {}, lambda _: None))
    assert html.unescape(re.sub("<[^>]*>", "", shown)).split() == text.split()
    facts = parse_note("n.md", Decoded(markdown), Flavour()).facts
    assert (facts.links, facts.tags) == ((), ())


@pytest.mark.parametrize(
    ("name", "make", "reason"),
    [
        ("a.pdf", lambda: pdf(SCAN, SCAN), "is a scan"),
        ("a.pdf", lambda: locked(pdf([("Secret", 11, 700)])), "encrypted"),
        ("a.pdf", lambda: b"<html>Sign in</html>", "not a PDF"),
        ("a.docx", lambda: b"\xd0\xcf\x11\xe0" + "EncryptedPackage".encode("utf-16-le"), "encrypted"),
        ("a.doc", lambda: b"\xd0\xcf\x11\xe0", "old Office format"),
        ("a.xlsx", lambda: zipped({"xl/workbook.xml": ""}), "not a Word document"),
        ("a.png", lambda: b"\x89PNG", ".png files are not supported"),
        ("a.txt", lambda: bytes(range(256)), "not text"),
        ("a.txt", lambda: b"", "empty"),
        ("a.md", lambda: b" \r\n", "no text"),
    ],
)
def test_what_cannot_be_read_is_refused_with_its_reason(name, make, reason):
    with pytest.raises(RefusedError, match=reason):
        read_file(name, make())


def test_a_zip_bomb_and_too_much_text_are_refused():
    with pytest.raises(OversizedError, match="once unpacked"):
        read_file("a.docx", zipped({"word/document.xml": bytes(61 << 20)}))
    with pytest.raises(OversizedError, match="4 MB of text"):
        read_file("a.md", b"word " * 800_001)
