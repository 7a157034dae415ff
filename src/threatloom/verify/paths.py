"""Paths of one or two edges in the merged graph, from a question's names to what it asks for."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from threatloom.model.assessment import Triple
from threatloom.model.merged import MergedEdge, MergedNode
from threatloom.store import view
from threatloom.verify.document import Document
from threatloom.verify.library import Library
from threatloom.verify.names import AGENT_TYPES, Name

MOST_BRIDGES, MOST_QUOTES = 3, 2
_KINDS = {
    r"countr(?:y|ies)|regions?|nations?": "location",
    r"sectors?|industr(?:y|ies)": "sector",
    r"(?:threat )?actors?|groups?|gangs?": "threat_actor",
    r"malware|ransomware|backdoors?|payloads?|trojans?|loaders?|famil(?:y|ies)|RATs?|stealers?": "malware",
    r"tools?|utilit(?:y|ies)": "tool malware",
    r"CVEs?|vulnerabilit(?:y|ies)|flaws?|bugs?": "cve vulnerability",
    r"techniques?|TTPs?": "technique",
    r"organi[sz]ations?|compan(?:y|ies)|victims?": "organization",
    r"products?|software|platforms?": "software",
    r"domains?": "domain",
    r"IPs?|addresse?s?|servers?|infrastructure": "ipv4 ipv6 domain url",
    r"campaigns?": "campaign",
}
_KIND = "|".join(f"({words})" for words in _KINDS)
_ASKED = re.compile(
    rf"\b(?:which|what|list|name)(?: (?!is|are|do|did|does)[\w&-]+){{0,2}}? (?:{_KIND})\b", re.I
)
_BRIDGE = re.compile(
    rf"\bthe (?:\w+ )?(?:{_KIND}) (?:that|which|who|behind|responsible|\w+ing|\w+ed by)\b", re.I
)
_WIELDS = "uses delivers drops exploits attributed_to"
_RELATIONS = {
    r"target|attack|hit|victim|affect|compromis|go(?:es|ne)? after": "targets",
    r"\bus(?:e[sd]?|ing)\b|deploy|deliver|drop|install|distribut|spread|load|download": _WIELDS,
    r"behind|operat|responsible|attribut|runs?\b|develop|sponsor": f"{_WIELDS} located_in",
    r"exploit|abus": "exploits uses",
    r"based|located|originat|come from": "located_in attributed_to",
    r"communicat|connect|contact|beacon|C2|C&C": "communicates_with uses",
    r"variant|derived|based on|descend": "variant_of",
    r"mitigat|patch|fix": "mitigated_by",
}


@dataclass(frozen=True)
class Step:
    """An edge as walked: `far` names the end that it leads to."""

    triple: Triple
    far: str
    sources: int
    hedge: str | None
    places: tuple[tuple[Document, int], ...]


def walk(question: str, names: Sequence[Name], library: Library) -> list[tuple[Step, ...]]:
    """Best first. There are none unless the question says what type of thing it wants."""
    wanted = _types(_ASKED.search(question))
    if not wanted and re.match(r"who\b", question, re.IGNORECASE):
        wanted = {"threat_actor"}
    if not wanted or not names:
        return []
    relations = {
        relation
        for cue, own in _RELATIONS.items()
        if re.search(cue, question, re.IGNORECASE)
        for relation in own.split()
    }
    start = next((name for name in names if name.type in AGENT_TYPES), names[0])
    walker = _Walker(library, relations | ({"takes_part_in"} if "technique" in wanted else set()))
    if not (between := _types(_BRIDGE.search(question))):
        return [(step,) for step, _ in walker.steps(start.ids, wanted, names)]
    return [
        (first, second)
        for first, node in walker.steps(start.ids, between, names, MOST_BRIDGES)
        for second, _ in walker.steps([node], wanted, names)
    ]


def _types(match: re.Match[str] | None) -> set[str]:
    return (
        set(list(_KINDS.values())[match.lastindex - 1].split())
        if match and match.lastindex
        else set()
    )


@dataclass(frozen=True)
class _Walker:
    library: Library
    relations: set[str]

    def steps(
        self,
        ids: Sequence[str] | frozenset[str],
        types: set[str],
        given: Sequence[Name],
        most: int = 10,
    ) -> list[tuple[Step, str]]:
        """The best attested edges to nodes of these types, other than those that were `given`."""
        library = self.library
        own = set(view.present(library.db, sorted(ids), library.scope))
        graph = view.around(library.db, own, library.scope)
        nodes, asked = graph.nodes(), {key for name in given for key in name.ids}
        found: dict[str, MergedEdge] = {}
        for edge in sorted(
            (*graph.relations, *graph.attachments),
            key=lambda edge: (-edge.sources, -len(edge.support), -edge.confidence),
        ):
            far = edge.object if edge.subject in own else edge.subject
            is_wanted = edge.relation in self.relations or not self.relations
            if is_wanted and nodes[far].type in types and far not in own | asked:
                found.setdefault(far, edge)
        return [(self._step(edge, nodes, far), far) for far, edge in list(found.items())[:most]]

    def _step(self, edge: MergedEdge, nodes: dict[str, MergedNode], far: str) -> Step:
        ends = [nodes[edge.subject], nodes[edge.object]]
        a, b = (f"{n.id} {n.name}" if n.type == "technique" else n.name for n in ends)
        relation = "uses" if edge.relation == "takes_part_in" else edge.relation
        triple = Triple(subject=a, relation=relation, object=b)
        return Step(triple, nodes[far].name, edge.sources, edge.hedge, tuple(self._places(edge)))

    def _places(self, edge: MergedEdge) -> Iterator[tuple[Document, int]]:
        for support in sorted(edge.support, key=lambda s: -s.confidence)[:MOST_QUOTES]:
            document = self.library.document(support.report)
            yield from ((document, number) for number in document.numbers(support.evidence)[:1])
