"""What every format is read into, before it becomes a Report."""

from dataclasses import dataclass, field
from datetime import date

from threatloom.model.report import BlockKind, Tlp

CELL_DIVIDER = " | "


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
    published: date | None = None
    tlp: Tlp | None = None
    margins: list[str] = field(default_factory=list)
