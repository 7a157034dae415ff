"""Plain text and Markdown, however it was wrapped."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import pairwise
from statistics import median

from threatloom.model.report import BlockKind
from threatloom.read import limits, markdown, shapes
from threatloom.read.characters import clean
from threatloom.read.dates import find_date
from threatloom.read.document import Document, Part, gather_listings, item, listing, table_row
from threatloom.read.limits import refuse_above
from threatloom.read.metadata import PRINTED_ADDRESS, is_byline
from threatloom.read.wrapping import Joiner, continues

_FRONT_MATTER = re.compile(r"---\n((?:(?:[\w-]+:|[ -] ).*\n){1,60})---\n")
_FIELD = re.compile(r"^([\w-]+): *[\"']?(.*?)[\"']?$", re.M)
_PAGE_NUMBER = re.compile(r"\n\n?(?:Page )?\d{1,4}(?:/| of )(\d{1,4})(?:\n\n|\n?\Z)")
_FENCE = re.compile(r"(```|~~~)[`~]*[\w +#-]{0,20}")
_HEADING = re.compile(r"(?:#{1,6}|={1,6}) +(?=\S)")
_RULE = re.compile(r"[-=*_|:+ ]{3,}")
_UNDERLINE = re.compile(r"-{3,}|={3,}")
_QUOTE = re.compile(r"^(?:> ?)+")
_CELL_EDGE = re.compile(r"(?<!\\)\||\t")
_NARROWEST_WRAP, _WIDEST_WRAP = 28, 140


@dataclass(slots=True)
class _Run:
    kind: BlockKind
    lines: list[str]
    after_gap: bool = False


def read_plain(text: str, *, is_markdown: bool = False) -> Document:
    refuse_above(limits.TEXT_CHARACTERS, len(text), "characters")
    text = "\n".join(line.rstrip() for line in clean(text).split("\n")).lstrip("\n")
    refuse_above(limits.LINES, text.count("\n"), "lines")
    front = _FRONT_MATTER.match(text)
    fields = {key.lower(): value for key, value in _FIELD.findall(front[1])} if front else {}
    if front and fields.keys() & {"title", "date", "tlp", "publisher"}:
        text = text[front.end() :]
    text = _without_page_numbers(text)
    is_markdown = is_markdown or markdown.is_markdown(text)
    unmark = markdown.mark_remover(text) if is_markdown else str.strip
    lines = (markdown.DEFINITION.sub("", text) if is_markdown else text).split("\n")
    runs = _Splitter(lines, is_markdown).runs()
    return Document(
        list(gather_listings(_parts(runs, Joiner(text), unmark))),
        title=fields.get("title"),
        publisher=fields.get("publisher") or fields.get("vendor") or fields.get("organization"),
        author=fields.get("author"),
        published=find_date(fields.get("published") or fields.get("date") or ""),
        margins=front[1].split("\n") if front else [],
    )


def _without_page_numbers(text: str) -> str:
    """Text copied out of a PDF has "3/12" between its pages, often in mid-sentence."""
    totals = _PAGE_NUMBER.findall(text)
    return _PAGE_NUMBER.sub("\n", text) if len(totals) > 1 and len(set(totals)) == 1 else text


def _parts(runs: list[_Run], joiner: Joiner, unmark: Callable[[str], str]) -> Iterator[Part]:
    for index, run in enumerate(runs):
        if run.kind == "code":
            yield listing("code", run.lines)
        elif run.kind == "table":
            rows = (map(unmark, _CELL_EDGE.split(line)) for line in run.lines)
            yield listing("table", (table_row(row).replace("\\|", "|") for row in rows))
        else:
            text = joiner.join(run.lines)
            is_title = shapes.is_heading(text) and not is_byline(text)
            stands_out = is_title and _opens_section(runs, index)
            part = item(run.kind, text)
            kind = "heading" if stands_out and part.kind == "paragraph" else part.kind
            yield Part(kind, unmark(part.text))


def _opens_section(runs: list[_Run], index: int) -> bool:
    """As opposed to being one of many short lines, like the cells of a table copied as text."""
    if not runs[index].after_gap or index + 1 == len(runs):
        return False
    before = runs[index - 1]
    follows_block = index == 0 or not before.after_gap or shapes.is_finished(before.lines[-1])
    return follows_block or shapes.is_prose(runs[index + 1].lines[0])


class _Splitter:
    """Divides lines into the runs that make one block each."""

    def __init__(self, lines: list[str], is_markdown: bool) -> None:
        self._lines = lines
        self._is_markdown = is_markdown
        self._width = _wrap_width([line.strip() for line in lines])
        self._gaps_divide_paragraphs = 5 * lines.count("") > len(lines) > 4
        self._runs: list[_Run] = []

    def runs(self) -> list[_Run]:
        fence, after_gap = "", True
        for raw in self._lines:
            line = raw.strip()
            marker = _FENCE.fullmatch(line)
            if fence:
                if marker and marker[1] == fence:
                    fence, after_gap = "", True
                else:
                    self._runs[-1].lines.append(raw)
            elif marker and not _RULE.fullmatch(line) and not line.startswith("~~~~"):
                fence = marker[1]
                self._runs.append(_Run("code", []))
            else:
                line = _QUOTE.sub("", line) if self._is_markdown else line
                after_gap = not line or self._add(line, after_gap)
        return self._runs

    def _add(self, line: str, after_gap: bool) -> bool:
        """Whether the line closes its block."""
        last = None if after_gap else self._runs[-1]
        if _RULE.fullmatch(line):
            if last and last.kind == "paragraph" and len(last.lines) == 1:
                if "|" in line and "|" in last.lines[0]:
                    last.kind = "table"
                elif _UNDERLINE.fullmatch(line) and not shapes.is_listed(last.lines[0]):
                    last.kind = "heading"
            return not (last and last.kind == "table")
        if heading := _HEADING.match(line):
            self._runs.append(_Run("heading", [line[heading.end() :].rstrip("#").rstrip()]))
            return True
        in_table = last is not None and last.kind == "table"
        is_row = line.startswith("|") or (in_table and "|" in line) or _has_columns(line)
        if last and (in_table if is_row else not in_table and self._continues(last, line)):
            last.lines.append(line)
        else:
            self._runs.append(_Run("table" if is_row else "paragraph", [line], after_gap))
        return False

    def _continues(self, run: _Run, following: str) -> bool:
        line = run.lines[-1]
        reach = len(line) + 1 + len(shapes.first_token(following))
        full = self._width is not None and reach >= self._width
        if shapes.is_item(following):
            # A wrap can put a dash or "12." at the start of a line.
            in_list = shapes.is_item(run.lines[0])
            is_dash = following[0] in "-–" and not shapes.is_finished(line)
            return full and not in_list and (shapes.leads_on(line) or is_dash)
        if len(self._runs) == 1 and PRINTED_ADDRESS.fullmatch(following):
            return False
        if self._gaps_divide_paragraphs and _are_sentences(line, following):
            return True
        wide = len(line) >= max(_NARROWEST_WRAP, 0.7 * (self._width or 0))
        full = full or (wide and shapes.breaks_mid_sentence(line, following))
        mid_sentence = len(run.lines) > 1
        return continues(line, following, full=full, mid_sentence=mid_sentence)


def _has_columns(line: str) -> bool:
    first, tab, _ = line.partition("\t")
    is_sentence = shapes.is_finished(line) and shapes.is_prose(first)
    return bool(tab) and not is_sentence and not shapes.is_item(f"{first} A")


def _are_sentences(line: str, following: str) -> bool:
    ends = line.endswith((".", "?", "!")) and shapes.is_prose(line)
    return ends and following[0].isupper() and shapes.is_prose(following) and "." in following


def _wrap_width(lines: list[str]) -> float | None:
    """About where lines were wrapped, or None if each holds a whole sentence or paragraph."""
    pairs = [(line, following) for line, following in pairwise(lines) if line and following]
    cut = [len(line) for line, following in pairs if shapes.breaks_mid_sentence(line, following)]
    if not cut or not _NARROWEST_WRAP <= (width := median(cut)) <= _WIDEST_WRAP:
        return None
    wide = sum(len(line) >= 0.8 * width and shapes.is_prose(line) for line, _ in pairs)
    return 0.97 * width if 4 * len(cut) >= wide else None
