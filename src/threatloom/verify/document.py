"""A stored report as retrieval sees it: paragraphs of sentences, each about someone."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import Connection, select

from threatloom.model.assessment import Citation, SourceGrade
from threatloom.model.merged import Assertion, Member, ReportInfo
from threatloom.model.report import Span
from threatloom.read.sentences import split_sentences
from threatloom.store.schema import edges, mentions, passages
from threatloom.store.search import terms
from threatloom.store.vectors import SentenceVectors
from threatloom.verify.engine import Excerpt
from threatloom.verify.names import AGENT_TYPES, Name, spelling_pattern

Floats = NDArray[np.float32]
LONGEST_HEADING = 80
OPENING = 45
"""A name within this many characters of a sentence's start is taken for its subject."""
MAIN_SHARE = 0.4
REACH = 8
"""For how many sentences a name that no rival displaces stays the topic."""
DIGRESSION = 2
"""For how many sentences a rival displaces the subject of the whole report."""


@dataclass(frozen=True)
class Sentence:
    start: int
    text: str
    paragraph: int
    page: int | None

    @property
    def is_heading(self) -> bool:
        return len(self.text) < LONGEST_HEADING and self.text[-1].isalnum()


@dataclass(frozen=True)
class StatedFact:
    """An edge of the report's own graph, between names, and the sentences that state it."""

    subject: str
    relation: str
    object: str
    sentences: tuple[int, ...]


@dataclass(frozen=True)
class _Focus:
    """Who a sentence is about, and which sentence last said so."""

    name: str
    since: int


class Document:
    def __init__(self, db: Connection, info: ReportInfo, grade: SourceGrade) -> None:
        self._db, self.info, self.grade = db, info, grade
        rows = db.execute(
            select(passages).where(passages.c.report_id == info.id).order_by(passages.c.start)
        )
        self.sentences = [
            Sentence(row.start + start, row.text[start:end], paragraph, row.page)
            for paragraph, row in enumerate(rows)
            for start, end in split_sentences(row.text)
        ]
        self.text = "\n".join(sentence.text for sentence in self.sentences)
        self._numbers = {sentence.start: n for n, sentence in enumerate(self.sentences)}
        self._spelt: dict[Name, list[bool]] = {}
        self._about: dict[Name, list[bool]] = {}

    @cached_property
    def terms(self) -> list[frozenset[str]]:
        return [frozenset(terms(sentence.text)) for sentence in self.sentences]

    @cached_property
    def vocabulary(self) -> frozenset[str]:
        return frozenset(terms(self.info.publisher or "")).union(*self.terms)

    def matrix(self, stored: SentenceVectors) -> Floats:
        """A row for each sentence; that of one which is not prose is zero."""
        rows = np.zeros((len(self.sentences), stored.rows.shape[1]), np.float32)
        for start, row in zip(stored.spans[:, 0].tolist(), stored.rows, strict=True):
            if start in self._numbers:
                rows[self._numbers[start]] = row
        return unit(rows)

    @cached_property
    def facts(self) -> list[StatedFact]:
        own = select(edges).where(edges.c.report_id == self.info.id)
        return [
            StatedFact(
                self._nodes[row.subject_node][1],
                row.relation,
                row.object if row.relation == "takes_part_in" else self._nodes[row.object_node][1],
                self.numbers(Assertion.model_validate_json(row.assertion).evidence),
            )
            for row in self._db.execute(own)
        ]

    def numbers(self, quotes: Iterable[Span]) -> tuple[int, ...]:
        """The sentences that these quotes begin with."""
        return tuple(self._numbers[quote.start] for quote in quotes if quote.start in self._numbers)

    def owner(self, value: str, number: int) -> str | None:
        """The actor that an edge joins to `value`, or else the one that the sentence is about."""
        actors = [name for kind, name in self._nodes.values() if kind == "threat_actor"]
        actors = [name for name in actors if name.casefold() in self._agents]
        joined = {
            end
            for f in self.facts
            if value in (f.subject, f.object)
            for end in (f.subject, f.object)
        }
        about = [name for name in actors if self.about(Name(name, "threat_actor"))[number]]
        return next(iter([name for name in actors if name in joined] or about), None)

    @cached_property
    def reporters(self) -> str:
        """The names of those who tell of its events, rather than take part in them."""
        own = (mentions.c.report_id == self.info.id, mentions.c.type == "organization")
        members = map(
            Member.model_validate_json, self._db.scalars(select(mentions.c.member).where(*own))
        )
        return "\n".join(
            [self.info.publisher or "", *(m.name for m in members if m.role == "reporter")]
        )

    def spelling(self, name: Name) -> list[bool]:
        """Whether each sentence spells the name, or another name for it."""
        if name not in self._spelt:
            is_anywhere = name.is_in(self.text)
            self._spelt[name] = [is_anywhere and name.is_in(s.text) for s in self.sentences]
        return self._spelt[name]

    def about(self, subject: Name) -> list[bool]:
        """Whether each sentence speaks of `subject`, by name or in words such as "the group"."""
        if subject not in self._about:
            self._about[subject] = self._trace(subject)
        return self._about[subject]

    def excerpt(self, number: int, subject: Name | None, relevance: float = 1.0) -> Excerpt:
        focus, info = self._focus[number], self.info
        is_about = subject is not None and self.about(subject)[number]
        return Excerpt(
            text=self.sentences[number].text,
            context=self.sentences[number - 1].text if number else "",
            topic=subject.text if subject and is_about else focus.name if focus else "",
            title=info.title,
            publisher=info.publisher,
            published=info.published,
            tlp=info.tlp,
            relevance=relevance,
        )

    def citation(self, number: int) -> Citation:
        sentence = self.sentences[number]
        return Citation(
            source=self.info.source,
            start=sentence.start,
            end=sentence.start + len(sentence.text),
            quote=sentence.text,
            report=self.info,
            grade=self.grade,
            page=sentence.page,
        )

    @cached_property
    def _nodes(self) -> dict[str, tuple[str, str]]:
        query = select(mentions.c.node_id, mentions.c.type, mentions.c.name)
        rows = self._db.execute(query.where(mentions.c.report_id == self.info.id))
        return {node: (kind, name) for node, kind, name in rows}

    @cached_property
    def _agents(self) -> dict[str, set[str]]:
        """The types of each actor, campaign and malware that the report names."""
        types = defaultdict(set)
        for kind, name in self._nodes.values():
            if kind in AGENT_TYPES and not name.islower():
                types[name.casefold()].add(kind)
        return types

    @cached_property
    def _named(self) -> list[list[tuple[int, str]]]:
        spellings = tuple(n for _, n in self._nodes.values() if n.casefold() in self._agents)
        pattern = spelling_pattern(spellings)
        return [[(m.start(), m[0]) for m in pattern.finditer(s.text)] for s in self.sentences]

    @cached_property
    def _focus(self) -> list[_Focus | None]:
        focus, trail = None, []
        for number, named in enumerate(self._named):
            if named and (named[0][0] < OPENING or not focus):
                focus = _Focus(named[0][1], number)
            trail.append(focus)
        return trail

    def _trace(self, subject: Name) -> list[bool]:
        """A report or section returns to its subject after a digression; a passing name lapses."""
        spelt = self.spelling(subject)
        is_main = reigns = self._is_main(subject, spelt)
        about, last, named_rival = [], -REACH - 1, -1
        for number, focus in enumerate(self._focus):
            rivals = [name for _, name in self._named[number] if self._rivals(name, subject)]
            if spelt[number]:
                last = number
            elif rivals:
                named_rival = number
            if self.sentences[number].is_heading and (spelt[number] or rivals):
                reigns = spelt[number] and (is_main or not rivals)
            elif self.sentences[number].is_heading or spelt[number]:
                reigns = reigns or is_main
            if reigns:
                digresses = focus and focus.since > last and self._rivals(focus.name, subject)
                about.append(not (focus and digresses and number - focus.since <= DIGRESSION))
            else:
                about.append(last > named_rival and number - last <= REACH)
        return about

    def _rivals(self, name: str, subject: Name) -> bool:
        """What an actor's malware does, the actor does; what another actor does, it does not."""
        types = self._agents.get(name.casefold(), set())
        return not subject.is_in(name) and (subject.type in types or not self._is_titled(subject))

    def _is_titled(self, subject: Name) -> bool:
        first = self.sentences[0].text if self.sentences else ""
        return subject.is_in(self.info.title or first)

    def _is_main(self, subject: Name, spelt: Sequence[bool]) -> bool:
        """The title names it (and no other actor), or names none of its kind and the text does."""
        own = "\n".join(subject.spellings)
        kindred = (
            Name(n, subject.type) for n, types in self._agents.items() if subject.type in types
        )
        is_shared = any(self._is_titled(name) and not name.is_in(own) for name in kindred)
        if self._is_titled(subject):
            return not (is_shared and subject.type == "threat_actor")
        if is_shared:
            return False
        others = sum(len({n for _, n in named if not subject.is_in(n)}) for named in self._named)
        return sum(spelt) > MAIN_SHARE * (sum(spelt) + others)


def unit(rows: Floats) -> Floats:
    scaled: Floats = rows / np.maximum(np.linalg.norm(rows, axis=-1, keepdims=True), 1e-9)
    return scaled
