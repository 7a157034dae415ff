"""Writing to the terminal. What comes from a report is shown as text, and never as a live link."""

import os
import re
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import zip_longest

from pydantic_core import to_json
from rich.console import Console
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u200e\u200f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_PIPED_WIDTH = 200
_NARROW = 120

Cell = str | Text


def safe(text: str) -> str:
    """Without the characters that move the cursor, change colours or reverse the reading order."""
    return _CONTROL.sub(lambda found: " " if found[0].isspace() else "\ufffd", text)


def quoted(text: str) -> str:
    """A report's words, with their addresses defanged."""
    from threatloom.extract.indicators import defang_text

    return defang_text(text)


def styled(text: str, style: str = "") -> Text:
    return Text(safe(text), style)


def console(*, stderr: bool = False) -> Console:
    has_width = (sys.stderr if stderr else sys.stdout).isatty() or "COLUMNS" in os.environ
    width = None if has_width else _PIPED_WIDTH
    return Console(stderr=stderr, width=width, markup=False, emoji=False, highlight=False)


def say(*parts: Cell, indent: int = 0) -> None:
    """One line on standard output. Style a part with `styled`."""
    line = Text.assemble(*map(_text, parts))
    if indent:
        console().print(Padding(line, (0, 0, 0, indent), expand=False))
    else:
        console().print(line, soft_wrap=True)


def table(
    rows: Iterable[Iterable[Cell]], *headers: str, indent: int = 2, lead: int | None = None
) -> None:
    """Cells fold instead of being cut, as half a hash is of no use.

    On a narrow terminal, all but the first `lead` of them go on the next line, with their headers.
    """
    if lead and console().width < _NARROW:
        _stack(rows, headers, indent, lead)
        return
    grid = Table(box=None, show_header=bool(headers), header_style="dim", pad_edge=False)
    cells = [list(map(_text, row)) for row in rows]
    for header in headers or [""] * max(map(len, cells), default=0):
        grid.add_column(header, overflow="fold")
    for row in cells:
        grid.add_row(*row)
    if cells:
        console().print(Padding(grid, (0, 0, 0, indent), expand=False))


def _stack(rows: Iterable[Iterable[Cell]], headers: Sequence[str], indent: int, lead: int) -> None:
    for row in rows:
        cells = list(map(_text, row))
        say(Text("  ").join(cells[:lead]), indent=indent)
        labelled = zip_longest(headers[lead:], cells[lead:])
        rest = [Text.assemble((f"{h}: " if h else "", "dim"), c) for h, c in labelled if c]
        if rest:
            say(Text("; ").join(rest), indent=indent + 2)


def warn(message: str, label: str = "warning") -> None:
    colour = "bold red" if label == "error" else "yellow"
    console(stderr=True).print(styled(f"{label}:", colour), styled(message), soft_wrap=True)


def write_json(value: object) -> None:
    """One line of UTF-8, whatever the locale."""
    sys.stdout.flush()
    sys.stdout.buffer.write(to_json(value) + b"\n")
    sys.stdout.buffer.flush()


@contextmanager
def progress(*, wanted: bool = True) -> Iterator[Callable[[int, int, str], None] | None]:
    """A bar on standard error, if that is a terminal."""
    if not wanted or not sys.stderr.isatty():
        yield None
        return
    from rich import progress as bars

    label = bars.TextColumn("{task.description}", markup=False)
    columns = (bars.BarColumn(), bars.MofNCompleteColumn(), bars.TimeRemainingColumn(), label)
    with bars.Progress(
        *columns, console=console(stderr=True), transient=True, redirect_stdout=False
    ) as bar:
        task = bar.add_task("", total=None)
        yield lambda done, total, name: bar.update(
            task, completed=done, total=total, description=safe(name)[-40:]
        )


def _text(cell: Cell) -> Text:
    return styled(cell) if isinstance(cell, str) else cell
