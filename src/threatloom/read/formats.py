"""Bytes of any supported format to reports. The content decides the format, then the name."""

import re
from pathlib import PurePath

from threatloom.model.errors import InputError
from threatloom.model.report import Block, Report, strictest
from threatloom.read import limits, metadata
from threatloom.read.characters import decode
from threatloom.read.document import Document
from threatloom.read.limits import Unreadable, refuse_above
from threatloom.read.marking import find_marking
from threatloom.read.plain import read_plain

_UNSUPPORTED = {
    b"\xd0\xcf\x11\xe0": "an encrypted or old-format Office file; save it as plain DOCX or PDF",
    b"{\\rtf": "an RTF file; save it as DOCX or PDF",
    b"\x89PNG": "a picture; run OCR on it first",
    b"\xff\xd8\xff": "a picture; run OCR on it first",
    b"\x1f\x8b": "a compressed file; unpack it first",
}
_HTML = re.compile(r"\s*+(?:<[?!][^>]*+>\s*+)*?<(?:!doctype html|html|head|body)\b", re.I)
_GRAPHS = re.compile(r'\s*+\{\s*+"report"\s*:\s*\{')
_JSON = re.compile(r"\s*+\[?\s*+\{\s*+\"[\w-]+\"\s*:")


def read_bytes(data: bytes, source: str) -> list[Report]:
    """One report, or one for each in a STIX bundle. `source` names it, and is never opened."""
    source = source.encode(errors="replace").decode()
    try:
        documents = _documents(data, PurePath(source).suffix.lower())
        if len(documents) == 1:
            return [_report(documents[0], source)]
        return [_report(each, f"{source}#{n}") for n, each in enumerate(documents, start=1)]
    except Unreadable as error:
        raise InputError(source, str(error)) from error


def _documents(data: bytes, suffix: str) -> list[Document]:
    refuse_above(limits.FILE_BYTES, len(data), "bytes")
    if not data:
        raise Unreadable("an empty file")
    for signature, cause in _UNSUPPORTED.items():
        if data.startswith(signature):
            raise Unreadable(cause)
    if data.startswith(b"%PDF-") or (suffix == ".pdf" and b"%PDF-" in data[:1024]):
        from threatloom.read.pdf import read_pdf

        return [read_pdf(data)]
    if data.startswith(b"PK\x03\x04"):
        from threatloom.read.docx import read_docx

        return [read_docx(data)]
    if suffix in (".pdf", ".docx"):
        raise Unreadable(f"corrupt, or not the {suffix[1:].upper()} file that its name says")
    return _text_documents(decode(data), suffix)


def _text_documents(text: str, suffix: str) -> list[Document]:
    if text.rstrip("\0").count("\0") > 1 + len(text) // 200:
        raise Unreadable("binary data, or UTF-16 without a byte-order mark; save it as UTF-8")
    if _HTML.match(text) or (suffix in (".html", ".htm", ".xhtml") and "<" in text):
        from threatloom.read.html import read_html

        return [read_html(text)]
    if _GRAPHS.match(text):
        raise Unreadable("report graphs; to import them, save them in a file named .jsonl")
    if suffix == ".json" or (_JSON.match(text) and '"report--' in text):
        from threatloom.read.stix import read_stix

        return read_stix(text)
    return [read_plain(text, is_markdown=suffix in (".md", ".markdown"))]


def _report(document: Document, source: str) -> Report:
    document.parts = [part for part in document.parts if part.text]
    text = "\n\n".join(part.text for part in document.parts)
    if not text:
        raise Unreadable("holds no text")
    refuse_above(limits.TEXT_CHARACTERS, len(text), "characters")
    blocks, start = [], 0
    for part in document.parts:
        blocks.append(
            Block(start=start, end=start + len(part.text), kind=part.kind, page=part.page)
        )
        start += len(part.text) + 2
    margins = [*document.margins, document.title or ""]
    return Report(
        source=source,
        text=text,
        title=metadata.find_title(document),
        publisher=metadata.find_publisher(document),
        published=metadata.find_published(document),
        tlp=strictest([document.tlp, find_marking(text, margins)]),
        blocks=tuple(blocks),
        scanned_pages=document.scanned_pages,
    )
