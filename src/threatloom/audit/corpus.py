"""One system's output, or the gold labels, in the shape that every score reads."""

from collections import defaultdict, deque
from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple

from threatloom.catalog import name_key
from threatloom.model.errors import ThreatloomError
from threatloom.model.graph import ReportGraph
from threatloom.model.ontology import RelationType
from threatloom.model.report import Tlp

Uncovered = Literal["error", "empty", "skip"]


class Triple(NamedTuple):
    """`relation` is the wording; `schema_relation` is set if the system chose one of our types."""

    subject: str
    relation: str
    object: str
    subject_type: str | None = None
    object_type: str | None = None
    evidence: str = ""
    schema_relation: RelationType | None = None

    def __str__(self) -> str:
        return f"{self.subject} | {self.relation} | {self.object}"

    @property
    def sentence(self) -> str:
        return f"{self.subject} {self.relation} {self.object}"


class Item(NamedTuple):
    """An entity or an indicator, with the techniques that it is attached to."""

    id: str
    name: str
    type: str | None
    techniques: frozenset[str] = frozenset()


@dataclass(frozen=True)
class Document:
    id: str
    text: str = ""
    triples: tuple[Triple, ...] = ()
    entities: tuple[Item, ...] = ()
    iocs: tuple[Item, ...] = ()
    techniques: frozenset[str] = frozenset()
    source: str = ""
    tlp: Tlp | None = None


Cluster = frozenset[tuple[str, str]]  # the document id and item id of each member


@dataclass(frozen=True)
class Corpus:
    name: str
    documents: tuple[Document, ...]
    clusters: tuple[Cluster, ...] = field(default=())


def document_id(source: str) -> str:
    """A file's name without its folders or its extension, as the same document has many."""
    name = source.replace("\\", "/").rstrip("/").rpartition("/")[2]
    stem, _, extension = name.rpartition(".")
    return (
        stem if extension.lower() in {"json", "txt", "md", "pdf", "html", "htm", "docx"} else name
    )


def from_graph(graph: ReportGraph) -> Document:
    """Takes drafts too, in which an edge may point at no node."""
    nodes = graph.nodes()
    attached: dict[str, set[str]] = defaultdict(set)
    for attachment in graph.attachments:
        attached[attachment.node].add(attachment.technique)
    triples = []
    for edge in graph.relations:
        subject, target = nodes.get(edge.subject), nodes.get(edge.object)
        triple = Triple(
            subject.name or subject.id if subject else edge.subject,
            edge.phrase or edge.relation.replace("_", " "),
            target.name or target.id if target else edge.object,
            subject.type if subject else None,
            target.type if target else None,
            " ".join(map(graph.report.quote, edge.evidence)),
            edge.relation,
        )
        triples.append(triple)
    entities, iocs = (
        tuple(Item(node.id, node.name, node.type, frozenset(attached[node.id])) for node in kind)
        for kind in (graph.entities, graph.iocs)
    )
    report = graph.report
    techniques = frozenset(technique.id for technique in graph.techniques)
    return Document(
        document_id(report.source),
        report.text,
        tuple(triples),
        entities,
        iocs,
        techniques,
        report.source,
        report.tlp,
    )


def align(gold: Corpus, systems: list[Corpus], uncovered: Uncovered) -> tuple[Corpus, list[Corpus]]:
    """The same corpora, with the same documents in the same order."""
    found = [_counterparts(gold, system, uncovered) for system in systems]
    rows = range(len(gold.documents))
    kept = [n for n in rows if uncovered == "empty" or all(n in own for own in found)]
    if not kept:
        raise ThreatloomError(f"No document of {gold.name} is covered by every system.")
    return replace(gold, documents=tuple(gold.documents[n] for n in kept)), [
        replace(system, documents=tuple(own.get(n, Document("")) for n in kept))
        for system, own in zip(systems, found, strict=True)
    ]


def _counterparts(gold: Corpus, system: Corpus, uncovered: Uncovered) -> dict[int, Document]:
    """Pairs documents by their text where both sides have it, and otherwise by id."""
    found: dict[int, Document] = {}
    spare = list(system.documents)
    for key in (lambda d: name_key(d.text), lambda d: d.id):
        waiting: dict[str, deque[int]] = defaultdict(deque)
        for number, document in enumerate(gold.documents):
            if number not in found and (value := key(document)):
                waiting[value].append(number)
        unpaired, spare = spare, []
        for document in unpaired:
            if numbers := waiting.get(key(document)):
                found[numbers.popleft()] = document
            else:
                spare.append(document)
    missing = [document for n, document in enumerate(gold.documents) if n not in found]
    if not found or (uncovered == "error" and (missing or spare)):
        advice = (
            "Pass --uncovered empty to score a missing document as one with no predictions, or "
            "--uncovered skip to score only the shared ones."
            if found
            else "Documents are paired by their text or their file name, and none agree."
        )
        raise ThreatloomError(
            f"{system.name} and {gold.name} do not cover the same documents. Only in {gold.name}: "
            f"{_listed(missing)}. Only in {system.name}: {_listed(spare)}. {advice}"
        )
    return found


def _listed(documents: list[Document]) -> str:
    names = ", ".join(document.id for document in documents[:3]) or "none"
    return f"{names} and {len(documents) - 3} more" if len(documents) > 3 else names
