"""Ground an engine's relations: each gets its nodes, its sentence, its hedge and its date."""

import bisect
from collections import defaultdict
from collections.abc import Sequence

from threatloom.extract.draft import Draft, fold
from threatloom.extract.engine import RelationCandidate
from threatloom.extract.wording import clause_before, denies, hedge_in, time_in
from threatloom.model.graph import Entity, Node, Relation
from threatloom.model.ontology import EntityType
from threatloom.model.report import Span, in_order

# A sentence's date tells when these happened; it does not date a name or an origin.
_EVENTS = ("uses", "targets", "exploits", "delivers", "drops", "communicates_with", "mitigated_by")


class _Ends:
    """Finds the node that a name means, or makes one from words of the evidence."""

    def __init__(self, draft: Draft) -> None:
        self._draft = draft
        self._nodes: dict[str, Node] = {fold(t.id): t for t in draft.techniques}
        self._nodes |= draft.by_name()
        rejected = (record.before for record in draft.records if record.kind in ("entity", "ioc"))
        self._rejected = {fold(str(f.get("name") or f.get("value"))) for f in rejected if f}
        self.made: dict[str, Entity] = {}

    def find(self, name: str, entity_type: EntityType, evidence: Span) -> Node | None:
        key = fold(name)
        if key in self._nodes:
            return self._nodes[key]
        spans = self._draft.locator.spelt(name, evidence)
        if not spans or key in self._rejected:
            return None
        earlier = self.made.get(key) or Entity(
            id=f"p{len(self.made) + 1}", type=entity_type, name=self._draft.report.quote(spans[0])
        )
        self.made[key] = earlier.model_copy(
            update={"evidence": in_order([*earlier.evidence, *spans])}
        )
        return self.made[key]


def _end_within(node: Node, sentence: Span) -> int:
    """Where the node's first mention in the sentence ends, or else the sentence's start."""
    first = bisect.bisect_left(node.evidence, sentence.start, key=lambda span: span.start)
    inside = [span.end for span in node.evidence[first : first + 1] if span.end <= sentence.end]
    return inside[0] if inside else sentence.start


def ground_relations(draft: Draft, candidates: Sequence[RelationCandidate]) -> list[Relation]:
    """Also adds to the draft the descriptive phrases that its relations need."""
    ends, text = _Ends(draft), draft.report.text
    statements: dict[tuple[str, str, str], list[Relation]] = defaultdict(list)
    for candidate in candidates:
        sentence = draft.locator.locate(candidate.evidence)
        relation = Relation(
            subject=candidate.subject,
            relation=candidate.relation,
            object=candidate.object,
            phrase=candidate.phrase,
            evidence=(sentence,) if sentence else (),
            confidence=round(candidate.confidence, 3),
        )
        if sentence is None:
            draft.reject("missing_evidence", "relation", relation, "no sentence states it")
            continue
        subject = ends.find(candidate.subject, candidate.subject_type, sentence)
        target = ends.find(candidate.object, candidate.object_type, sentence)
        if subject is None or target is None:
            draft.reject("ungrounded_end", "relation", relation, "an end is no accepted node")
            continue
        last = max(_end_within(subject, sentence), _end_within(target, sentence))
        clause = clause_before(text, sentence, last)
        if denies(clause) and candidate.relation != "alias_of":
            draft.reject("negated", "relation", relation, "the sentence denies it")
            continue
        grounded = {
            "subject": subject.id,
            "object": target.id,
            "hedge": hedge_in(clause) if candidate.relation != "alias_of" else _alias_hedge(clause),
            "time": time_in(draft.report.quote(sentence))
            if candidate.relation in _EVENTS
            else None,
        }
        statements[subject.id, relation.relation, target.id].append(
            relation.model_copy(update=grounded)
        )
    used = {end for subject, _, target in statements for end in (subject, target)}
    draft.entities += [entity for entity in ends.made.values() if entity.id in used]
    return [_as_one(repeats) for repeats in statements.values()]


def _alias_hedge(clause: str) -> str | None:
    """In "a suspected Russian group, X (aka Y)", the doubt is not about the names."""
    return hedge_in(" ".join(clause.rpartition("(")[2].split()[-8:]))


def _as_one(repeats: list[Relation]) -> Relation:
    """A fact stated several times is hedged only if every statement is."""
    best = max(repeats, key=lambda relation: (relation.hedge is None, relation.confidence))
    return best.model_copy(
        update={
            "evidence": in_order(span for relation in repeats for span in relation.evidence),
            "confidence": max(relation.confidence for relation in repeats),
            "time": best.time or next((r.time for r in repeats if r.time), None),
        }
    )
