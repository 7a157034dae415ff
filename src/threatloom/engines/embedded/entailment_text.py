"""A claim and its evidence as the entailment model reads them. Training uses this too."""

import re
from collections.abc import Iterable, Sequence
from datetime import date

from threatloom.engines.embedded.tokens import simplify
from threatloom.verify.periods import claimed_periods, find_periods, stated_periods
from threatloom.verify.quantities import find_quantities

MOST_TOKENS = 192
STANCES = ("refutes", "supports", "neutral")


def tidy(text: str) -> str:
    return " ".join(simplify(text).split())


def premise(
    claim: str, text: str, topic: str, written: date | None = None, dated: date | None = None
) -> str:
    """`text`, with each date and number that agrees with the claim's put in the claim's words.

    Code is sure that 8 April is in spring and that 1,300 is over a thousand; the model is not.
    """
    claimed = claimed_periods(claim, dated)
    stated = stated_periods(text, written)
    changes, heading = [], [topic] if topic else []
    for period in sorted(claimed, key=lambda period: period.last - period.first):
        words = claim[period.start : period.end]
        agreeing = [other for other in stated if other.confirms(period)]
        agreeing.sort(key=lambda other: other.last - other.first)
        changes += [
            (o.start, o.end, words) for o in agreeing[:1] if words not in text[o.start : o.end]
        ]
        if not agreeing and all(other.meets(period) for other in stated):
            heading.append(words)
    numbers = find_quantities(text, [(period.start, period.end) for period in stated])
    for number in find_quantities(claim, [(p.start, p.end) for p in find_periods(claim, dated)]):
        if number.low != number.high and number.low >= 10 and not number.is_measure:
            words = claim[number.start : number.end]
            alike = [other for other in numbers if other.meets(number) and not other.is_measure]
            changes += [(other.start, other.end, words) for other in alike[:1]]
    body = _rewritten(text, changes)
    return tidy(f"{', '.join(heading)}: {body}" if heading else body)


def in_claims_names(text: str, aliases: Iterable[Sequence[str]]) -> str:
    """Where the text uses only another name for something, it gets the claim's name instead."""
    for name, *others in aliases:
        if others and name.casefold() not in text.casefold():
            spellings = "|".join(map(re.escape, sorted(others, key=len, reverse=True)))
            text = re.sub(rf"(?<!\w)(?:{spellings})(?!\w)", name.replace("\\", r"\\"), text)
    return text


def _rewritten(text: str, changes: Iterable[tuple[int, int, str]]) -> str:
    """Of changes that overlap, the one listed first is made."""
    kept: list[tuple[int, int, str]] = []
    for change in changes:
        if not any(start < change[1] and change[0] < end for start, end, _ in kept):
            kept.append(change)
    for start, end, words in sorted(kept, reverse=True):
        text = text[:start] + words + text[end:]
    return text
