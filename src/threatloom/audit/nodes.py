"""Scores of nodes: entity types, and BEACON's node, edge and merge-link scores."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from difflib import SequenceMatcher

from threatloom.audit.corpus import Cluster, Corpus, Document, Item
from threatloom.audit.lexical import normalise, soft_name
from threatloom.audit.statistics import Score, counts, score
from threatloom.catalog import Catalog
from threatloom.model.ontology import pair_class

_BEACON = "beacon/1"
_BEACON_TYPES = frozenset(
    "threat_actor campaign malware tool organization software location sector".split()
)
_LEAST_LIKENESS = 0.85


def entity_types(system: Corpus, gold: Corpus) -> tuple[Score, float] | None:
    """Micro-F1 of name and type together, and the accuracy of types where the names match."""
    rows, named = [], 0
    for documents in zip(system.documents, gold.documents, strict=True):
        ours, theirs = ([i for i in (*d.entities, *d.iocs) if i.type] for d in documents)
        pairs = _best_first(ours, theirs, _name_rank)
        right = sum(coarse_type(a.type) == coarse_type(b.type) for a, b in pairs)
        rows.append((right, len(ours), right, len(theirs)))
        named += len(pairs)
    result = score("soft names/1", counts(rows))
    return (result, result.right / max(named, 1)) if result.predicted and result.gold else None


def anchored(system: Corpus, gold: Corpus, catalog: Catalog) -> dict[str, Score]:
    """Techniques count as their current parents, as BEACON labels no sub-techniques."""

    def parents(ids: Iterable[str]) -> set[str]:
        return {(known.id if (known := catalog.technique(i)) else i)[:5] for i in ids}

    def edges(items: Iterable[Item]) -> int:
        return sum(len(parents(item.techniques)) for item in items)

    rows: dict[str, list[tuple[int, int, int, int]]] = {}

    def add(kind: str, right: int, predicted: int, wanted: int) -> None:
        rows.setdefault(kind, []).append((right, predicted, right, wanted))

    counterpart: dict[tuple[str, str], tuple[str, str]] = {}
    for ours, theirs in zip(system.documents, gold.documents, strict=True):
        found, wanted = parents(ours.techniques), parents(theirs.techniques)
        add("techniques", len(found & wanted), len(found), len(wanted))
        for kind, items, labelled in zip(
            ("entity", "indicator"), _kinds(ours), _kinds(theirs), strict=True
        ):
            pairs = _best_first(items, labelled, _likeness)
            right = sum(len(parents(a.techniques) & parents(b.techniques)) for a, b in pairs)
            add(f"{kind} nodes", len(pairs), len(items), len(labelled))
            add(f"{kind} edges", right, edges(items), edges(labelled))
            counterpart |= {(ours.id, a.id): (theirs.id, b.id) for a, b in pairs}
    if system.clusters and gold.clusters:
        merged = [frozenset(counterpart[m] for m in c if m in counterpart) for c in system.clusters]
        rows["merge links"] = _merge_links(merged, gold)
    return {kind: score(_BEACON, counts(table)) for kind, table in rows.items()}


def coarse_type(item_type: str | None) -> str | None:
    return pair_class(item_type) if item_type else None  # type: ignore[arg-type]


def _merge_links(merged: list[Cluster], gold: Corpus) -> list[tuple[int, int, int, int]]:
    """A cluster of n is n - 1 links. Links span documents, so here clusters are resampled."""
    scored = {document.id for document in gold.documents}
    wanted = [frozenset(m for m in cluster if m[0] in scored) for cluster in gold.clusters]
    home = {member: number for number, cluster in enumerate(wanted) for member in cluster}
    found: Counter[int] = Counter()
    rows = []
    for cluster in merged:
        shares = Counter(home[member] for member in cluster if member in home)
        found.update({number: size - 1 for number, size in shares.items()})
        if len(cluster) > 1:
            rows.append((shares.total() - len(shares), len(cluster) - 1, 0, 0))
    return rows + [(0, 0, found[n], max(len(cluster) - 1, 0)) for n, cluster in enumerate(wanted)]


def _kinds(document: Document) -> tuple[list[Item], list[Item]]:
    """Systems divide indicators into types differently, so only their values are compared."""
    entities = [item for item in document.entities if item.type in _BEACON_TYPES]
    return entities, [item._replace(type=None) for item in document.iocs]


def _best_first(
    ours: Sequence[Item], theirs: Sequence[Item], rank: Callable[[Item, Item], float]
) -> list[tuple[Item, Item]]:
    ranked = [(rank(a, b), i, j) for i, a in enumerate(ours) for j, b in enumerate(theirs)]
    partners: dict[int, int] = {}
    taken: set[int] = set()
    for closeness, i, j in sorted(ranked, key=lambda row: -row[0]):
        if closeness and i not in partners and j not in taken:
            partners[i] = j
            taken.add(j)
    return [(ours[i], theirs[j]) for i, j in partners.items()]


def _name_rank(a: Item, b: Item) -> float:
    return (normalise(a.name) == normalise(b.name)) + soft_name(a.name, b.name)


def _likeness(a: Item, b: Item) -> float:
    if a.type != b.type:
        return 0
    x, y = (
        item.name.lower().replace("[.]", ".").replace("[:]", ":").replace("hxxp", "http")
        for item in (a, b)
    )
    ours, theirs = ({name[i : i + 3] for i in range(max(len(name) - 2, 1))} for name in (x, y))
    best = len(ours & theirs) / len(ours | theirs)
    for first, second in {(x, y), (" ".join(sorted(x.split())), " ".join(sorted(y.split())))}:
        matcher = SequenceMatcher(None, first, second)
        if matcher.quick_ratio() >= _LEAST_LIKENESS:
            best = max(best, matcher.ratio())
    return best if best >= _LEAST_LIKENESS else 0
