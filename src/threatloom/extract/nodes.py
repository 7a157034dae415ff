"""Ground an engine's entities, indicators and behaviours in the text."""

import re
from collections import defaultdict
from collections.abc import Sequence

from threatloom.catalog import Catalog
from threatloom.extract.draft import Draft, fold
from threatloom.extract.engine import Behaviour, EntityCandidate
from threatloom.extract.indicators import parse_indicator
from threatloom.model.graph import Entity, Indicator, Technique
from threatloom.model.report import Span, in_order

CATALOGUE_CONFIDENCE = 0.6
_CITED = re.compile(r"(?<![\w-])T[01]\d{3}(?:[./]\d{3})?(?!\w)")


def ground_entities(
    draft: Draft, candidates: Sequence[EntityCandidate], catalog: Catalog
) -> list[Entity]:
    """One entity a name, with all its mentions; the catalogue adds names that the engine missed."""
    report, locator = draft.report, draft.locator
    by_name: dict[str, EntityCandidate] = {}
    spans: dict[str, list[Span]] = defaultdict(list)
    for candidate in sorted(candidates, key=lambda candidate: -candidate.confidence):
        by_name.setdefault(fold(candidate.name), candidate)
        spans[fold(candidate.name)] += candidate.mentions or locator.spelt(candidate.name)
    taken = {n for found in spans.values() for span in found for n in range(span.start, span.end)}
    taken |= {n for ioc in draft.indicators for s in ioc.evidence for n in range(s.start, s.end)}
    for start, end, entity_type in catalog.find_names(report.text):
        if taken.isdisjoint(range(start, end)):
            name = report.text[start:end]
            known = EntityCandidate(name, entity_type, confidence=CATALOGUE_CONFIDENCE)
            by_name.setdefault(fold(name), known)
            spans[fold(name)].append(Span(start=start, end=end))
    spellings = {report.quote(span): key for key, found in spans.items() for span in found}
    for spelling, found in locator.mentions(spellings).items():
        spans[spellings[spelling]] += (span for span in found if span.start not in taken)

    entities: list[Entity] = []
    for key in sorted(by_name, key=lambda key: min((s.start for s in spans[key]), default=0)):
        candidate = by_name[key]
        entity = Entity(
            id=f"e{len(entities) + 1}",
            type=candidate.type,
            name=candidate.name,
            role=candidate.role,
            evidence=in_order(spans[key]),
            confidence=candidate.confidence,
        )
        entities.append(entity)
        if not entity.evidence:
            draft.reject("hallucinated_entity", "entity", entity, "the text does not hold the name")
    return [entity for entity in entities if entity.evidence]


def ground_indicators(draft: Draft, values: Sequence[str]) -> list[Indicator]:
    """The patterns' indicators, and those of the engine's that the patterns did not consider."""
    indicators = list(draft.indicators)
    seen = {ioc.value for ioc in indicators}
    seen |= {str(record.before.get("value")) for record in draft.records if record.before}
    for written in values:
        parsed = parse_indicator(written)
        if parsed is None or parsed[1] in seen:
            continue
        seen.add(parsed[1])
        evidence = in_order(draft.locator.spelt(written))
        found = Indicator(id=f"x{len(seen)}", type=parsed[0], value=parsed[1], evidence=evidence)
        if evidence:
            indicators.append(found)
        else:
            draft.reject("hallucinated_entity", "ioc", found, "the text does not hold the value")
    return indicators


def ground_behaviours(
    draft: Draft, behaviours: Sequence[Behaviour], catalog: Catalog
) -> list[Technique]:
    found: dict[str, list[tuple[Span, float]]] = defaultdict(list)
    for behaviour in behaviours:
        span = draft.locator.locate(behaviour.evidence)
        for proposed, confidence in behaviour.techniques.items():
            known = catalog.technique(proposed)
            if known and span:
                found[known.id].append((span, confidence))
            elif known:
                reason = f"the text does not describe: {behaviour.evidence}"
                draft.reject("missing_evidence", "technique", Technique(id=proposed), reason)
            else:
                reason = "ATT&CK has no such technique"
                draft.reject("malformed_identifier", "technique", Technique(id=proposed), reason)
    return [
        Technique(
            id=technique,
            name=known.name,
            evidence=in_order(span for span, _ in sightings),
            confidence=max(confidence for _, confidence in sightings),
        )
        for technique, sightings in sorted(found.items())
        if (known := catalog.technique(technique))
    ]


def with_cited(draft: Draft, catalog: Catalog) -> list[Technique]:
    """The report's own ids need no judge. Validation records those that are revoked or unknown."""
    cited: dict[str, list[Span]] = defaultdict(list)
    for match in _CITED.finditer(draft.report.text):
        sentence = draft.locator.sentence(Span(start=match.start(), end=match.end()))
        cited[match[0].replace("/", ".")].append(sentence)
    techniques = {technique.id: technique for technique in draft.techniques}
    for technique, sentences in cited.items():
        described = techniques[technique].evidence if technique in techniques else ()
        known = catalog.technique(technique)
        techniques[technique] = Technique(
            id=technique,
            name=known.name if known else "",
            cited=True,
            evidence=in_order([*described, *sentences]),
        )
    return [techniques[technique] for technique in sorted(techniques)]
