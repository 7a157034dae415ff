"""Bytes of any supported format to reports."""

from threatloom.model.errors import InputError
from threatloom.model.report import Block, Report
from threatloom.read import limits
from threatloom.read.characters import decode
from threatloom.read.document import Document
from threatloom.read.limits import Unreadable, refuse_above
from threatloom.read.plain import read_plain


def read_bytes(data: bytes, source: str) -> list[Report]:
    try:
        refuse_above(limits.FILE_BYTES, len(data), "bytes")
        return [_report(read_plain(decode(data)), source)]
    except Unreadable as error:
        raise InputError(source, str(error)) from error


def _report(document: Document, source: str) -> Report:
    if not document.parts:
        raise Unreadable("holds no text")
    blocks, start = [], 0
    for part in document.parts:
        blocks.append(Block(start=start, end=start + len(part.text), kind=part.kind, page=part.page))
        start += len(part.text) + 2
    text = "\n\n".join(part.text for part in document.parts)
    return Report(source=source, text=text, blocks=tuple(blocks))
