"""Title, publisher and date, from what a format declares or from the head of the text.

A wrong value would mislead verification, so what is not stated stays empty.
"""

import re
from collections.abc import Iterator
from datetime import date

from threatloom.read import shapes
from threatloom.read.characters import one_line
from threatloom.read.dates import find_date
from threatloom.read.document import Document

_PUBLISHED = re.compile(
    r"\b(?:published|posted|released?|issued|publication|date of report|report date)\b|^date\b",
    re.I,
)
_OTHER_DATE = re.compile(r"updated|revised|modified|seen|observed|detected|compiled|since", re.I)
_PUBLISHER = re.compile(
    r"(?:(?:publisher|vendor|organi[sz]ation) ?[:|]|(?:published|issued|prepared) by:?)"
    r" +([^|]{2,60})",
    re.I,
)
_HEAD_FIELD = re.compile(r"(?:published|posted|updated|date|authors?|source|TLP) ?: *\S", re.I)
_COPYRIGHT = re.compile(
    r"(?:©|Copyright(?: ©| \(c\))?) ?(?:[\d –-]{4,11},? )?((?:(?!All )[A-Z][\w&-]*,? ?){1,5})"
)
_LEGAL_FORM = re.compile(r",? (?:Inc|Ltd|LLC|GmbH|Corp|Corporation|Limited)\b.*")
PRINTED_ADDRESS = re.compile(r"(?:www\.|blogs?\.)?((?:[a-z0-9-]+\.)+[a-z]{2,})/\S*[^\s.,]")
_AGENCIES = re.compile(r"[A-Z]{2,8}(?: \| [A-Z]{2,8})+$")
_PLACEHOLDER = re.compile(
    r"^(?:untitled|microsoft \w+ -|document\d*$|slide \d)|\.(?:docx?|pdf|indd|pptx?)$", re.I
)
_NO_SUBJECT = re.compile(r"tlp\W+\S+$|(?:\w+ ){0,3}(?:report|advisory):?$|\w+(?: ID)?: \S+$", re.I)
_HEAD_LINES = 14


def is_byline(line: str) -> bool:
    """A field of the report's head, such as "Publisher: Acme", which is short but no heading."""
    return bool(_PUBLISHER.match(line) or _HEAD_FIELD.match(line))


def is_title(text: str | None) -> bool:
    """Office programs fill the title field with a file name or a placeholder."""
    return bool(text and text.strip() and not _PLACEHOLDER.search(text[:300]))


def names_subject(heading: str) -> bool:
    """As opposed to a cover's label, such as "Threat Actor Report"."""
    return not _NO_SUBJECT.match(heading)


def find_title(document: Document) -> str | None:
    if document.title and is_title(document.title):
        return one_line(document.title)[:300]
    for part in document.parts[: min(_HEAD_LINES, len(document.parts) - 1)]:
        text = part.text.partition("\n")[0]
        if len(text) > 200 or (shapes.is_prose(text) and text.endswith(".")):
            break
        enough = 1 if part.kind == "heading" and part is document.parts[0] else 3
        is_phrase = part.kind in ("heading", "paragraph") and not text.endswith(":")
        is_named = names_subject(text) and shapes.count_words(text) >= enough
        if is_phrase and is_named and not _dateline(text):
            return text
    return None


def find_published(document: Document) -> date | None:
    lines = list(_head(document))
    labelled = (
        find_date(f"{line[label.end() :]} {following if len(line) - label.end() < 4 else ''}")
        for line, following in zip(lines, [*lines[1:], ""], strict=False)
        if (label := _PUBLISHED.search(line)) and shapes.count_words(line) < 14
        if not line.endswith(".") or shapes.count_words(line) < 6
    )
    return next(filter(None, (document.published, *labelled, *map(_dateline, lines))), None)


def find_publisher(document: Document) -> str | None:
    names = (one_line(name).strip(" .,")[:100] for name in _publishers(document))
    return next(filter(None, names), None)


def _publishers(document: Document) -> Iterator[str]:
    yield document.publisher or ""
    head = list(_head(document))
    yield from (match[1] for line in head if (match := _PUBLISHER.match(line)))
    # A page printed from a browser shows its address under its title, among lines of prose.
    if (
        any(shapes.count_words(line) > 2 for line in head[:3])
        and sum(map(shapes.is_listed, head)) <= 2
    ):
        yield from (match[1] for line in head[1:5] if (match := PRINTED_ADDRESS.match(line)))
    ending = [part.text for part in document.parts[-3:] if part.kind == "paragraph"]
    for line in (*document.margins, *ending):
        if match := _COPYRIGHT.search(line[:300]):
            yield _LEGAL_FORM.sub("", match[1])
    for line in document.margins:
        if match := _AGENCIES.search(line[:100].replace("TLP:", "tlp:")):
            yield match[0].partition(" ")[0]
    # The author field holds a login or a person, unless the text itself keeps using the name.
    author = (document.author or "").strip()
    if len(author) > 2 and author[0].isupper():
        yield author if sum(author in part.text for part in document.parts) > 2 else ""


def _head(document: Document) -> Iterator[str]:
    for part in document.parts[:_HEAD_LINES]:
        if part.kind != "code":
            yield from (line[:300] for line in part.text.split("\n", 6)[:6])


def _dateline(line: str) -> date | None:
    """A date on a line of its own or beside a byline, not one that a sentence speaks of."""
    words = line.split()
    running = sum(word.isalpha() and word.islower() for word in words)
    is_aside = len(words) <= 18 and running <= 2 and not shapes.is_value(words[0] if words else "")
    if not is_aside or _OTHER_DATE.search(line) or (line.endswith(".") and running):
        return None
    return find_date(line)
