"""BEACON's candidate edges from entities and indicators to techniques."""

from collections import defaultdict
from collections.abc import Sequence

from threatloom.extract.draft import Draft, fold
from threatloom.extract.engine import AttachmentQuestion, Reference
from threatloom.extract.wording import hedge_in
from threatloom.model.graph import Attachment, Entity, Indicator, Relation
from threatloom.model.ontology import DOER_TYPES, DOERS
from threatloom.model.report import Span, in_order

_THREATS = (*DOER_TYPES, "tool")


def attachment_questions(draft: Draft, references: Sequence[Reference]) -> list[AttachmentQuestion]:
    """A node with each technique that shares its sentence, and the report's subjects with all."""
    nodes: list[Entity | Indicator] = [*draft.entities, *draft.indicators]
    by_name = draft.by_name()
    mentions = [(node, span) for node in nodes for span in node.evidence]
    mentions += [(by_name[fold(r.name)], r.span) for r in references if fold(r.name) in by_name]
    present: dict[int, dict[str, Entity | Indicator]] = defaultdict(dict)
    sentences_of: dict[str, set[int]] = defaultdict(set)
    for node, span in mentions:
        number = draft.locator.numbers(span)[0]
        present[number][node.id] = node
        sentences_of[node.id].add(number)
    subjects = [
        max(entities, key=lambda entity: len(sentences_of[entity.id]))
        for types in DOERS
        if (entities := [entity for entity in draft.entities if entity.type in types])
    ]

    questions = []
    for technique in draft.techniques:
        shared: dict[str, tuple[Entity | Indicator, list[Span]]] = {}
        for span in technique.evidence:
            for number in draft.locator.numbers(span):
                for node in present[number].values():
                    shared.setdefault(node.id, (node, []))[1].append(span)
        questions += [
            AttachmentQuestion(node, technique, in_order(spans), central=False)
            for node, spans in shared.values()
        ]
        questions += [
            AttachmentQuestion(subject, technique, technique.evidence, central=True)
            for subject in subjects
            if subject.id not in shared
        ]
    return questions


def as_attachment(draft: Draft, question: AttachmentQuestion) -> Attachment:
    hedges = [hedge_in(draft.report.quote(span)) for span in question.evidence]
    return Attachment(
        node=question.node.id,
        technique=question.technique.id,
        evidence=question.evidence,
        hedge=hedges[0] if all(hedges) else None,
    )


def shared_with_aliases(
    draft: Draft, attachments: Sequence[Attachment], relations: Sequence[Relation]
) -> list[Attachment]:
    """What a threat does, it does under each name that the report plainly gives it."""
    types = {e.id: e.type for e in draft.entities if e.type in _THREATS}
    names = {node: frozenset([node]) for node in types}
    for relation in relations:
        a, b = relation.subject, relation.object
        is_plain_alias = relation.relation == "alias_of" and not relation.hedge
        if is_plain_alias and a in types and types[a] == types.get(b):
            joined = names[a] | names[b]
            names |= dict.fromkeys(joined, joined)
    edges = {(attachment.node, attachment.technique): attachment for attachment in attachments}
    for attachment in attachments:
        for alias in sorted(names.get(attachment.node, ())):
            edge = alias, attachment.technique
            edges.setdefault(edge, attachment.model_copy(update={"node": alias}))
    return list(edges.values())
