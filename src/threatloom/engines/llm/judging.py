"""The model as judge of one report's candidates, on the fixed scale."""

from collections.abc import Sequence

from threatloom.catalog import Catalog
from threatloom.engines.llm.asking import Question, scores
from threatloom.engines.llm.client import Client
from threatloom.engines.llm.replies import ACCEPTED
from threatloom.extract.engine import AttachmentQuestion, RelationCandidate
from threatloom.extract.locator import Locator
from threatloom.model.graph import Entity, Indicator
from threatloom.model.report import Report, Span, in_order

DEFINITION, GIST, PASSAGE = 600, 160, 900
MENTIONS, SUBJECT_MENTIONS = 2, 5
SURE_INDICATOR = 0.95


class Judge:
    def __init__(self, client: Client, catalog: Catalog, report: Report) -> None:
        self._client, self._catalog, self._report = client, catalog, report
        self.locator = Locator(report)

    def entities(self, entities: Sequence[Entity]) -> list[float]:
        questions = [
            Question({"name": e.name, "type": e.type, "sentences": self._mentions(e, MENTIONS)})
            for e in entities
        ]
        return self._scores("judge_entities", questions)

    def indicators(self, indicators: Sequence[Indicator]) -> list[float]:
        """The model only strikes out. What the patterns are sure of needs no second opinion."""
        doubted = [i for i in indicators if i.confidence < SURE_INDICATOR or i.id.startswith("x")]
        questions = [
            Question({"value": i.value, "type": i.type, "sentences": self._mentions(i, MENTIONS)})
            for i in doubted
        ]
        judged = dict(zip(doubted, self._scores("judge_indicators", questions), strict=True))
        return [judged.get(indicator, indicator.confidence) for indicator in indicators]

    def techniques(self, sightings: Sequence[tuple[str, Sequence[Span]]]) -> list[float]:
        questions = [
            Question(
                {"technique": technique, "passages": self._quotes(spans)},
                {technique: self._definition(technique, DEFINITION)},
            )
            for technique, spans in sightings
        ]
        return self._scores("judge_techniques", questions)

    def attachments(self, asked: Sequence[AttachmentQuestion]) -> list[float]:
        """A name is paired with sentences that lack it only if the report is about it."""
        named = list({q.node.id: q.node for q in asked if q.central}.values())
        about = [
            Question({"name": n.name, "sentences": self._mentions(n, SUBJECT_MENTIONS)})
            for n in named
        ]
        central = dict(
            zip((n.id for n in named), self._scores("judge_subjects", about), strict=True)
        )
        is_open = [not q.central or central[q.node.id] >= ACCEPTED for q in asked]
        questions = [self._attachment(q) for q, open in zip(asked, is_open, strict=True) if open]
        judged = iter(self._scores("judge_attachments", questions))
        return [
            next(judged) if open else central[q.node.id]
            for q, open in zip(asked, is_open, strict=True)
        ]

    def relations(self, relations: Sequence[RelationCandidate]) -> list[float]:
        questions = [
            Question(
                {
                    "fact": f"{r.subject} {r.relation.replace('_', ' ')} {r.object}",
                    "passage": self._with_lead(span) if span else "",
                }
            )
            for r in relations
            for span in [self.locator.locate(r.evidence)]
        ]
        return self._scores("judge_relations", questions)

    def _attachment(self, question: AttachmentQuestion) -> Question:
        node, technique, spans = question.node, question.technique.id, question.evidence
        passages = [self._with_lead(spans[0])] if question.central else self._quotes(spans)
        fields = {"name": node.name, "type": node.type, "technique": technique}
        fields |= {"is_subject": "yes"} if question.central else {}
        return Question(
            {**fields, "passages": passages}, {technique: self._definition(technique, GIST)}
        )

    def _scores(self, task: str, questions: Sequence[Question]) -> list[float]:
        return scores(
            self._client, task, questions, self._report.tlp, {"title": self._report.title}
        )

    def _mentions(self, node: Entity | Indicator, most: int) -> list[str]:
        sentences = in_order(map(self.locator.sentence, node.evidence))
        return self._quotes(sentences, most)

    def _quotes(self, spans: Sequence[Span], most: int = MENTIONS) -> list[str]:
        return [self._report.quote(span)[: 2 * PASSAGE] for span in spans[:most]]

    def _with_lead(self, span: Span) -> str:
        """With the sentence before, which says who "it" is."""
        lead = self.locator.sentences[max(self.locator.numbers(span)[0] - 1, 0)]
        return self._report.text[min(lead.start, span.start) : span.end][-2 * PASSAGE :]

    def _definition(self, technique: str, length: int) -> str:
        known = self._catalog.technique(technique)
        if not known:
            return technique
        opening = known.definition[:length]
        return f"{known.name}: {opening.rpartition('. ')[0] or opening}"
