"""From a claim to a handful of sentences: enter by its names, rank, then follow the edges."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from typing import Literal

import numpy as np

from threatloom.model.assessment import Triple
from threatloom.store.search import terms
from threatloom.verify.document import Document, Floats, StatedFact
from threatloom.verify.exclusion import identified
from threatloom.verify.library import Library
from threatloom.verify.names import Name, spelling_pattern, subjects
from threatloom.verify.paragraphs import ParagraphGraph
from threatloom.verify.periods import Period, claimed_periods, stated_periods

REPORTS_BY_SUBJECT, REPORTS_BY_OTHER_NAMES = 5, 2
SEEDS, RERANKED = 3, 30
# What each sign adds to the cosine between a claim and a sentence.
WORDS, NEARBY_WORDS, NEW_WORDS = 0.9, 0.3, 0.5
ON_TOPIC, NAMED, SAME_TRIPLE, ALONG_EDGE = 0.15, 0.25, 0.1, 0.03
DATED, SAME_DATE, FRAGMENT = 0.12, 0.08, -0.1
FEWEST_WORDS = 5


@dataclass(frozen=True)
class Method:
    """The defaults are the product; the other values are the paper's ablations."""

    graph: Literal["paragraph", "entity", "none"] = "paragraph"
    match: Literal["triple", "entity"] = "triple"
    similarity: float = 0.7
    split: bool = True
    excerpts: int = 5


@dataclass(frozen=True)
class Query:
    """A typed claim is `timeless`: it speaks of any time, not of the days before it was `dated`."""

    text: str
    names: tuple[Name, ...] = ()
    triples: tuple[Triple, ...] = ()
    dated: date | None = None
    timeless: bool = True

    @cached_property
    def subject(self) -> Name | None:
        return next(iter(subjects(self.names)), None)

    @cached_property
    def periods(self) -> list[Period]:
        return claimed_periods(self.text, self.dated)

    @cached_property
    def undated(self) -> str:
        """A wrong date must not lead the search to another event of that date."""
        text = self.text
        for period in reversed(self.periods):
            text = text[: period.start] + text[period.end :]
        return text

    @cached_property
    def predicate(self) -> str:
        """Without its subject's name, which half the sub-graph shares and which drowns the rest."""
        if self.subject is None:
            return self.undated
        stand_in = "the group" if self.subject.type == "threat_actor" else "the malware"
        return spelling_pattern((self.subject.text,)).sub(stand_in, self.undated)

    @cached_property
    def words(self) -> frozenset[str]:
        own = terms(self.subject.text) if self.subject else ()
        return frozenset(terms(self.undated)).difference(own)

    def concerns(self, document: Document, number: int) -> bool:
        """Whether a sentence is about one of its subjects or, as to who did it, its victim."""
        named = subjects(self.names)
        if not named or any(document.about(name)[number] for name in named):
            return True
        others = (n for n in self.names if n.type in ("organization", "software"))
        return bool(identified(self.text)) and any(
            document.spelling(name)[number] and not name.is_in(document.reporters)
            for name in others
        )

    def means(self, end: str, stored: str) -> bool:
        """Whether an end of one of its triples is what a stored fact calls `stored`."""
        named = next((name for name in self.names if name.text.casefold() == end.casefold()), None)
        return bool(end) and (named or Name(end, "other")).is_in(stored)


@dataclass(frozen=True)
class Hit:
    document: Document
    number: int
    score: float

    @property
    def text(self) -> str:
        return self.document.sentences[self.number].text


class Retriever:
    """`admits` may refuse a report once it is read, as a copy of the one being checked."""

    def __init__(
        self, library: Library, method: Method, admits: Callable[[Document], bool] = lambda _: True
    ) -> None:
        self._library, self._method, self._admits = library, method, admits
        self._graphs: dict[tuple[str, ...], ParagraphGraph] = {}

    def retrieve(self, queries: Sequence[Query]) -> list[list[Hit]]:
        embed = self._library.encoder.embed
        # One at a time: int8 vectors vary a little with their batch, and a verdict must not.
        vectors = (embed([query.text, query.predicate]).mean(0) for query in queries)
        return [self._hits(query, vector) for query, vector in zip(queries, vectors, strict=True)]

    def _sub_graph(self, query: Query) -> ParagraphGraph | None:
        library, chosen = self._library, set()
        entered = query.subject if self._method.graph != "none" else None
        if entered:
            own = library.reports_on(entered)
            chosen |= set(library.best_reports(query.words, own, REPORTS_BY_SUBJECT))
            others = [library.reports_on(name) for name in query.names if name != entered]
            related = frozenset().union(*others) - chosen
            chosen |= set(library.best_reports(query.words, related, REPORTS_BY_OTHER_NAMES))
        else:
            chosen |= set(library.best_reports(set(terms(query.text)), None, REPORTS_BY_SUBJECT))
        documents = [d for d in map(library.document, sorted(chosen)) if self._admits(d)]
        key = tuple(document.info.id for document in documents if document.sentences)
        if key and key not in self._graphs:
            documents = list(map(library.document, key))
            self._graphs[key] = ParagraphGraph(documents, list(map(library.matrix, documents)))
        return self._graphs.get(key)

    def _hits(self, query: Query, vector: Floats) -> list[Hit]:
        if (graph := self._sub_graph(query)) is None:
            return []
        scores = graph.vectors @ vector + WORDS * graph.coverage(query.words)
        scores += FRAGMENT * np.array([len(words) < FEWEST_WORDS for words in graph.terms])
        if self._method.graph != "none":
            scores += self._by_names(graph, query) + self._by_facts(graph, query)
        if self._method.graph == "paragraph":
            scores += NEARBY_WORDS * _gained_from_previous(graph, query)
            scores += self._along_edges(graph, scores)
        if self._method.graph == "entity":
            scores[self._stating(graph, lambda _: True) == 0] = -np.inf
        hits: dict[tuple[str, str], tuple[Hit, frozenset[str]]] = {}
        for n in np.argsort(-scores, kind="stable")[:RERANKED]:
            document, number = graph.places[n]
            if scores[n] > -np.inf and (
                self._method.graph == "none" or query.concerns(document, number)
            ):
                hit = Hit(document, number, float(scores[n]) + _by_date(query, document, number))
                hits.setdefault((document.info.id, hit.text), (hit, graph.terms[n]))
        return _varied(list(hits.values()), query, graph, self._method.excerpts)

    def _by_names(self, graph: ParagraphGraph, query: Query) -> Floats:
        scores = np.zeros(len(graph.places), np.float32)
        if subject := query.subject:
            scores += ON_TOPIC * np.concatenate([d.about(subject) for d in graph.documents])
            spelt = np.concatenate([d.spelling(subject) for d in graph.documents])
            scores += NAMED / np.sqrt(max(spelt.sum(), 1)) * spelt
        # Words are matched as they are spelt, so another vendor's name must be credited apart.
        for name in query.names:
            if name != subject and name.aliases:
                own = graph.coverage(set(terms(name.text))) > 0
                spelt = np.concatenate([d.spelling(name) for d in graph.documents])
                scores += WORDS / max(len(query.words), 4) * (spelt & ~own)
        return scores

    def _by_facts(self, graph: ParagraphGraph, query: Query) -> Floats:
        """The sentences that state a fact between the ends of one of the claim's triples."""

        def matches(fact: StatedFact) -> bool:
            ends = (fact.subject, fact.object)
            if self._method.match == "entity":
                return any(name.is_in(end) for name in query.names for end in ends)
            return any(
                query.means(triple.subject, a) and query.means(triple.object, b)
                for triple in query.triples
                for a, b in (ends, ends[::-1])
            )

        return SAME_TRIPLE * self._stating(graph, matches)

    def _stating(self, graph: ParagraphGraph, wanted: Callable[[StatedFact], bool]) -> Floats:
        marks = []
        for document in graph.documents:
            marks.append(np.zeros(len(document.sentences), np.float32))
            marks[-1][[n for fact in document.facts if wanted(fact) for n in fact.sentences]] = 1
        return np.concatenate(marks)

    def _along_edges(self, graph: ParagraphGraph, scores: Floats) -> Floats:
        """Each kind of edge from one of the best paragraphs lifts the one at its other end."""
        lifted = np.zeros((3, len(graph)), np.float32)
        for seed in set(graph.paragraph_of[np.argsort(-scores, kind="stable")[:SEEDS]].tolist()):
            lifted[:, seed] = 1
            lifted[0, graph.adjacent(seed)] = 1
            lifted[1, graph.sharing_keywords(seed)] = 1
            lifted[2, graph.similar(seed, self._method.similarity)] = 1
        gains: Floats = ALONG_EDGE * lifted.sum(0)[graph.paragraph_of]
        return gains


def _gained_from_previous(graph: ParagraphGraph, query: Query) -> Floats:
    """The share of the claim's words that a sentence lacks and the one before it supplies."""
    gained = np.zeros(len(graph.places) + 1, np.float32)
    for word in sorted(query.words):
        holders = graph.holding.get(word, [])
        gained[list({n + 1 for n in holders}.difference(holders))] += graph.weight(word)
    return gained[:-1] / graph.weigh(query.words)


def _by_date(query: Query, document: Document, number: int) -> float:
    if not query.periods:
        return 0
    stated = stated_periods(document.sentences[number].text, document.info.published)
    agrees = any(period.meets(other) for period in query.periods for other in stated)
    return DATED * bool(stated) + SAME_DATE * agrees


def _varied(
    hits: list[tuple[Hit, frozenset[str]]], query: Query, graph: ParagraphGraph, most: int
) -> list[Hit]:
    """The best, favouring those with words that the better ones lack: a claim's other half."""
    chosen: list[Hit] = []
    missing, total = query.words, graph.weigh(query.words)
    while hits and len(chosen) < most:
        gains = [
            NEW_WORDS * graph.weigh(missing & words) / total * bool(chosen) for _, words in hits
        ]
        hit, words = hits.pop(max(range(len(hits)), key=lambda n: hits[n][0].score + gains[n]))
        chosen.append(hit)
        missing -= words
    return chosen
