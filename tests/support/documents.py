"""Real PDF and DOCX files, made with the libraries that read them."""

import ctypes
import io

import docx
import pypdfium2 as pdfium
import pypdfium2.raw as raw

SCAN = object()
"""A page that is one picture."""


def pdf(*pages):
    """A page is `SCAN`, or lines of `(text, size, y)`."""
    document, saved = pdfium.PdfDocument.new(), io.BytesIO()
    for lines in pages:
        page = document.new_page(595, 842)
        if lines is SCAN:
            picture = pdfium.PdfImage.new(document)
            picture.set_bitmap(pdfium.PdfBitmap.new_native(8, 8, raw.FPDFBitmap_BGR))
            picture.set_matrix(pdfium.PdfMatrix().scale(595, 842))
            page.insert_obj(picture)
        for text, size, y in [("Scanned with PhoneScan", 8, 10)] if lines is SCAN else lines:
            line = raw.FPDFPageObj_NewTextObj(document, b"Helvetica", size)
            letters = ctypes.create_string_buffer(f"{text}\0".encode("utf-16-le"))
            raw.FPDFText_SetText(line, ctypes.cast(letters, raw.FPDF_WIDESTRING))
            raw.FPDFPageObj_Transform(line, 1, 0, 0, 1, 72, y)
            raw.FPDFPage_InsertObject(page, line)
        page.gen_content()
    document.save(saved)
    return saved.getvalue()


def locked(data):
    """The PDF with an encryption dictionary that the empty password does not open."""
    lock = b"/Encrypt<</Filter/Standard/V 1/R 2/P -4/O<%s>/U<%s>>>/Root" % (b"ab" * 32, b"cd" * 32)
    before, _, after = data.rpartition(b"/Root")
    return before + lock + after


def word(build):
    """`build` fills in a python-docx document."""
    document, saved = docx.Document(), io.BytesIO()
    build(document)
    document.save(saved)
    return saved.getvalue()
