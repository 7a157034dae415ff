"""From the words in which an analyst names a fact to the fact."""

from collections.abc import Sequence
from typing import Any

from threatloom.extract.indicators import parse_indicator
from threatloom.extract.locator import Locator
from threatloom.model.errors import NotFoundError, ThreatloomError
from threatloom.model.facts import ATTACHED, AnyFact, every_fact, fact_id
from threatloom.model.graph import Attachment, Entity, Indicator, Relation, ReportGraph, Technique
from threatloom.model.ontology import ENTITY_TYPES, INDICATOR_TYPES, RELATION_TYPES
from threatloom.model.report import Span, in_order

_NODES = (*ENTITY_TYPES, *INDICATOR_TYPES, "technique")
_EDGES = (*RELATION_TYPES, ATTACHED)


def named_fact(graph: ReportGraph, wanted: str) -> AnyFact:
    """By `fact_id` or, for a node, by name. An indicator may be defanged, as it is shown."""
    _, value = parse_indicator(wanted) or (None, wanted)
    names = {wanted.casefold(), value.casefold()}
    found = [fact for fact in every_fact(graph) if fact_id(fact) == wanted][:1] or [
        node for node in graph.nodes().values() if node.name.casefold() in names
    ]
    if len(found) != 1:
        raise NotFoundError(f"the report has {'more than one' if found else 'no'} fact {wanted}")
    return found[0]


def worded_fact(graph: ReportGraph, kind: Any, names: Sequence[str], quote: str | None) -> AnyFact:
    """Without a quote, an edge's evidence is the sentences that hold both of its ends."""
    locator = Locator(graph.report)
    evidence = in_order(map(locator.sentence, locator.spelt(quote))) if quote else ()
    if quote and not evidence:
        raise NotFoundError(f"the report does not say {quote}")
    name = " ".join(names)
    if kind in ENTITY_TYPES:
        return Entity(id="", type=kind, name=name, evidence=evidence)
    if kind in INDICATOR_TYPES:
        return Indicator(id="", type=kind, value=name, evidence=evidence)
    if kind == "technique":
        cited = map(locator.sentence, locator.spelt(name))
        return Technique(id=name.upper(), evidence=evidence or _some(in_order(cited)))
    if kind not in _EDGES:
        raise ThreatloomError(f"there is no type {kind}; choose from {', '.join(_NODES + _EDGES)}")
    if len(names) != 2:
        raise ThreatloomError(f"{kind} takes two names: its subject and its object")
    a, b = (named_fact(graph, name) for name in names)
    here, there = (set(map(locator.sentence, end.evidence)) for end in (a, b))
    evidence = evidence or _some(in_order(here & there))
    if kind == ATTACHED:
        return Attachment(node=fact_id(a), technique=fact_id(b), evidence=evidence)
    return Relation(subject=fact_id(a), relation=kind, object=fact_id(b), evidence=evidence)


def _some(sentences: tuple[Span, ...]) -> tuple[Span, ...]:
    if not sentences:
        raise ThreatloomError("no sentence shows that fact; give some of its words with --quote")
    return sentences
