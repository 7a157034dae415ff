"""The names in a claim or a question, and what the merged graph knows them as."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache

from threatloom.model.report import Tlp
from threatloom.verify.periods import find_periods

AGENT_TYPES = frozenset({"threat_actor", "campaign", "malware"})
SUBJECT_TYPES = AGENT_TYPES | {"tool", "vulnerability", "cve"}

_NAME_WORD = r"(?:[A-Z]|[a-z]+(?=[A-Z0-9]))\w*(?:[.&/!-](?=[A-Z0-9])\w+|\.[a-z]{2,4}\b)*"
_RUN = re.compile(rf"(?<![\w.]){_NAME_WORD}(?: {_NAME_WORD}){{0,4}}")
_FUNCTION_WORDS = frozenset(
    "a an the this that these those it its they their he she we our i in on at by for from to of"
    " as with after before during since until under over between both some most many several all"
    " no not and or but if when while once what which who whom whose where why how is are was were"
    " do does did has have had can could will would name list tell there".split()
)


@dataclass(frozen=True)
class Name:
    """`text` is as the claim has it. `ids` are the store's name ids; an unknown name has none."""

    text: str
    type: str
    aliases: tuple[str, ...] = ()
    ids: frozenset[str] = frozenset()
    tlp: Tlp | None = None

    @property
    def spellings(self) -> tuple[str, ...]:
        return (self.text, *self.aliases)

    def is_in(self, text: str) -> bool:
        return bool(spelling_pattern(self.spellings).search(text))


@lru_cache(maxsize=4096)
def spelling_pattern(spellings: tuple[str, ...]) -> re.Pattern[str]:
    """Any case matches, but for the first letter: Play is a gang, and play is a verb."""

    def loosely(name: str) -> str:
        rest = re.sub(r"\\[ -]|(?<=[A-Za-z])(?=\d)", "[ -]?", re.escape(name[1:]))
        is_plain_word = name.istitle() and name.isalpha()
        return f"(?-i:{name[0]}){rest}" if is_plain_word else re.escape(name[0]) + rest

    ordered = sorted(filter(None, spellings), key=len, reverse=True)
    return re.compile(rf"(?<!\w)(?:{'|'.join(map(loosely, ordered)) or '(?!)'})(?!\w|-\d)", re.I)


def capitalised(text: str) -> Iterator[tuple[int, list[str]]]:
    """Where each run of capitalised words starts, and its words. Dates are not names."""
    for period in find_periods(text):
        text = text[: period.start] + "\0" * (period.end - period.start) + text[period.end :]
    for run in _RUN.finditer(text):
        words, start = run[0].split(), run.start()
        while words and words[0].lower() in _FUNCTION_WORDS and not words[0][1:].isupper():
            start += len(words.pop(0)) + 1
        if words:
            yield start, words


def subjects(names: Iterable[Name]) -> list[Name]:
    """Those that a claim can be about: actors and malware or, failing these, tools and flaws."""
    names = list(names)
    agents = [name for name in names if name.type in AGENT_TYPES]
    return agents or [name for name in names if name.type in SUBJECT_TYPES]
