"""Systems by protocols: scores, ranges, and the orderings that depend on the protocol."""

from collections.abc import Iterator
from itertools import combinations
from typing import Literal

from pydantic import Field

from threatloom.audit import nodes, structure
from threatloom.audit.corpus import Corpus
from threatloom.audit.matchers import Matcher, Matching
from threatloom.audit.statistics import Difference, Score, difference, score, triple_counts
from threatloom.catalog import Catalog
from threatloom.model.report import Frozen


class Decision(Frozen):
    """What one matcher made of one triple."""

    system: str
    document: str
    matcher: str
    side: Literal["predicted", "gold"]
    triple: tuple[str, str, str]
    matched: tuple[str, str, str] | None
    why: str


class SystemScores(Frozen):
    triples: dict[str, Score]
    nodes: dict[str, Score]
    type_accuracy: float | None
    structure: structure.Structure


class Ordering(Frozen):
    """The protocols under which `first` is ahead of, behind or level with `second`."""

    first: str
    second: str
    ahead: tuple[str, ...]
    behind: tuple[str, ...]
    level: tuple[str, ...]
    tests: dict[str, Difference]

    @property
    def reverses(self) -> bool:
        return bool(self.ahead and self.behind)

    @property
    def sometimes_ties(self) -> bool:
        return bool(self.level) and bool(self.ahead) != bool(self.behind)


class Comparison(Frozen):
    """Systems are in order of mean F1. `matchers` gives each protocol's name with its version."""

    gold: str
    documents: int
    matchers: dict[str, str]
    skipped: dict[str, str]
    f1: dict[str, dict[str, float]]
    ranges: dict[str, tuple[float, float]]
    reversals: int
    ties: int
    orderings: tuple[Ordering, ...]
    systems: dict[str, SystemScores]
    decisions: tuple[Decision, ...] = Field(default=(), exclude=True)


def compare(
    gold: Corpus,
    systems: list[Corpus],
    matchers: list[Matcher],
    skipped: dict[str, str],
    catalog: Catalog,
    *,
    explain: bool,
) -> Comparison:
    """The corpora must be aligned."""
    tables = {}
    decisions: list[Decision] = []
    scores = {}
    for system in systems:
        for matcher in matchers:
            matchings = matcher.match_all(system, gold)
            tables[system.name, matcher.name] = triple_counts(matchings, system, gold)
            if explain:
                decisions += _decisions(matcher, matchings, system, gold)
        triples = {m.name: score(m.label, tables[system.name, m.name]) for m in matchers}
        scores[system.name] = _with_nodes(triples, system, gold, catalog)
    ranked = sorted(scores, key=lambda name: -sum(s.f1 for s in scores[name].triples.values()))
    f1 = {name: {p: s.f1 for p, s in scores[name].triples.items()} for name in ranked}
    orderings = [
        Ordering(
            first=a,
            second=b,
            ahead=tuple(p for p in f1[a] if f1[a][p] > f1[b][p]),
            behind=tuple(p for p in f1[a] if f1[a][p] < f1[b][p]),
            level=tuple(p for p in f1[a] if f1[a][p] == f1[b][p]),
            tests={p: difference(tables[a, p], tables[b, p]) for p in f1[a]},
        )
        for a, b in combinations(ranked if matchers else (), 2)
    ]
    return Comparison(
        gold=gold.name,
        documents=len(gold.documents),
        matchers={matcher.name: matcher.label for matcher in matchers},
        skipped=skipped,
        f1=f1,
        ranges={name: (min(own.values()), max(own.values())) for name, own in f1.items() if own},
        reversals=sum(ordering.reverses for ordering in orderings),
        ties=sum(ordering.sometimes_ties for ordering in orderings),
        orderings=tuple(orderings),
        systems={name: scores[name] for name in ranked},
        decisions=tuple(decisions),
    )


def _with_nodes(
    triples: dict[str, Score], system: Corpus, gold: Corpus, catalog: Catalog
) -> SystemScores:
    is_anchored = gold.clusters or any(document.techniques for document in gold.documents)
    scores = nodes.anchored(system, gold, catalog) if is_anchored else {}
    accuracy = None
    if typed := nodes.entity_types(system, gold):
        scores["entity types"], accuracy = typed
    return SystemScores(
        triples=triples, nodes=scores, type_accuracy=accuracy, structure=structure.measure(system)
    )


def _decisions(
    matcher: Matcher, matchings: list[Matching], system: Corpus, gold: Corpus
) -> Iterator[Decision]:
    for matching, ours, theirs in zip(matchings, system.documents, gold.documents, strict=True):
        for side, matches, own, opposing in (
            ("predicted", matching.predicted, ours, theirs),
            ("gold", matching.gold, theirs, ours),
        ):
            for number, triple in enumerate(own.triples):
                match = matches.get(number)
                yield Decision.model_construct(
                    system=system.name,
                    document=theirs.id,
                    matcher=matcher.label,
                    side=side,
                    triple=triple[:3],
                    matched=opposing.triples[match.other][:3] if match else None,
                    why=match.why if match else "no free triple of the other side matches it",
                )
