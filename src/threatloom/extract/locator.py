"""Find in the report what an engine has named or described."""

import bisect
import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import cached_property

from ahocorasick_rs import AhoCorasick
from Stemmer import Stemmer

from threatloom.model.report import Report, Span
from threatloom.read.sentences import split_sentences

WIDEST_WINDOW = 5
COMMONEST_SHARE = 0.01
LEAST_OVERLAP = 0.4
SHARED_RUN_BONUS = 0.5

_WORD = re.compile(r"\w+")
# A name inside a longer word, a path or an address is not a mention of it.
_JOINED_BEFORE = re.compile(r"(?:[^\W_]|[\\@]|\w[._]|\[\.\])\Z")
_JOINED_AFTER = re.compile(r"[^\W_]|[\\@]|[._]\w|\[\.\]")


def _runs(stems: list[str]) -> set[tuple[str, ...]]:
    return {tuple(stems[n : n + size]) for size in (2, 3) for n in range(len(stems) - size + 1)}


class Locator:
    def __init__(self, report: Report) -> None:
        self.text, self.spelt = report.text, report.spelt
        self.sentences = [Span(start=a, end=b) for a, b in split_sentences(report.text)]
        self._starts = [sentence.start for sentence in self.sentences]

    def numbers(self, span: Span) -> range:
        """The positions of the sentences that a span touches."""
        first = max(bisect.bisect_right(self._starts, span.start) - 1, 0)
        return range(first, max(bisect.bisect_left(self._starts, span.end), first + 1))

    def sentence(self, span: Span) -> Span:
        return self.sentences[self.numbers(span)[0]]

    def mentions(self, names: Iterable[str]) -> dict[str, list[Span]]:
        """Where each name stands as whole words; of overlapping names the longest wins."""
        spellings = sorted(set(filter(None, names)))
        found: dict[str, list[Span]] = defaultdict(list)
        matches = AhoCorasick(spellings).find_matches_as_indexes(self.text, overlapping=True)
        done = 0
        for which, start, end in sorted(matches, key=lambda match: (match[1], -match[2])):
            joined = _JOINED_BEFORE.search(self.text, max(start - 3, 0), start)
            if start >= done and not joined and not _JOINED_AFTER.match(self.text, end):
                found[spellings[which]].append(Span(start=start, end=end))
                done = end
        return found

    def locate(self, evidence: Span | str) -> Span | None:
        """BEACON's locator: the shortest, earliest run of sentences that best shares rare words."""
        if isinstance(evidence, Span):
            return evidence
        stems = self._stem(evidence)
        wanted, runs = set(stems) - self._commonest, _runs(stems)
        hits = Counter(n for stem in sorted(wanted) for n in self._holding.get(stem, ()))
        best, best_window = 0.0, (0, 0)
        # A window is worth scoring only around the sentences that share most with the words.
        anchors = [number for number, _ in hits.most_common(8)]
        for size in range(1, WIDEST_WINDOW + 1):
            for first in sorted({a - back for a in anchors for back in range(size) if a >= back}):
                window = [stem for own in self._stems[first : first + size] for stem in own]
                shared = wanted.intersection(window)
                score = sum(1 / (1 + self._frequency[stem]) for stem in sorted(shared))
                score += SHARED_RUN_BONUS * len(runs & _runs(window))
                if score > best and len(shared) >= LEAST_OVERLAP * len(wanted):
                    best, best_window = score, (first, first + size)
        if not best:
            return None
        found = self.sentences[slice(*best_window)]
        return Span(start=found[0].start, end=found[-1].end)

    def _stem(self, text: str) -> list[str]:
        return list(self._stemmer.stemWords(_WORD.findall(text.lower())))

    @cached_property
    def _stemmer(self) -> Stemmer:
        return Stemmer("porter")

    @cached_property
    def _stems(self) -> list[list[str]]:
        return [self._stem(self.text[s.start : s.end]) for s in self.sentences]

    @cached_property
    def _frequency(self) -> Counter[str]:
        return Counter(stem for stems in self._stems for stem in stems)

    @cached_property
    def _commonest(self) -> set[str]:
        count = int(COMMONEST_SHARE * len(self._frequency))
        return {stem for stem, _ in self._frequency.most_common(count)}

    @cached_property
    def _holding(self) -> dict[str, list[int]]:
        holding = defaultdict(list)
        for number, stems in enumerate(self._stems):
            for stem in set(stems):
                holding[stem].append(number)
        return holding
