"""Word documents, with their text boxes, footnotes and tracked insertions.

python-docx leaves those three out and unpacks every image, so the XML is read directly.
"""

import io
import re
import zipfile
import zlib
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import accumulate, groupby
from operator import itemgetter
from xml.etree.ElementTree import Element, ParseError, fromstring

from threatloom.model.report import BlockKind
from threatloom.read import limits
from threatloom.read.characters import one_line
from threatloom.read.document import (
    Document,
    Part,
    broken_lines,
    gather_listings,
    listing,
    table_row,
)
from threatloom.read.limits import Unreadable, refuse_above
from threatloom.read.wrapping import Joiner

_BODY = re.compile(r"word/document\d*\.xml")
_NOTES = re.compile(r"word/(?:foot|end)notes\.xml")
_MARGINS = re.compile(r"word/(?:header|footer)\d*\.xml")
_CHARACTERS = {"tab": " ", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
# Fallback repeats a drawing for old readers; del and moveFrom are tracked removals.
_NOT_TEXT = frozenset({"Fallback", "del", "moveFrom", "pPr", "rPr"})
_STYLE_KINDS: dict[str, BlockKind] = {
    "heading": "heading",
    "title": "heading",
    "list": "list_item",
    "code": "code",
    "preformatted": "code",
}


def read_docx(data: bytes) -> Document:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            return _read(archive)
    except (zipfile.BadZipFile, zlib.error, ParseError, EOFError, LookupError, ValueError) as error:
        raise Unreadable("a corrupt Word document") from error
    except RuntimeError as error:
        raise Unreadable("an encrypted or unusually packed archive") from error


def _read(archive: zipfile.ZipFile) -> Document:
    members = [m for m in archive.infolist() if m.filename.endswith(".xml")]
    if not any(_BODY.fullmatch(member.filename) for member in members):
        raise Unreadable("an archive, not a Word document; unpack it or save it as PDF")
    size = sum(member.file_size for member in members)
    refuse_above(limits.MARKUP_BYTES, size, "bytes of unpacked XML")

    def trees(name: re.Pattern[str] | str) -> list[Element]:
        return [_parse(archive, m) for m in members if re.fullmatch(name, m.filename)]

    styles = {
        _attribute(style, "styleId"): _attribute(style.find("{*}name"), "val")
        for tree in trees("word/styles.xml")
        for style in tree.findall("{*}style")
    }
    parts = [part for tree in trees(_BODY) + trees(_NOTES) for part in _parts(tree, styles)]
    core = {_name(node): node.text for tree in trees("docProps/core.xml") for node in tree}
    return Document(
        list(gather_listings(parts)),
        title=core.get("title"),
        author=core.get("creator"),
        margins=[part.text for tree in trees(_MARGINS) for part in _parts(tree, styles)],
    )


def _parse(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> Element:
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise Unreadable("an unusually packed archive")
    with archive.open(member) as file:
        # A bounded read: the size that the archive states may be a lie.
        markup = file.read(member.file_size + 1)
    if b"<!DOCTYPE" in markup.replace(b"\0", b""):
        raise Unreadable("declares XML entities, which no Word document does")
    root = fromstring(markup)
    level, depth = [root], 0
    while level := [child for node in level for child in node]:
        refuse_above(limits.NESTING, depth := depth + 1, "levels of nesting")
    return root


def _name(node: Element) -> str:
    return node.tag.rpartition("}")[2]


def _attribute(node: Element | None, name: str) -> str:
    pairs = () if node is None else node.attrib.items()
    return next((value for key, value in pairs if key.endswith("}" + name)), "")


def _find(parent: Element, names: set[str]) -> Iterator[Element]:
    """The outermost descendants with these names, in order."""
    todo = list(reversed(parent))
    while todo:
        node = todo.pop()
        if _name(node) in names:
            yield node
        elif _name(node) not in _NOT_TEXT:
            todo += reversed(node)


def _parts(parent: Element, styles: dict[str, str]) -> list[Part]:
    parts: list[Part] = []
    for node in _find(parent, {"p", "tbl"}):
        if _name(node) == "p":
            parts += _paragraph(node, styles)
            continue
        rows = [list(_find(row, {"tc"})) for row in _find(node, {"tr"})]
        contents = [[_parts(cell, styles) for cell in row] for row in rows]
        if all(len(row) == 1 for row in rows):
            parts += [part for row in contents for part in row[0]]
            continue
        texts = [[one_line(" ".join(p.text for p in cell)) for cell in row] for row in contents]
        parts.append(listing("table", map(table_row, _as_drawn(rows, texts))))
    return parts


def _as_drawn(rows: list[list[Element]], texts: list[list[str]]) -> list[list[str]]:
    """A table converted from PDF has a row for each line; its borders show the real rows."""

    def has(cell: Element, side: str) -> bool:
        return cell.find("{*}tcPr/{*}tcBorders/{*}" + side) is not None

    def width(cells: Iterable[Element]) -> int:
        return sum(int(_attribute(c.find("{*}tcPr/{*}gridSpan"), "val") or 1) for c in cells)

    is_ruled = [width(c for c in row if has(c, "bottom")) > 0.75 * width(row) for row in rows]
    if all(map(any, texts)) or not 0 < 2 * sum(is_ruled) <= len(rows):
        return texts
    joiner, drawn = Joiner(""), []
    for _, group in groupby(
        zip(accumulate([0, *is_ruled]), rows, texts, strict=False), itemgetter(0)
    ):
        columns: defaultdict[int, list[tuple[tuple[int, int], str]]] = defaultdict(list)
        for line, (_, row, row_texts) in enumerate(group):
            column = 0
            for place, (cell, text) in enumerate(zip(row, row_texts, strict=True)):
                # The text of a cell that spans rows sits in the next one down.
                is_low = _attribute(cell.find("{*}tcPr/{*}vMerge"), "val") == "restart"
                columns[column] += [((line + is_low, place), text)] if text else []
                column += has(cell, "right")
        cells = (sorted(columns[column]) for column in sorted(columns))
        drawn.append([joiner.join([text for _, text in cell]) for cell in cells if cell])
    return drawn


def _paragraph(node: Element, styles: dict[str, str]) -> list[Part]:
    pieces, boxes = [], []
    for child in _find(node, {"t", "txbxContent", *_CHARACTERS}):
        if _name(child) == "txbxContent":
            boxes += _parts(child, styles)
        else:
            pieces.append(_CHARACTERS.get(_name(child)) or child.text or "")
    style = styles.get(_attribute(node.find("{*}pPr/{*}pStyle"), "val"), "").lower()
    plain: BlockKind = "paragraph" if node.find("{*}pPr/{*}numPr") is None else "list_item"
    kind = next((kind for word, kind in _STYLE_KINDS.items() if word in style), plain)
    return broken_lines(kind, "".join(pieces)) + boxes
