"""What code compares exactly, because entailment models do not: dates, numbers, ids, names."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import timedelta

from threatloom.catalog import Catalog
from threatloom.model.ontology import INDICATOR_TYPES
from threatloom.store.search import terms
from threatloom.verify.names import AGENT_TYPES, capitalised, subjects
from threatloom.verify.periods import Period, find_periods, stated_periods
from threatloom.verify.quantities import find_quantities
from threatloom.verify.retrieval import Hit, Query
from threatloom.verify.splitting import opens_with_name

NEWS = timedelta(45)
"""An event that a report does not date is taken to lie within this time before the report."""
CONTEXT = 2
SMALL_COUNT = 12
_CVE = re.compile(r"\bCVE-\d{4}-\d{4,}\b", re.IGNORECASE)
_CAPITALS = re.compile(r"(?<![\w.])(?=([A-Z][\w.]{0,20}(?: (?:of )?[A-Z][\w.]{0,20}){0,3}))")
_NAMED = re.compile(r"\b(?:version|(?!The|In|About|Over|Some)[A-Z][\w-]*) $")
_SAME = re.compile(
    r"\b(?:another name|alias|aka|also (?:known|called|tracked)|the same (?:group|actor)"
    r"|under the name|(?:tracks|knows|refers to)(?: \w+)? as|calls)"
)
_EQUATES = re.compile(
    r"\b(?:aka|a\.k\.a|alias|same|called|names?\b|(?:known|tracked|referred|to) as|or\b)|[(/]"
)
_BEGINS = re.compile(r"\b(?:first (?:\w+ed|seen)|earliest|debut|began|started|opened|kicked off)\b")
_FORESEEN = re.compile(r"\b(?:upcoming|forthcoming|planned|scheduled for)\b[^.,;]{0,60}$")
_ONE_WAY = {"drops": "delivers"} | {
    r: r for r in ("delivers", "variant_of", "attributed_to", "targets")
}


@dataclass(frozen=True)
class Mismatch:
    """If it `conflicts`, the evidence gives another value; if not, it gives none."""

    reason: str
    conflicts: bool = False
    values: tuple[str, str] | None = None


def _differing(claimed: str, stated: str) -> Mismatch:
    return Mismatch(f"it says {stated}, not {claimed}", True, (claimed, stated))


class Comparison:
    """One claim against the sentences of one judgement."""

    def __init__(self, query: Query, hits: Sequence[Hit], catalog: Catalog) -> None:
        self._query, self._hits, self._catalog = query, hits, catalog
        self._text = " ".join(hit.text for hit in hits)
        self._around = " ".join(_with_context(hit) for hit in hits)

    def is_on_topic(self) -> bool:
        """Each sentence is about the subject, or about a name that such a sentence gives."""
        named = subjects(self._query.names)
        own = [hit for hit in self._hits if not named or hit.document.about(named[0])[hit.number]]
        linked = [name for name in named[1:] if any(name.is_in(hit.text) for hit in own)]
        return all(
            hit in own or any(hit.document.about(name)[hit.number] for name in linked)
            for hit in self._hits
        )

    def mismatch(self) -> Mismatch | None:
        """Why these sentences cannot support the claim. A conflict is told before a silence."""
        checks = (
            self._dates,
            self._numbers,
            self._ids,
            self._countries,
            self._roles,
            self._aliases,
            self._names,
        )
        found = [mismatch for check in checks for mismatch in check()]
        if not self.is_on_topic() and self._query.subject:
            return Mismatch(f"it is not about {self._query.subject.text}")
        return max(found, key=lambda mismatch: mismatch.conflicts, default=None)

    def _dates(self) -> Iterator[Mismatch]:
        own: list[tuple[Period, str]] = []
        nearby: list[Period] = []
        for hit in self._hits:
            text, published = _with_context(hit), hit.document.info.published
            for period in stated_periods(text, published):
                # The date of something that is yet to come does not date what has happened.
                is_foreseen = _FORESEEN.search(text, 0, period.start)
                if is_foreseen and not _FORESEEN.search(self._query.text.rstrip(".")):
                    continue
                if period.start >= len(text) - len(hit.text):
                    own.append((period, text[period.start : period.end]))
                nearby.append(period)
            # That a report is of this month does not show that its subject began in it.
            if published and not _BEGINS.search(self._query.text):
                nearby.append(Period(0, 0, published - NEWS, published))
        claimed = self._query.periods
        narrow = [period for period in claimed if not period.is_year]
        for period in claimed:
            if any(other.confirms(period) for other, _ in own):
                continue
            words = self._query.text[period.start : period.end]
            spare = [text for other, text in own if not any(map(other.meets, [period, *narrow]))]
            is_nearby = any(other.confirms(period) for other in nearby)
            if spare and not (is_nearby and self._labels(period)):
                yield _differing(words, spare[0])
            elif not is_nearby:
                yield Mismatch(f"it gives no date to match {words}")

    def _labels(self, period: Period) -> bool:
        """In "the May 2021 campaign", the date only says which campaign is meant."""
        text = self._query.text
        before = text[max(period.start - 4, 0) : period.start + 4].lower()
        is_before_noun = re.match(r" (?!and|with|to|by|in|after|when)[A-Za-z]", text[period.end :])
        return bool(is_before_noun and re.search(r"(?:the|its|'s) ", before))

    def _numbers(self) -> Iterator[Mismatch]:
        claim = self._query.text
        stated = find_quantities(self._text, _date_spans(self._text))
        nearby = find_quantities(self._around)
        for number in find_quantities(claim, _date_spans(claim)):
            words = claim[number.start : number.end]
            alike = [other for other in stated if other.units & number.units]
            if any(number.meets(other) for other in alike or nearby):
                continue
            if alike:
                yield _differing(words, self._text[alike[0].start : alike[0].end])
            elif claim[number.start].isdigit() and (name := _NAMED.search(claim[: number.start])):
                is_version = name[0].strip() in (
                    "version",
                    getattr(self._query.subject, "text", ""),
                )
                if is_version and not any(words in hit.document.text for hit in self._hits):
                    yield Mismatch(f"it does not mention {words}")
            elif number.low > SMALL_COUNT and "second" not in number.units:
                yield Mismatch(f"it gives no figure to match {words}")

    def _ids(self) -> Iterator[Mismatch]:
        claimed, stated = (
            {m.upper() for m in _CVE.findall(t)} for t in (self._query.text, self._text)
        )
        if (others := stated - claimed) and (missing := claimed - stated):
            yield _differing(min(missing), min(others))
        for name in self._query.names:
            if name.type in INDICATOR_TYPES and not self._mentions(name.spellings):
                is_subject = name == self._query.subject and self.is_on_topic()
                if not is_subject and not (name.type == "file_name" and self._in_report(name.text)):
                    yield Mismatch(f"it does not mention {name.text}")

    def _mentions(self, spellings: Sequence[str]) -> bool:
        """However each side defangs the value."""
        text = f" {' '.join(terms(self._around))} "
        return any(f" {' '.join(terms(spelling))} " in text for spelling in spellings)

    def _countries(self) -> Iterator[Mismatch]:
        claimed, stated = self._countries_in(self._query.text), self._countries_in(self._text)
        nearby = self._countries_in(self._around) if claimed else {}
        others = [words for code, words in stated.items() if code not in claimed]
        for code, words in claimed.items():
            if code not in stated and others:
                yield _differing(words, others[0])
            elif code not in nearby and not any(
                code in self._countries_in(hit.document.text) for hit in self._hits
            ):
                yield Mismatch(f"it does not mention {words}")

    def _countries_in(self, text: str) -> dict[str, str]:
        """Their codes and their words. "South America" is one region, not a country."""
        found, taken = {}, 0
        for run in _CAPITALS.finditer(text):
            words = run[1].split()
            for phrase in (" ".join(words[:size]) for size in range(len(words), 0, -1)):
                place = self._catalog.place(phrase) or self._catalog.place(phrase.rstrip("s."))
                if place and run.start() >= taken:
                    taken = run.start() + len(phrase)
                    found[place.id] = re.sub(r"(?<=[a-z])\.$", "", phrase)
        return {code: phrase for code, phrase in found.items() if code.isupper()}

    def _roles(self) -> Iterator[Mismatch]:
        """The sentence has the claim's two parties, but the other way round."""
        means = self._query.means
        facts = [f for hit in self._hits for f in hit.document.facts if hit.number in f.sentences]
        for triple in self._query.triples:
            relation = _ONE_WAY.get(triple.relation)
            directed = [f for f in facts if relation and _ONE_WAY.get(f.relation) == relation]
            forward, backward = (
                [f for f in directed if means(a, f.subject) and means(b, f.object)]
                for a, b in ((triple.subject, triple.object), (triple.object, triple.subject))
            )
            # A claim of two parts may state both directions, of which extraction found one.
            if backward and not forward and " and " not in self._query.text:
                fact = backward[0]
                said = f"{fact.subject} {fact.relation.replace('_', ' ')} {fact.object}"
                yield Mismatch(f"it has the roles reversed: {said}", True)

    def _aliases(self) -> Iterator[Mismatch]:
        """Groups that overlap are not one group."""
        a, b, *_ = [*subjects(self._query.names), None, None]
        is_apart = a and b and a.type == b.type and a.ids.isdisjoint(b.ids)
        if (
            a
            and b
            and is_apart
            and _SAME.search(self._query.text)
            and not _EQUATES.search(self._text)
        ):
            yield Mismatch(f"it does not say that {a.text} is {b.text}")

    def _names(self) -> Iterator[Mismatch]:
        """An actor or tool must be named near the sentence, and any other name in its report."""
        for name in self._query.names:
            if name.type in AGENT_TYPES or name.type == "tool":
                is_near = any(hit.document.about(name)[hit.number] for hit in self._hits)
                is_told = is_near or name.is_in(self._around)
            else:
                is_spelt = any(True in hit.document.spelling(name) for hit in self._hits)
                is_told = name.type != "organization" or is_spelt or self._in_report(name.text)
            if not is_told:
                yield Mismatch(f"it does not mention {name.text}")
        known = " ".join(name.text for name in self._query.names).split()
        for start, words in capitalised(self._query.text):
            phrase = " ".join(words)
            if self._catalog.place(phrase) or (
                start == 0 and not opens_with_name(self._query.text)
            ):
                continue
            # An acronym is more often a general term, such as DNS, than a name.
            unknown = [
                w for w in words if w not in known and not re.fullmatch("[A-Z]{2,5}s?|C2", w)
            ]
            if unknown and not any(map(self._in_report, unknown)):
                yield Mismatch(f"it does not mention {phrase}")

    def _in_report(self, name: str) -> bool:
        words = terms(name)
        return any(hit.document.vocabulary.issuperset(words) for hit in self._hits)


def _with_context(hit: Hit) -> str:
    before = hit.document.sentences[max(hit.number - CONTEXT, 0) : hit.number + 1]
    return " ".join(sentence.text for sentence in before)


def _date_spans(text: str) -> list[tuple[int, int]]:
    return [(period.start, period.end) for period in find_periods(text)]
