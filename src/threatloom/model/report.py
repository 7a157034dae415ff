"""A report as read: its text, structure and metadata."""

import hashlib
import re
from collections.abc import Iterable
from datetime import date
from typing import Any, Literal, get_args

from pydantic import BaseModel, ConfigDict, model_validator

Tlp = Literal["clear", "green", "amber", "amber+strict", "red"]
TLP_LEVELS: tuple[Tlp, ...] = get_args(Tlp)
BlockKind = Literal["heading", "paragraph", "list_item", "table", "code"]


def strictest(markings: Iterable[Tlp | None]) -> Tlp | None:
    return max((m for m in markings if m), key=TLP_LEVELS.index, default=None)


def marking(tlp: Tlp | None) -> str:
    return f"TLP:{tlp.upper()}" if tlp else ""


def text_id(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:16]


class Frozen(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)


class Span(Frozen):
    """Character offsets into `Report.text`."""

    start: int
    end: int

    def overlaps(self, other: "Span") -> bool:
        return self.start < other.end and other.start < self.end


def in_order(spans: Iterable[Span]) -> tuple[Span, ...]:
    by_place = {(span.start, span.end): span for span in spans}
    return tuple(by_place[place] for place in sorted(by_place))


class Block(Span):
    kind: BlockKind = "paragraph"
    page: int | None = None


class Report(Frozen):
    """Blocks are divided by a blank line. Only tables and code hold single line breaks."""

    source: str
    text: str
    id: str = ""
    title: str | None = None
    publisher: str | None = None
    published: date | None = None
    tlp: Tlp | None = None
    blocks: tuple[Block, ...] = ()
    scanned_pages: tuple[int, ...] = ()

    @model_validator(mode="before")
    @classmethod
    def _identify_by_content(cls, fields: Any) -> Any:
        if isinstance(fields, dict) and isinstance(fields.get("text"), str):
            return fields | {"id": text_id(fields["text"])}
        return fields

    def quote(self, span: Span) -> str:
        return self.text[span.start : span.end]

    def spelt(self, name: str, within: Span | None = None, *, any_case: bool = True) -> list[Span]:
        """Where a name stands as whole words, however it is spaced."""
        words = r"\s+".join(map(re.escape, name.split()))
        pattern = re.compile(rf"(?<!\w){words}(?!\w)", re.IGNORECASE if any_case else 0)
        start, end = (within.start, within.end) if within else (0, len(self.text))
        matches = pattern.finditer(self.text, start, end) if words else ()
        return [Span(start=match.start(), end=match.end()) for match in matches]
