"""The store as one verification or one question sees it: its names, reports and vectors."""

import math
import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass
from datetime import date

from sqlalchemy import Connection, func, select

from threatloom.catalog import Catalog
from threatloom.extract.indicators import find_indicators
from threatloom.model.graph import Entity
from threatloom.model.references import is_placeholder
from threatloom.model.report import Report, strictest
from threatloom.store import Scope, grades, reports, vectors
from threatloom.store.clusters import Clusters
from threatloom.store.facts import name_id
from threatloom.store.schema import mentions, postings
from threatloom.store.schema import reports as shelf
from threatloom.store.search import spread, terms
from threatloom.store.sql import among
from threatloom.store.vectors import SentenceVectors
from threatloom.verify.document import Document, Floats
from threatloom.verify.names import SUBJECT_TYPES, Name, capitalised, spelling_pattern

MOST_POSTINGS = 1500
"""Reports are ranked by a query's rarest words, until this many index rows have been read."""


@dataclass(frozen=True)
class Encoder:
    """`sentences` gives the vectors of a whole report's text."""

    fingerprint: str
    embed: Callable[[Sequence[str]], Floats]
    sentences: Callable[[str], SentenceVectors]


class Library:
    """`find` gives the ids of the stored names that a text means. `hidden` reports are not read."""

    def __init__(
        self,
        db: Connection,
        scope: Scope,
        catalog: Catalog,
        encoder: Encoder,
        find: Callable[[str], Sequence[str]],
    ) -> None:
        self.db, self.scope, self.catalog, self.encoder = db, scope, catalog, encoder
        self.hidden: set[str] = set()
        self.grades = grades.read(db)
        self.rebuilt: dict[str, SentenceVectors] = {}
        self._find = find
        self._size = db.scalar(select(func.count()).select_from(shelf)) or 0
        self._names: dict[str, Name | None] = {}
        self._spread: dict[str, int] = {}
        self._holders: dict[str | Name, frozenset[str]] = {}
        self._documents: dict[str, Document] = {}
        self._matrices: dict[str, Floats] = {}

    def names_in(self, text: str, extracted: Iterable[Entity] = ()) -> list[Name]:
        """In order. The store's own names are found even where extraction missed them."""
        found: dict[int, Name] = {}
        for indicator in find_indicators(Report(source="", text=text))[0]:
            span, key = indicator.evidence[0], name_id(indicator.type, indicator.value)
            written = text[span.start : span.end]
            found[span.start] = Name(written, indicator.type, (indicator.value,), frozenset({key}))

        def add(start: int, name: Name) -> None:
            end = start + len(name.text)
            if not any(at < end and start < at + len(other.text) for at, other in found.items()):
                found[start] = name

        spelt = [
            (match, entity)
            for entity in extracted
            if entity.type != "other" and not is_placeholder(entity.name)
            if (match := spelling_pattern((entity.name,)).search(text))
        ]
        is_typed_in_lower_case = text[1:].islower()
        for start, words in capitalised(_in_title_case(text) if is_typed_in_lower_case else text):
            while words:
                sizes = range(len(words), 0, -1)
                name = next(filter(None, (self.name(" ".join(words[:n])) for n in sizes)), None)
                # "Cinder" is not the name, if extraction says that "Cinder Fox" is.
                if name and is_typed_in_lower_case and name.type not in SUBJECT_TYPES:
                    name = None
                if name and not any(_extends(match, start, name) for match, _ in spelt):
                    add(start, name)
                taken = name.text if name else words[0]
                start, words = start + len(taken) + 1, words[taken.count(" ") + 1 :]
        for match, entity in spelt:
            if (name := self.name(match[0])) or not match[0].islower():
                add(match.start(), name or Name(match[0], entity.type))
        return list(dict.fromkeys(found[start] for start in sorted(found)))

    def name(self, text: str) -> Name | None:
        """What the merged graph calls `text`: an actor before its namesake ransomware."""
        if text not in self._names:
            ids = self._find(text)
            of = Clusters(self.db, ids, self.scope).of
            clusters = sorted((of[i] for i in ids if i in of), key=lambda c: _precedence(c.type))
            self._names[text] = None
            if clusters:
                aliases = (a for cluster in clusters for a in (cluster.name, *cluster.aliases))
                self._names[text] = Name(
                    text,
                    clusters[0].type,
                    tuple(dict.fromkeys(a for a in aliases if a.casefold() != text.casefold())),
                    frozenset(name for cluster in clusters for name in cluster.name_ids),
                    strictest(cluster.tlp for cluster in clusters),
                )
        return self._names[text]

    def reports_on(self, name: Name) -> frozenset[str]:
        """The reports whose graphs hold the name or, for one that none does, whose texts may."""
        if name not in self._holders:
            query = self.scope.restrict(select(mentions.c.report_id), mentions.c.report_id)
            held = {row[0] for row in among(self.db, query, mentions.c.name_id, name.ids)}
            words = terms(name.text)
            self._count(words)
            if words and min(self._spread[word] for word in words) <= MOST_POSTINGS:
                rarest = sorted(words, key=self._spread.__getitem__)[:2]
                held |= frozenset.intersection(*map(self.holding, rarest))
            self._holders[name] = frozenset(held)
        return self._holders[name] - self.hidden

    def best_reports(
        self, words: Collection[str], within: Collection[str] | None, limit: int
    ) -> list[str]:
        """Those that hold the rarest of `words`, from the inverted index."""
        if within is not None and len(within) <= limit:
            return sorted(within)
        self._count(words)
        within = None if within is None else frozenset(within)
        scores: Counter[str] = Counter(dict.fromkeys(within or (), 0))
        budget = MOST_POSTINGS
        for word in sorted(words, key=lambda word: (self._spread[word], word)):
            if (budget := budget - self._spread[word]) < 0 and any(scores.values()):
                break
            held = self.holding(word) - self.hidden
            weight = round(100 * math.log(1 + self._size / max(self._spread[word], 1)))
            scores.update(dict.fromkeys(held if within is None else held & within, weight))
        return sorted(scores, key=lambda report: (-scores[report], report))[:limit]

    def latest(self, ids: Iterable[str], limit: int, before: date | None = None) -> list[str]:
        """The newest of these reports. An undated one may be the newest, so it comes first."""
        query = select(shelf.c.published, shelf.c.id)
        query = query.where(shelf.c.published < before) if before else query
        rows = among(self.db, query, shelf.c.id, ids)
        return [row.id for row in sorted(rows, key=lambda row: (str(row[0]), row.id))[::-1][:limit]]

    def document(self, report_id: str) -> Document:
        if report_id not in self._documents:
            info = reports.infos(self.db, [report_id], self.scope)[report_id]
            grade = self.grades.get(grades.source_of(info), "F")
            self._documents[report_id] = Document(self.db, info, grade)
        return self._documents[report_id]

    def matrix(self, document: Document) -> Floats:
        """Vectors that are missing, or that another model made, are made now: see `rebuilt`."""
        if (key := document.info.id) not in self._matrices:
            stored = vectors.read(self.db, key, self.encoder.fingerprint)
            if stored is None:
                text = reports.extracted_graph(self.db, key).report.text
                stored = self.rebuilt[key] = self.encoder.sentences(text)
            self._matrices[key] = document.matrix(stored)
        return self._matrices[key]

    def _count(self, words: Iterable[str]) -> None:
        self._spread |= spread(self.db, set(words) - self._spread.keys())

    def holding(self, word: str) -> frozenset[str]:
        if word not in self._holders:
            query = select(postings.c.report_id).where(postings.c.term == word)
            visible = self.scope.restrict(query, postings.c.report_id)
            self._holders[word] = frozenset(self.db.scalars(visible))
        return self._holders[word]


def _in_title_case(text: str) -> str:
    return re.sub(r"(?<![\w'.])[a-z]", lambda letter: letter[0].upper(), text)


def _extends(match: re.Match[str], start: int, name: Name) -> bool:
    is_within = match.start() <= start < match.end() and len(match[0]) > len(name.text)
    return is_within and all(word.istitle() for word in match[0].split())


def _precedence(kind: str) -> int:
    order = ("threat_actor", "malware", "campaign", "tool", "vulnerability")
    return order.index(kind) if kind in order else len(order)
