"""PDF files to positioned lines of text. `layout` then makes paragraphs and tables of them."""

import ctypes
import math
import re
import threading
import zlib
from collections.abc import Iterator
from contextlib import closing, suppress
from typing import Any

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from threatloom.read import limits
from threatloom.read.characters import one_line
from threatloom.read.document import Document
from threatloom.read.layout import lay_out
from threatloom.read.limits import Unreadable, refuse_above
from threatloom.read.lines import Page, Word, form_lines
from threatloom.read.metadata import is_title

# PDFium writes a hyphen that ends a line as one of these, and omits the line break.
_HYPHENS = "\ufffe\x02"
_WORD = re.compile(rf"[^\s{_HYPHENS}]+[{_HYPHENS}]?")
_AS_HYPHEN = str.maketrans(_HYPHENS, "--")
_STREAM = re.compile(rb"stream\r?\n")
_MONOSPACED = re.compile(rb"courier|mono(?!type)|consol|menlo")
_FEWEST_WORDS_BESIDE_SCAN = 8
_PDFIUM_IS_NOT_THREAD_SAFE = threading.Lock()


def read_pdf(data: bytes) -> Document:
    _refuse_bombs(data)
    try:
        with _PDFIUM_IS_NOT_THREAD_SAFE, closing(pdfium.PdfDocument(data)) as pdf:
            refuse_above(limits.PAGES, len(pdf), "pages")
            pages = list(_pages(pdf))
            title, author = (_property(pdf, key) for key in ("Title", "Author"))
    except pdfium.PdfiumError as error:
        if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
            raise Unreadable("an encrypted PDF; save a copy without its password") from error
        raise Unreadable("a corrupt or truncated PDF") from error
    scanned = tuple(number for number, page in enumerate(pages, start=1) if page.is_scan)
    if 2 * len(scanned) > len(pages):
        raise Unreadable("a scanned PDF, with pictures in place of text; run OCR on it first")
    document = lay_out(pages)
    document.title = title if is_title(title) else document.title
    document.author, document.scanned_pages = author, scanned
    return document


def _property(pdf: Any, key: str) -> str:
    with suppress(UnicodeError):
        return str(pdf.get_metadata_value(key))
    return ""


def _refuse_bombs(data: bytes) -> None:
    """PDFium unpacks a stream whole, whatever its size. It never unpacks images for their text."""
    total = position = 0
    while start := _STREAM.search(data, position):
        end = data.find(b"endstream", start.end())
        position = len(data) if end < 0 else end + len(b"endstream")
        header = data[max(0, start.start() - 600) : start.start()].rpartition(b" obj")[2]
        if not re.search(rb"/Subtype\s*/Image\b|/EmbeddedFile", header):
            with suppress(zlib.error):
                packed = data[start.end() : position]
                size = len(zlib.decompressobj().decompress(packed, limits.MARKUP_BYTES + 1))
                refuse_above(limits.MARKUP_BYTES, size, "unpacked bytes in one stream")
                refuse_above(limits.UNPACKED_BYTES, total := total + size, "unpacked bytes")


def _pages(pdf: Any) -> Iterator[Page]:
    characters = 0
    for index in range(len(pdf)):
        with closing(pdf[index]) as page, closing(page.get_textpage()) as text:
            characters += text.count_chars()
            refuse_above(limits.TEXT_CHARACTERS, characters, "characters")
            words, diagonal = _words(text)
            _, bottom, _, top = page.get_bbox()
            is_scan = len(words) < _FEWEST_WORDS_BESIDE_SCAN and any(
                page.get_objects(filter=[raw.FPDF_PAGEOBJ_IMAGE])
            )
            yield Page(index + 1, bottom, top, list(form_lines(words)), diagonal, is_scan)


def _words(page: Any) -> tuple[list[Word], str]:
    """The words of a page, and apart from them the text of a diagonal watermark."""
    words, diagonal = [], []
    text, count, handle = page.get_text_range(), page.count_chars(), page.raw
    if len(text) != count:
        codes = (raw.FPDFText_GetUnicode(handle, index) for index in range(count))
        text = "".join(chr(code) if code <= 0x10FFFF else " " for code in codes)
    x, y = ctypes.c_double(), ctypes.c_double()
    matrix, box, font = raw.FS_MATRIX(), raw.FS_RECTF(), ctypes.create_string_buffer(128)
    for match in _WORD.finditer(text):
        first = match.start()
        raw.FPDFText_GetCharOrigin(handle, first, x, y)
        raw.FPDFText_GetMatrix(handle, first, matrix)
        raw.FPDFText_GetLooseCharBox(handle, match.end() - 1, box)
        raw.FPDFText_GetFontInfo(handle, first, font, len(font), None)
        size = abs(raw.FPDFText_GetFontSize(handle, first)) * math.hypot(matrix.c, matrix.d)
        # Measure along the writing direction, so that a page turned sideways reads like any other.
        angle = math.atan2(matrix.b, matrix.a)
        cos, sin = math.cos(angle), math.sin(angle)
        left, baseline = x.value * cos + y.value * sin, y.value * cos - x.value * sin
        right = max(box.left * cos, box.right * cos) + max(box.bottom * sin, box.top * sin)
        word = one_line(match[0].translate(_AS_HYPHEN))
        if abs(cos * sin) > 0.2:
            diagonal.append(word)
        elif word and math.isfinite(left + right + baseline + size):
            name = font.value.lower()
            style = bool(_MONOSPACED.search(name)), b"bold" in name
            words.append(Word(word, left, right, baseline, max(size, 1), *style))
    return words, " ".join(diagonal)
