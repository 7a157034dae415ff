"""Training pairs, drawn afresh for each epoch from model-written claims and from ATT&CK.

In `reported.txt` and `invented.txt`, `# Name` opens a report about `Name`, which `@` stands for.
A claim follows the offsets of its evidence in a training report, or a `>` line that holds an
invented sentence. `{a|b|c}` makes it supported, refuted or neither; `-` marks one that no
sentence of the report decides.
"""

import random
import re
import zlib
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache, cached_property
from pathlib import Path

from threatloom.engines.embedded.engine import is_prose
from threatloom.engines.embedded.entailment_text import STANCES, premise, tidy
from threatloom.read.sentences import split_sentences
from threatloom.store.search import terms
from threatloom.verify.periods import find_periods
from training.attack import load_attack
from training.corpus import texts

REFUTES, SUPPORTS, NEUTRAL = range(len(STANCES))
HERE = Path(__file__).parent
ATTACK_SHARE, ACROSS_SHARE = 24, 8
"""One such sentence is drawn for this many written pairs."""
MOST_SENTENCES = 60
_SLOT = re.compile(r"\{([^{}]*)\}")
_MONTHS = "January March April June July September October December".split()
Pair = tuple[str, str, int]


@dataclass
class Written:
    """One claim's wordings by label, and its evidence, the key sentence first."""

    wordings: dict[int, str]
    evidence: list[str]


@dataclass
class Sheet:
    subject: str
    sentences: list[str] = field(default_factory=list)
    claims: list[Written] = field(default_factory=list)

    @cached_property
    def cited(self) -> set[str]:
        return {sentence for claim in self.claims for sentence in claim.evidence}

    @property
    def is_development(self) -> bool:
        return zlib.crc32(self.subject.encode()) % 20 == 0


def read_sheets(data: Path) -> list[Sheet]:
    reports, sheets = texts(data), []
    for file in ("reported.txt", "invented.txt"):
        for line in (HERE / file).read_text().splitlines():
            mark, _, rest = line.partition(" ")
            if mark == "#":
                subject, _, name = rest.partition(" | ")
                text = reports.get(name, "") if name else ""
                at = {str(a): text[a:b] for a, b in split_sentences(text)}
                prose = [s for s in at.values() if is_prose(s) and 40 < len(s) < 380]
                sheets.append(Sheet(subject, prose))
                continue
            sheet = sheets[-1]
            if mark == ">":
                sheet.sentences.append(rest.replace("@", subject))
            elif mark == "-":
                sheet.claims.append(Written({NEUTRAL: rest.replace("@", subject)}, []))
            else:
                evidence = (
                    [at[start] for start in mark.split(",")] if name else sheet.sentences[-1:]
                )
                claim = (rest if name else line).replace("@", subject)
                sheet.claims.append(Written(_wordings(claim), evidence))
    return sheets


@cache
def _words(sentence: str) -> set[str]:
    return set(terms(sentence))


def _wordings(claim: str) -> dict[int, str]:
    before, slot, after = _SLOT.split(claim)
    choices = zip((SUPPORTS, REFUTES, NEUTRAL), slot.split("|"), strict=False)
    return {label: before + words + after for label, words in choices if words}


class Sampler:
    def __init__(self, data: Path, seed: int) -> None:
        self.attack, self.random = load_attack(data), random.Random(seed)
        self.names = sorted({*self.attack.names["malware"], *self.attack.names["threat_actor"]})

    def epoch(self, sheets: list[Sheet]) -> list[Pair]:
        pairs = [pair for sheet in sheets for pair in self._of_sheet(sheet)]
        pairs += self._of_attack(len(pairs) // ATTACK_SHARE)
        return pairs + list(self._across_reports(sheets, len(pairs) // ACROSS_SHARE))

    def _of_sheet(self, sheet: Sheet) -> Iterator[Pair]:
        chance, choose = self.random.random, self.random.choice
        for written in sheet.claims:
            near = self._near_misses(sheet, written)
            evidence = written.evidence[: 1 if chance() < 0.25 else None] or near[:2]
            if near and chance() < 0.3:
                evidence = list(dict.fromkeys([*evidence, choose(near)]))
            evidence = self.random.sample(evidence, len(evidence))
            for label, claim in written.wordings.items():
                yield self._pair(sheet, evidence, claim, label)
            # Any wording is undecided by the rest of the report, however false it sounds.
            if near and chance() < 0.85:
                claim = choose(list(written.wordings.values()))
                others = (
                    near[:1]
                    if chance() < 0.4
                    else self.random.choices(near, k=choose((1, 1, 2, 3)))
                )
                yield self._pair(sheet, list(dict.fromkeys(others)), claim, NEUTRAL)
            if written.evidence and chance() < 0.8:
                yield from self._joined(sheet, written, choose(sheet.claims))
            if len(written.evidence) == 1 and chance() < 0.2:
                yield from self._reversed(sheet, written)
            if written.evidence and chance() < 0.3:
                yield from self._about_another(sheet, written)

    def _near_misses(self, sheet: Sheet, written: Written) -> list[str]:
        """The sentences most like the claim, less those that probably repeat its evidence."""
        wordings = [set(terms(claim)) for claim in written.wordings.values()]
        key = set(terms(" ".join(written.evidence)))
        decisive = wordings[0] - wordings[-1]

        def repeats(words: set[str]) -> bool:
            return bool(words & decisive) or len(words & key) > 0.35 * min(len(words), len(key))

        places = [n for n, s in enumerate(sheet.sentences) if s in sheet.cited] or [0]
        passage = sheet.sentences[max(places[0] - 3, 0) : places[-1] + 4][:MOST_SENTENCES]
        others = {s: _words(s) for s in passage if s not in written.evidence}
        kept = [s for s, words in others.items() if not (key and repeats(words))]
        return sorted(kept, key=lambda s: -len(others[s] & wordings[0]))[:4]

    def _joined(self, sheet: Sheet, first: Written, second: Written) -> Iterator[Pair]:
        """A true half does not make up for a false or an unstated one."""
        label, other = self.random.choice(list(second.wordings.items()))
        halves, opening = [first.wordings[SUPPORTS], other], f"{sheet.subject} "
        if first is not second and all(half.startswith(opening) for half in halves):
            evidence = first.evidence + second.evidence
            if not {*first.evidence} & {*second.evidence} and self.random.random() < 0.3:
                evidence, label = first.evidence, NEUTRAL
            self.random.shuffle(halves)
            claim = f"{halves[0][:-1]} and {halves[1].removeprefix(opening)}"
            yield self._pair(sheet, list(dict.fromkeys(evidence)), claim, label)

    def _reversed(self, sheet: Sheet, written: Written) -> Iterator[Pair]:
        """Claims are also reports' own sentences. Contradiction holds both ways."""
        (sentence,) = written.evidence
        if REFUTES in written.wordings and self.random.random() < 0.55:
            yield self._pair(sheet, [written.wordings[REFUTES]], sentence, REFUTES)
        else:
            clause = re.split(r"(?<=\w{4}), (?=which|and|but|\w+ing )|; ", sentence)[0]
            evidence = [self.random.choice(sheet.sentences), sentence]
            yield self._pair(sheet, evidence, f"{clause.rstrip('.')}.", SUPPORTS)

    def _across_reports(self, sheets: list[Sheet], count: int) -> Iterator[Pair]:
        """Another campaign, alike in its words and unlike in its details, refutes nothing."""
        pool = [(sheet, s) for sheet in sheets for s in sheet.sentences if len(s) < 240]
        for sheet, claim in self.random.sample(pool, min(count, len(pool))):
            words = _words(claim)
            alike = [
                (len(words & _words(text)), other.subject, text)
                for other, text in self.random.sample(pool, min(1500, len(pool)))
                if other.subject != sheet.subject and len(words & _words(text)) < len(words) / 2
            ]
            _, subject, text = max(alike)
            yield self._pair(sheet, [text.replace(subject, sheet.subject)], claim, NEUTRAL)

    def _about_another(self, sheet: Sheet, written: Written) -> Iterator[Pair]:
        """What is said of one actor or malware decides nothing about another."""
        text, claim = written.evidence[0], self.random.choice(list(written.wordings.values()))
        if claim.startswith(f"{sheet.subject} ") and 0 <= text.find(sheet.subject) < 30:
            text = text.replace(sheet.subject, self.random.choice(self.names))
            yield self._pair(sheet, [text], claim, NEUTRAL)

    def _pair(self, sheet: Sheet, evidence: list[str], claim: str, label: int) -> Pair:
        text, topic = " ".join(evidence), sheet.subject
        if self.random.random() < 0.12 and not find_periods(f"{claim} {text}"):
            opening = self.random.choice(["early", "late", *_MONTHS])
            when = f"{opening} {self.random.randint(2014, 2026)}"
            form = self.random.choice(["In {1}, {0}.", "As of {1}, {0}.", "{0} in {1}."])
            claim = form.format(re.sub("^The ", "the ", claim[:-1]), when)
            claim = claim[0].upper() + claim[1:]
        if self.random.random() < 0.5 and not topic.startswith("CVE") and topic in claim:
            name = self.random.choice(self.names)
            if topic in text or "aka" not in text:
                text, claim, topic = text.replace(topic, name), claim.replace(topic, name), name
        return premise(claim, text, topic), tidy(claim), label

    def _of_attack(self, count: int) -> Iterator[Pair]:
        """A procedure shows its own technique, by its own subject, and rules out no other."""
        choose = self.random.choice
        procedures = [p for p in self.attack.procedures if p[1] and not p[1][0][0]]
        procedures = [p for p in procedures if len(p[0]) < 160 and p[2]]
        for text, mentions, techniques in self.random.sample(procedures, count):
            subject, (other, others, unrelated) = text[: mentions[0][1]], choose(procedures)
            rival = other[: others[0][1]]
            if rival == subject or {t[:5] for t in techniques} & {t[:5] for t in unrelated}:
                continue
            own, foreign = (
                f"{subject} {choose(['uses', 'has used', 'relies on'])} "
                f"{self.attack.techniques[choose(sorted(ids))]['name'].lower()}."
                for ids in (techniques, unrelated)
            )
            rest = text.removeprefix(subject)
            unnamed = choose(["It", "The malware" if mentions[0][2] == "malware" else "The group"])
            kinds = [
                (text, own, SUPPORTS),
                (choose([text, unnamed + rest]), text, SUPPORTS),
                (text, foreign, NEUTRAL),
                (text, subject + other.removeprefix(rival), NEUTRAL),
                (rival + rest, text, NEUTRAL),
            ]
            for evidence, claim, label in self.random.sample(kinds, 2):
                yield premise(claim, evidence, subject), tidy(claim), label
