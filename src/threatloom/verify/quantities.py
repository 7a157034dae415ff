"""Numbers in prose as ranges, so that "more than a thousand firms" meets "1,300 companies"."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass

_UNITS = "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen"
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
NUMBER_WORDS = {
    word: n for n, word in enumerate(f"{_UNITS} sixteen seventeen eighteen nineteen".split(), 1)
} | {word: 10 * n for n, word in enumerate(_TENS.split(), 2)}
_SCALES = {
    "dozen": 12, "hundred": 1e2, "thousand": 1e3, "k": 1e3, "million": 1e6, "m": 1e6,
    "billion": 1e9, "bn": 1e9,
}  # fmt: skip
_MEASURES = {
    "kb": ("byte", 1e3), "kilobyte": ("byte", 1e3), "mb": ("byte", 1e6), "megabyte": ("byte", 1e6),
    "gb": ("byte", 1e9), "gigabyte": ("byte", 1e9), "tb": ("byte", 1e12),
    "terabyte": ("byte", 1e12), "minute": ("second", 60), "hour": ("second", 3600),
    "day": ("second", 86_400), "week": ("second", 604_800), "month": ("second", 2_630_000),
    "year": ("second", 31_560_000), "$": ("dollar", 1), "usd": ("dollar", 1), "€": ("euro", 1),
    "£": ("pound", 1), "%": ("percent", 1), "per": ("percent", 1), "btc": ("bitcoin", 1),
}  # fmt: skip
ROUGHLY = 0.2
_WORD = "|".join(sorted(NUMBER_WORDS, key=len, reverse=True))
_SCALE = "dozen|hundred|thousand|million|billion"
_QUANTITY = re.compile(
    r"\b(?:(?P<least>more than|over|at least|upwards of|in excess of|a minimum of)"
    r"|(?P<most>fewer than|less than|under|up to|at most)"
    r"|(?P<rough>about|around|roughly|approximately|nearly|almost|close to|some)) |"
    r"(?<![\w.,/:-])(?:(?:US)?(?P<currency>[$€£]) ?)?"
    r"(?:(?P<digits>\d{1,3}(?:,\d{3}){1,4}|\d{1,12})(?P<decimals>\.\d{1,3})?(?P<short>k|m|bn)?"
    r"(?![.,:/]?\d|(?![kmgt]b\b)[a-z_])"
    rf"|(?P<words>(?:{_WORD})(?:-(?:{_WORD}))?|a(?= (?:{_SCALE})\b))\b"
    rf"|(?P<vague>(?:(?:tens|hundreds) of )?(?:{_SCALE})s) of\b)"
    rf"(?P<scales>(?: (?:{_SCALE})\b){{0,2}})(?P<plus>\+)?"
    r"(?=[ -]?(?P<unit>%|[a-z]+)(?: (?P<noun>[a-z]+))?|)",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Quantity:
    """`units` are the measure, or the words that may name what is counted."""

    start: int
    end: int
    low: float
    high: float
    units: frozenset[str]

    @property
    def is_measure(self) -> bool:
        """Bytes and seconds are scaled, so the value is not the number that was written."""
        return not self.units.isdisjoint(("byte", "second"))

    def meets(self, other: "Quantity") -> bool:
        return self.low <= other.high and other.low <= self.high


def find_quantities(text: str, taken: Sequence[tuple[int, int]] = ()) -> list[Quantity]:
    """`taken` are spans whose digits mean something else, such as dates."""
    found, before = [], None
    for match in _QUANTITY.finditer(text):
        if match["least"] or match["most"] or match["rough"]:
            before = match
            continue
        if match["words"] == "one" or any(a < match.end() and match.start() < b for a, b in taken):
            continue
        opening = before if before and before.end() == match.start() else match
        value, units = _value(match), _units(match)
        if measure := next((_MEASURES[unit] for unit in units[:1] if unit in _MEASURES), None):
            value, units = value * measure[1], [measure[0]]
        low = high = value
        if match["vague"]:
            high = value * 20
        elif opening["least"] or match["plus"]:
            high = math.inf
        elif opening["most"]:
            low = 0
        elif opening["rough"]:
            low, high = value * (1 - ROUGHLY), value * (1 + ROUGHLY)
        found.append(Quantity(opening.start(), match.end(), low, high, frozenset(units)))
    return found


def _value(match: re.Match[str]) -> float:
    if match["vague"]:
        words = match["vague"].lower().split()[::2]
        return math.prod(_SCALES.get(word[:-1], 10) for word in words)
    if match["digits"]:
        value = float(match["digits"].replace(",", "") + (match["decimals"] or ""))
    else:
        value = sum(NUMBER_WORDS.get(word, 1) for word in match["words"].lower().split("-"))
    scales = f"{match['short'] or ''}{match['scales']}".lower().split()
    return value * math.prod(_SCALES[scale] for scale in scales)


def _units(match: re.Match[str]) -> list[str]:
    words = [match["currency"]] if match["currency"] else [match["unit"], match["noun"]]
    counted = [word.lower() for word in words if word]
    plurals = [word for word in counted[1:] if word.endswith("s") and len(word) > 3]
    return [word.removesuffix("s") for word in counted[:1] + plurals]
