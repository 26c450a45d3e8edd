"""A PDF's text layer, as lines with their places on the page."""

import ctypes
import math
import re
import unicodedata
from collections.abc import Iterator
from contextlib import closing

import pypdfium2 as pdfium  # type: ignore[import-untyped]
import pypdfium2.raw as raw  # type: ignore[import-untyped]

from armillary.domain.documents.formats.converted import (
    MAX_TEXT_BYTES,
    TOO_MUCH_TEXT,
    Converted,
    OversizedError,
    RefusedError,
)
from armillary.domain.documents.formats.escaping import printable
from armillary.domain.documents.formats.pdf_layout import Line, lay_out

MAX_PAGES = 3_000
STAMP_CHARACTERS = 60
"""A page that is one picture and no more text than this is a scan, with a page number or a scanner's mark."""
OCR = "Run it through OCR first, such as ocrmypdf"
_BROKEN_WORD = ("\x02", "\ufffe")
_LIGATURE = re.compile("[\ufb00-\ufb06]")
_UNMAPPED = re.compile("[\ue000-\uf8ff\ufffd]")
_NO_TITLE = re.compile(r"|untitled|microsoft word - .*|.*\.(?:docx?|dvi|indd|odt|pdf|tex)", re.IGNORECASE)


def read_pdf(data: bytes) -> Converted:
    with closing(_open(data)) as document:
        if len(document) > MAX_PAGES:
            raise OversizedError(f"it has more than {MAX_PAGES:,} pages. Split it, and import the parts")
        pages, scanned, characters = [], [], 0
        for number in range(len(document)):
            with closing(document[number]) as page, closing(page.get_textpage()) as layer:
                if (characters := characters + layer.count_chars()) > MAX_TEXT_BYTES:
                    raise OversizedError(TOO_MUCH_TEXT)
                lines = list(_lines(layer))
                if sum(len(line.text) for line in lines) <= STAMP_CHARACTERS and _is_picture(page):
                    scanned.append(number + 1)
                elif lines:
                    pages.append(lines)
        title = printable(document.get_metadata_value("Title")).strip()
    if not pages:
        raise RefusedError(f"it is a scan, with no text to read. {OCR}" if scanned else "it holds no text")
    markdown = lay_out(pages)
    if 2 * len(_UNMAPPED.findall(markdown)) > len(markdown):
        raise RefusedError(f"its fonts do not say which letters they draw. {OCR}")
    if _NO_TITLE.fullmatch(title):
        heading = re.match("# (.*)", markdown)
        title = re.sub(r"\\(\W|_)", r"\1", heading[1]) if heading else ""
    return Converted("pdf", markdown, title, notice=_left_out(scanned))


def _open(data: bytes) -> pdfium.PdfDocument:
    try:
        return pdfium.PdfDocument(data)
    except pdfium.PdfiumError as error:
        if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
            raise RefusedError("it is encrypted. Save a copy without its password, and import that") from None
        raise


def _is_picture(page: pdfium.PdfPage) -> bool:
    pictures = (picture.get_bounds() for picture in page.get_objects([raw.FPDF_PAGEOBJ_IMAGE]))
    area = sum((right - left) * (top - bottom) for left, bottom, right, top in pictures)
    return bool(area > page.get_width() * page.get_height() / 4)


def _left_out(pages: list[int]) -> str | None:
    if len(pages) < 2:
        return f"Page {pages[0]} is a picture with no text, and is left out." if pages else None
    listed = ", ".join(map(str, pages[:8])) + (f" and {len(pages) - 8:,} more" if len(pages) > 8 else "")
    return f"Pages {listed} are pictures with no text, and are left out."


def _lines(layer: pdfium.PdfTextPage) -> Iterator[Line]:
    # Character by character, since positions in the page's text as a whole do not match those of its boxes.
    codes = (raw.FPDFText_GetUnicode(layer, index) for index in range(layer.count_chars()))
    characters = "".join(chr(code) if code < 0x110000 else "\ufffd" for code in codes)
    for found in re.finditer("[^\\s\x02\ufffe](?:[^\r\n\x02\ufffe]*[^\\s\x02\ufffe])?", characters):
        text = found[0].encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        text = " ".join(printable(_LIGATURE.sub(lambda pair: unicodedata.normalize("NFKC", pair[0]), text)).split())
        first, last = found.start(), found.end() - 1
        if text:
            yield Line(
                text,
                size=sorted(_size(layer, index) for index in (first, (first + last) // 2, last))[1],
                left=layer.get_charbox(first)[0],
                right=layer.get_charbox(last)[2],
                baseline=_baseline(layer, first),
                broken=characters.startswith(_BROKEN_WORD, found.end()),
            )


def _size(layer: pdfium.PdfTextPage, index: int) -> float:
    """Many programs set every font at one point, and scale it."""
    matrix = raw.FS_MATRIX()
    raw.FPDFText_GetMatrix(layer, index, matrix)
    return float(round(abs(raw.FPDFText_GetFontSize(layer, index)) * math.hypot(matrix.c, matrix.d), 1))


def _baseline(layer: pdfium.PdfTextPage, index: int) -> float:
    x, y = ctypes.c_double(), ctypes.c_double()
    raw.FPDFText_GetCharOrigin(layer, index, x, y)
    return y.value
