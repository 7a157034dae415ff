"""What every format is read into, before it becomes a Report."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from datetime import date
from itertools import groupby

from threatloom.model.report import BlockKind, Tlp
from threatloom.read import shapes
from threatloom.read.characters import clean, one_line


@dataclass(frozen=True, slots=True)
class Part:
    kind: BlockKind
    text: str
    page: int | None = None


@dataclass(slots=True)
class Document:
    """The metadata is what the format itself declares. `margins` is text that was left out."""

    parts: list[Part]
    title: str | None = None
    publisher: str | None = None
    author: str | None = None
    published: date | None = None
    tlp: Tlp | None = None
    margins: list[str] = field(default_factory=list)
    scanned_pages: tuple[int, ...] = ()


def table_row(cells: Iterable[str]) -> str:
    return " | ".join(cell for cell in map(str.strip, cells) if cell)


def listing(kind: BlockKind, lines: Iterable[str], page: int | None = None) -> Part:
    """A table or code block. It holds no blank line, since one of those divides blocks."""
    return Part(kind, "\n".join(line.rstrip() for line in lines if line.strip()), page)


def broken_lines(kind: BlockKind, text: str) -> list[Part]:
    """The parts of an element whose line breaks were put there by its author."""
    lines = [line for line in map(one_line, clean(text).split("\n")) if line]
    if kind == "heading":
        return [Part(kind, " ".join(lines))]
    if len(lines) > 1 and shapes.listing_kind(lines) == "code":
        return [listing("code", lines)]
    return [item(kind, line) for line in lines]


def item(kind: BlockKind, text: str, page: int | None = None) -> Part:
    """A part, which is a list item if it starts with a typed bullet or number."""
    if bullet := shapes.BULLET.match(text):
        return Part("list_item", text[bullet.end() :], page)
    is_numbered = kind == "paragraph" and shapes.NUMBER.match(text)
    return Part("list_item" if is_numbered else kind, text, page)


def gather_listings(parts: Iterable[Part]) -> Iterator[Part]:
    """Neighbouring lines of values or code become one block, so a wrapped value stays whole."""

    def key(part: Part) -> tuple[bool, int | None]:
        return part.kind == "paragraph" and shapes.is_listed(part.text), part.page

    for (is_listing, page), group in groupby((part for part in parts if part.text), key):
        run = list(group)
        if is_listing and len(run) > 1:
            lines = [part.text for part in run]
            yield listing(shapes.listing_kind(lines), lines, page)
        else:
            yield from run
