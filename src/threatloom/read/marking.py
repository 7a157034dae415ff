"""A report's TLP marking, told apart from talk about TLP. Doubt goes to the stricter level."""

import re
from collections.abc import Iterable, Iterator
from typing import cast

from threatloom.model.report import Tlp, strictest

_LABEL = re.compile(
    r"(?<![a-z0-9])(?:TLP|Traffic Light Protocol(?: \(TLP\))?)(?: 2\.0| level| marking)?"
    r"[\s:|_=\"'*‐-―-]{0,6}(clear|white|green|red|amber(?:[\s+_:-]{1,3}strict)?)(?![a-z0-9])",
    re.I,
)
_DEFINES = re.compile(
    r"disclosure|recipients?|sources may|may (?:not |only )?(?:be )?(?:shar|distribut|spread)|"
    r"restrict|eyes and ears|when information|no limit|means",
    re.I,
)
_DECLARES = re.compile(
    r"\b(?:this|these|the following|our|contents?|all)\b.{0,70}\b(?:is|are|remains?|marked|"
    r"classified|as|under|carries|contains)\b|\b(?:handle|treat|keep|shared|distributed|released|"
    r"provided|issued|published)\b.{0,40}\b(?:as|under|at|with|to)\b",
    re.I,
)
_SENTENCE_END = re.compile(r"[.!?] |\n")
_NEXT_WORD = re.compile(r" [a-z]")
_RUNNING_WORDS = re.compile(r"\b\w+,? [a-z]+,? [\"“]?$")
_LEGEND_GAP = 600


def find_marking(text: str, margins: Iterable[str] = ()) -> Tlp | None:
    return strictest([*_markings(text), *_markings("\n".join(margins), is_margin=True)])


def _markings(text: str, *, is_margin: bool = False) -> Iterator[Tlp]:
    labels = list(_LABEL.finditer(text))
    legend = _legend(text, labels)
    for label in labels:
        level = _level(label)
        before = _SENTENCE_END.split(text[max(0, label.start() - 120) : label.start()])[-1]
        if label.start() in legend:
            is_marking = bool(re.search(r"\bthis \w+ is\b", before, re.I))
        elif level == "clear" and "=" in before + label[0]:
            # An embedded detection rule has a marking of its own, which cannot open the report up.
            is_marking = False
        elif _RUNNING_WORDS.search(before) and not _DECLARES.search(before):
            ends_phrase = not _NEXT_WORD.match(text, label.end())
            is_marking = ends_phrase and (is_margin or level != "clear")
        else:
            is_marking = True
        if is_marking:
            yield level


def _level(label: re.Match[str]) -> Tlp:
    word = label[1].lower()
    return "amber+strict" if word.endswith("strict") else cast(Tlp, word.replace("white", "clear"))


def _legend(text: str, labels: list[re.Match[str]]) -> set[int]:
    """Where labels start that are being defined, close together, for three levels or more."""
    groups: list[list[re.Match[str]]] = []
    ends = [label.start() for label in labels[1:]] + [len(text)]
    for label, end in zip(labels, ends, strict=False):
        if _DEFINES.search(text, label.end(), min(end, label.end() + 150)):
            if not groups or label.start() - groups[-1][-1].end() > _LEGEND_GAP:
                groups.append([])
            groups[-1].append(label)
    legend = set()
    for group in groups:
        levels = [_level(label) for label in group]
        if len(set(levels)) >= 3:
            # A marking may stand just before the legend, which then defines its level again.
            repeated = levels[1] != levels[0] and levels[0] in levels[2:]
            legend |= {label.start() for label in group[repeated:]}
    return legend
