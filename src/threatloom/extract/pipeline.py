"""BEACON's first stage and CTIForge's triples: propose, ground, verify."""

from collections.abc import Collection
from typing import Literal, get_args

from threatloom.catalog import Catalog
from threatloom.extract import nodes
from threatloom.extract.attachments import as_attachment, attachment_questions, shared_with_aliases
from threatloom.extract.draft import Draft
from threatloom.extract.engine import Extractor
from threatloom.extract.indicators import find_indicators
from threatloom.extract.locator import Locator
from threatloom.extract.relations import ground_relations
from threatloom.model.graph import ReportGraph
from threatloom.model.report import Report
from threatloom.read import looks_english

Step = Literal["entity_review", "indicator_review", "technique_verification", "edge_confirmation"]
STEPS: tuple[Step, ...] = get_args(Step)
NOT_ENGLISH = "this report is not in English: only its indicators and cited ids are reliable"


def extract(
    report: Report, engine: Extractor, catalog: Catalog, *, skip: Collection[Step] = ()
) -> ReportGraph:
    """The draft graph, for validation. `skip` turns verification steps off, for ablations."""
    indicators, benign = find_indicators(report)
    draft = Draft(report, Locator(report), indicators=indicators, records=benign)
    reading = engine.read(report, draft.locator.sentences, indicators)
    proposals, least = reading.propose(), reading.thresholds

    draft.indicators = nodes.ground_indicators(draft, proposals.indicators)
    if (step := "indicator_review") not in skip:
        scores = reading.judge_indicators(draft.indicators)
        draft.indicators = draft.accepted(step, "ioc", draft.indicators, scores, least.indicator)

    draft.entities = nodes.ground_entities(draft, proposals.entities, catalog)
    if (step := "entity_review") not in skip:
        scores = reading.judge_entities(draft.entities)
        draft.entities = draft.accepted(step, "entity", draft.entities, scores, least.entity)

    draft.techniques = nodes.ground_behaviours(draft, proposals.behaviours, catalog)
    if (step := "technique_verification") not in skip:
        found = draft.techniques
        scores = reading.judge_techniques(found)
        draft.techniques = draft.accepted(step, "technique", found, scores, least.technique)
    draft.techniques = nodes.with_cited(draft, catalog)

    questions = attachment_questions(draft, proposals.references)
    attachments = [as_attachment(draft, question) for question in questions]
    if (step := "edge_confirmation") not in skip:
        scores = reading.judge_attachments(questions)
        attachments = draft.accepted(step, "attachment", attachments, scores, least.attachment)

    relations = ground_relations(draft, proposals.relations)
    return ReportGraph(
        report=report,
        entities=tuple(draft.entities),
        iocs=tuple(draft.indicators),
        techniques=tuple(draft.techniques),
        attachments=tuple(shared_with_aliases(draft, attachments, relations)),
        relations=tuple(relations),
        rejected=tuple(draft.records),
        warnings=() if looks_english(report.text) else (NOT_ENGLISH,),
    )
