"""CSV files, as spreadsheets save them."""

import csv
import io
import re
from collections.abc import Mapping

from threatloom.read.characters import clean

Row = Mapping[str, str]

_SEPARATOR_LINE = re.compile(r'\A"?sep=.?"?\n')


def read_rows(text: str, synonyms: Mapping[str, str] | None = None) -> list[Row]:
    """Divided by commas, semicolons or tabs. Headings come back as in `subject_type`."""
    text = _SEPARATOR_LINE.sub("", clean(text).lstrip(" \n"))
    delimiter = max(",;\t", key=text.partition("\n")[0].count)
    rows = list(csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True))
    header = ["_".join(re.findall(r"[^\s-]+", cell.lower())) for cell in rows[0]] if rows else []
    header = [(synonyms or {}).get(name, name) for name in header]
    filled = [[cell.strip() for cell in row] for row in rows[1:] if "".join(row).strip()]
    for row in filled:
        if any(row[len(header) :]):
            shown = delimiter.join(row)[:60]
            raise ValueError(f"the row '{shown}' has more cells than headings on the first line")
    return [dict(zip(header, row + [""] * len(header), strict=False)) for row in filled]
