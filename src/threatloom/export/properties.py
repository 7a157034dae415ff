"""The merged graph as a property graph, which GraphML and Neo4j both hold."""

from collections.abc import Iterator

from threatloom.export import wording
from threatloom.export.job import Job
from threatloom.export.streaming import Json
from threatloom.model.merged import MergedFact, MergedNode

_SHARED = {
    "sources": "int", "confidence": "double", "tlp": "string", "first_reported": "string",
    "last_reported": "string",
}  # fmt: skip
NODE_TYPES = dict.fromkeys(("type", "name", "aliases", "catalog_id"), "string") | _SHARED
EDGE_TYPES = dict.fromkeys(("relation", "hedge", "time", "evidence"), "string") | _SHARED
SEPARATOR = " | "


def of_node(node: MergedNode) -> Json:
    return _of_fact(node) | {
        "type": node.type,
        "name": node.name,
        "aliases": SEPARATOR.join(node.aliases),
        "catalog_id": node.id if node.type == "technique" else node.catalog_id,
    }


def edges(job: Job) -> Iterator[tuple[str, str, Json]]:
    for edge in job.edges():
        properties = _of_fact(edge) | {
            "relation": edge.relation,
            "hedge": edge.hedge,
            "time": SEPARATOR.join(sorted({a.time for a in edge.support if a.time})),
            "evidence": SEPARATOR.join(wording.citations(edge.support, job.reports)),
        }
        yield edge.subject, edge.object, properties
    for link in job.stated_links():
        properties = {
            "relation": "overlaps_with" if link.status == "related" else "may_be",
            "tlp": link.tlp,
            "evidence": SEPARATOR.join(wording.citations(link.support, job.reports)),
        }
        yield *link.nodes, properties


def text(value: object) -> str:
    return "" if value is None else wording.flat(str(value))


def _of_fact(fact: MergedFact) -> Json:
    return {key: getattr(fact, key) for key in _SHARED}
