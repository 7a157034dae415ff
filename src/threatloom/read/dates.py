"""Dates as reports write them."""

import re
from datetime import date

MONTH = (
    "(?:Jan(?:uary)?|Feb(?:ruary)?|Mar(?:ch)?|Apr(?:il)?|May|June?|July?|Aug(?:ust)?"
    "|Sep(?:t|tember)?|Oct(?:ober)?|Nov(?:ember)?|Dec(?:ember)?)"
)
_MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec".split()
_MONTH = rf"(?P<month>{MONTH})\.?"
_DAY, _YEAR = r"(?P<day>\d{1,2})(?:st|nd|rd|th)?", r"(?P<year>(?:19|20)\d\d)"
_DATES = [
    re.compile(rf"(?<![\w/.-]){form}(?!\d)", re.I)
    for form in (
        rf"{_MONTH} {_DAY},? {_YEAR}",
        rf"{_DAY}[ -](?:of )?{_MONTH},?[ -]{_YEAR}",
        rf"{_YEAR}[-/.](?P<month>\d\d?)[-/.](?P<day>\d\d?)",
        # 03/04/2025 could be either of two days, so the day must be past the twelfth.
        rf"(?P<day>1[3-9]|[23]\d)[-/.](?P<month>\d\d?)[-/.]{_YEAR}",
        rf"(?P<month>\d\d?)/(?P<day>1[3-9]|[23]\d)/{_YEAR}",
    )
]


def month_number(month: str) -> int:
    return int(month) if month.isdigit() else _MONTHS.index(month[:3].casefold()) + 1


def find_date(text: str) -> date | None:
    """The first whole, unambiguous date."""
    matches = (match for pattern in _DATES for match in pattern.finditer(text[:300]))
    for match in sorted(matches, key=re.Match.start):
        try:
            return date(int(match["year"]), month_number(match["month"]), int(match["day"]))
        except ValueError:
            continue
    return None
