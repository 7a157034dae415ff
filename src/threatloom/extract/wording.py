"""What a sentence's own words say about a fact: doubt, denial and date."""

import re

from threatloom.model.report import Span
from threatloom.read.dates import MONTH, month_number

_HEDGE = re.compile(
    r"\b(?:(?:low|moderate|medium)(?:[- ]to[- ]\w+)?[- ]confidence|(?:most |highly )?likely"
    r"|possibl[ey]|probabl[ey]|perhaps|presumabl[ey]|potentially|suspect(?:s|ed)?|alleged(?:ly)?"
    r"|reportedly|purported(?:ly)?|apparently|believed?|believes|thought to|said to|suggests?"
    r"|(?:appear|seem)(?:s|ed)? to|(?-i:may|might)|could (?:be|have))\b",
    re.IGNORECASE,
)
_DENIAL = re.compile(
    r"\b(?:not(?! only| just| the first| uncommon| new| until| limited)|never(?![- ]before)"
    r"|no (?:\w+ )?(?:evidence|sign|indication|link|connection|longer)s?|neither|unrelated to"
    r"|rather than|instead of|unlike|ruled? out)\b|n[’']t\b",
    re.IGNORECASE,
)
_CLAUSE_BREAK = re.compile(r";|\b(?:but|however|whereas|although|while|yet|instead(?! of))\b", re.I)
_DATE = re.compile(
    rf"(?:(?:(?P<before>[0-3]?\d) )?\b(?P<month>{MONTH})\.?(?: (?P<day>[0-3]?\d)(?:st|nd|rd|th)?)?"
    r"(?:,| of)? |\b(?:[Ii]n|[Ss]ince|[Dd]uring|[Oo]n|early|late|mid|least)[ -])"
    r"(?P<year>(?:19|20)\d\d)(?P<iso>-[01]\d-[0-3]\d)?(?![\w-])"
)


def clause_before(text: str, sentence: Span, end: int) -> str:
    """The words that govern a fact whose last part ends at `end`."""
    return _CLAUSE_BREAK.split(text[sentence.start : end])[-1]


def hedge_in(words: str) -> str | None:
    match = _HEDGE.search(words)
    return match[0].lower() if match else None


def denies(clause: str) -> bool:
    """A denial reaches to the next comma or "and": "did not sign it, and drops X" drops X."""
    return bool(_DENIAL.search(re.split(r",(?! or | nor )| and (?=\w+(?:s|ed)\b)", clause)[-1]))


def time_in(sentence: str) -> str | None:
    """The sentence's date as ISO text, if it gives exactly one."""
    dates = set()
    for match in _DATE.finditer(sentence):
        date = match["year"] + (match["iso"] or "")
        if match["month"] and not match["iso"]:
            date += f"-{month_number(match['month']):02}"
            day = int(match["day"] or match["before"] or 0)
            date += f"-{day:02}" if 0 < day <= 31 else ""
        dates.add(date)
    return dates.pop() if len(dates) == 1 else None
