"""Dates in prose as ranges of days, so that "the spring of 2021" meets "on April 8"."""

import calendar
import re
from dataclasses import dataclass, replace
from datetime import date, timedelta
from itertools import pairwise

from threatloom.read.dates import MONTH, month_number
from threatloom.verify.quantities import NUMBER_WORDS

NO_YEAR = 4
"""The (leap) year of a date whose year nothing gives."""

# Each is a share of the year or month that follows. They overlap, as people's use of them does.
_PARTS = {
    "(?:first|1st) half|h1": (0, 0.5), "(?:second|2nd|latter) half|h2": (0.5, 1),
    "(?:first|1st) quarter|q1": (0, 0.25), "(?:second|2nd) quarter|q2": (0.25, 0.5),
    "(?:third|3rd) quarter|q3": (0.5, 0.75), "(?:fourth|4th|last|final) quarter|q4": (0.75, 1),
    "second week": (0.16, 0.5), "third week": (0.4, 0.75),
    "start|beginning|(?:opening|first) (?:days|weeks?|months)": (0, 0.3),
    "end|(?:closing|last|final) (?:days|weeks?|months)": (0.7, 1),
    "early": (0, 0.41), "mid(?:dle)?": (0.27, 0.74), "late": (0.59, 1),
}  # fmt: skip
_SEASONS = {
    "spring": (0.16, 0.47), "summer": (0.41, 0.73), "autumn|fall": (0.66, 0.96), "winter": (0, 1),
}  # fmt: skip
_SHARES = _PARTS | _SEASONS
_PART = re.compile(rf"\b(?:{'|'.join(f'({part})' for part in _SHARES)})\b", re.IGNORECASE)
_DAYS_IN = {"day": 1, "week": 7, "month": 30, "year": 365}
_YEAR, _DAY = r"(?:19[89]|20[0-3])\d", r"(?:[12]\d|3[01]|0?[1-9])"
_PERIOD = re.compile(
    r"(?<![\w.$-])"
    rf"(?P<parts>(?i:(?:the )?(?:{'|'.join(_SHARES)})(?: of | |-)){{0,3}})"
    rf"(?:(?P<iso>{_YEAR}-[01]\d-[0-3]\d)"
    rf"|(?:(?P<before>{_DAY})(?:st|nd|rd|th)?(?: of | |-))?(?P<month>{MONTH})\b"
    rf"(?:\.? (?P<day>{_DAY})(?:st|nd|rd|th)?\b)?"
    rf"(?:(?:[.,]| of)?[ -](?:(?P<of>{_YEAR})|(?P<of_which>this|last|that) year))?"
    rf"|(?P<year>{_YEAR})(?![.,]\d|-\d{{3}}|-bit)"
    r"|(?i:(?<!the )(?P<which>this|last) (?P<span>year|month|week|spring|summer|autumn|fall)"
    rf"|(?P<count>\d{{1,2}}|an?|{'|'.join(NUMBER_WORDS)}) (?P<unit>day|week|month|year)s?"
    r" (?P<way>ago|later|earlier)|(?P<near>yesterday)))\b"
)
_NOT_A_DATE = re.compile(
    r"(?:Server|Office|Word|Excel|Exchange|Studio|Windows|[Pp]orts?|RSA|[Vv]ersion) $"
)
_LEADS_TO_MONTH = re.compile(r"\b(?:in|of|since|by|until|from|to|and|during|last|this) $", re.I)
_UP_TO = re.compile(r"\b(?:by|as of|before|prior to|no later than) (?:at least )?$", re.IGNORECASE)
_AFTER = re.compile(r"\bafter $", re.IGNORECASE)
_RANGE = re.compile(r" ?(?:and|to|through|until|into|[-–]) ?(?:at least )?")


@dataclass(frozen=True)
class Period:
    """Words of a text, and the first and last day that they can mean."""

    start: int
    end: int
    first: date
    last: date

    def meets(self, other: "Period") -> bool:
        a, b = self, other
        if NO_YEAR in (a.last.year, b.last.year):
            a, b = (a, b) if a.last.year == NO_YEAR else (b, a)
            years = range(max(b.first.year, b.last.year - 1), b.last.year + 1)
            return any(a.in_year(year)._overlaps(b) for year in years)
        return a._overlaps(b)

    @property
    def is_year(self) -> bool:
        return (self.last - self.first).days in (364, 365)

    def confirms(self, claimed: "Period") -> bool:
        """A bare year meets every month of it, but confirms none."""
        return self.meets(claimed) and not (
            self.is_year and (claimed.last - claimed.first).days < 100
        )

    def in_year(self, year: int) -> "Period":
        first, last = (_day(year, day.month, day.day) for day in (self.first, self.last))
        return replace(self, first=first, last=last)

    def _overlaps(self, other: "Period") -> bool:
        return self.first <= other.last and other.first <= self.last


def find_periods(text: str, written: date | None = None) -> list[Period]:
    """Relative dates count from the day that the text was `written`, or from the date before."""
    matches = [match for match in _PERIOD.finditer(text) if _is_date(match, text)]
    years = [(m.start(), int(m["of"] or m["year"])) for m in matches if m["of"] or m["year"]]
    periods: list[Period] = []
    for match in matches:
        nearest = min(years, key=lambda year: abs(year[0] - match.start()), default=(0, None))[1]
        if days := _days(match, written, nearest, periods[-1] if periods else None):
            for part in reversed(list(_PART.finditer(match["parts"]))):
                days = _share(days, part)
            periods.append(Period(match.start(), match.end(), *days))
    return periods


def claimed_periods(text: str, written: date | None = None) -> list[Period]:
    """As `find_periods`, but "by May 2020" takes in all the time before, and so on."""
    claimed = []
    for period in find_periods(text, written):
        before = text[max(period.start - 30, 0) : period.start]
        if period.last.year != NO_YEAR and _UP_TO.search(before):
            period = replace(period, first=date(1970, 1, 1))
        elif period.last.year != NO_YEAR and _AFTER.search(before):
            period = replace(period, last=date(2100, 1, 1))
        claimed.append(period)
    return claimed


def stated_periods(text: str, written: date | None = None) -> list[Period]:
    """As `find_periods`, and also the whole of each "between March and June"."""
    periods = find_periods(text, written)
    return periods + [
        Period(a.start, b.end, a.first, b.last)
        for a, b in pairwise(periods)
        if a.first < b.last and _RANGE.fullmatch(text, a.end, b.start)
        if " and " not in text[a.end : b.start] or text[: a.start].lower().endswith("between ")
    ]


def _is_date(match: re.Match[str], text: str) -> bool:
    before = text[max(match.start() - 12, 0) : match.start()]
    if match[0] == "May" or (match[0] == match["month"] and len(match[0]) == 3):
        return bool(_LEADS_TO_MONTH.search(before))
    return not (match["year"] and _NOT_A_DATE.search(before))


def _day(year: int, month: int, day: int) -> date:
    return date(year, month, min(day, calendar.monthrange(year, month)[1]))


def _days(
    match: re.Match[str], written: date | None, year: int | None, previous: Period | None
) -> tuple[date, date] | None:
    if match["iso"]:
        year, month, day = map(int, match["iso"].split("-"))
        return (_day(year, month, day),) * 2 if 1 <= month <= 12 and day else None
    if match["year"]:
        return date(int(match["year"]), 1, 1), date(int(match["year"]), 12, 31)
    if match["month"]:
        month = month_number(match["month"])
        day = int(match["day"] or match["before"] or 0)
        if match["of"]:
            year = int(match["of"])
        elif written and match["of_which"] in ("this", "last"):
            year = written.year - (match["of_which"] == "last")
        elif written and not year:
            year = written.year - (month > written.month)
        year = year or NO_YEAR
        return _day(year, month, day or 1), _day(year, month, day or 31)
    if match["way"] and match["way"].lower() != "ago":
        is_dated = previous and previous.last.year > 1900
        return _shifted(match, previous.first, previous.last) if previous and is_dated else None
    if written is None or written.year < 1900:
        return None
    if match["way"]:
        return _shifted(match, written, written)
    if match["near"]:
        return (written - timedelta(1),) * 2
    return _relative(match["span"].lower(), match["which"].lower() == "last", written)


def _shifted(match: re.Match[str], first: date, last: date) -> tuple[date, date]:
    count, unit = match["count"].lower(), timedelta(_DAYS_IN[match["unit"].lower()])
    shift = unit * (int(count) if count.isdigit() else NUMBER_WORDS.get(count, 1))
    shift *= 1 if match["way"].lower() == "later" else -1
    return first + shift - unit / 2, last + shift + unit / 2


def _relative(span: str, is_last: bool, written: date) -> tuple[date, date]:
    if span == "week":
        monday = written - timedelta(written.weekday() + 7 * is_last)
        return monday, monday + timedelta(6)
    if span == "month":
        inside = written.replace(day=1) - timedelta(is_last)
        return inside.replace(day=1), _day(inside.year, inside.month, 31)
    whole = date(written.year, 1, 1), date(written.year, 12, 31)
    season = _PART.match(span)
    days = _share(whole, season) if season else whole
    back = days[1] >= written if is_last else days[0] > written
    return _day(written.year - back, days[0].month, days[0].day), _day(
        written.year - back, days[1].month, days[1].day
    )


def _share(days: tuple[date, date], part: re.Match[str]) -> tuple[date, date]:
    low, high = list(_SHARES.values())[(part.lastindex or 1) - 1]
    first, length = days[0], days[1] - days[0]
    return first + length * low, first + length * high
