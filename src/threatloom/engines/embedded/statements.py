"""From scored pairs of mentions to the relations that a report states."""

import math
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from threatloom.engines.embedded.calibration import Features, logit, probability
from threatloom.engines.embedded.labels import ROLE_LABELS
from threatloom.engines.embedded.meanings import Discourse, Meaning
from threatloom.engines.embedded.network import Analysis, Pair
from threatloom.extract.draft import fold
from threatloom.extract.engine import RelationCandidate
from threatloom.model.ontology import GENERIC_RELATIONS, RelationType, allows, pair_class
from threatloom.model.report import Span

LONGEST_PHRASE = 7
_THREATS = ("threat_actor", "campaign", "malware", "tool", "vulnerability", "cve")
# A list of rivals reads much like a list of aliases, and a false alias would merge them.
_NAMING = re.compile(
    r"[(\[/]|\b(?:a\.?k\.?a|alias|known|call|name|dub|track|refer|moniker|designat|label|identif"
    r"|assign|merg|rebrand|formerly|same|one and|go(?:es)? by|or\b|as\b)",
    re.IGNORECASE,
)
_WORD = re.compile(r"\w[\w'’-]*")


@dataclass(frozen=True)
class Statement:
    subject: Meaning
    relation: RelationType
    object: Meaning
    sentence: Span
    phrase: str | None
    features: Features


def statements(discourse: Discourse) -> Iterator[Statement]:
    meanings = discourse.meanings
    for sentence, analysis in zip(discourse.sentences, discourse.analyses, strict=True):
        for pair in analysis.pairs:
            subject, target = meanings.get(pair.subject), meanings.get(pair.object)
            if not subject or not target or subject.type == "other":
                continue
            if fold(subject.name) == fold(target.name):
                continue
            relation = next(r for r in pair.ranked() if allows(subject.type, r, target.type))
            if relation == "targets" and _is_no_victim(target, pair):
                continue
            if relation == "alias_of" and not _NAMING.search(discourse.report.quote(sentence)):
                continue
            rivals = sum(p.sureness for p in analysis.pairs if p.object is pair.object)
            is_phrase = target.type == "other"
            features = {
                "bias": 1.0,
                "pair": logit(pair.sureness),
                "relation": math.log(pair.share(relation) / pair.sureness + 0.01),
                "rivals": math.log(pair.sureness / rivals),
                "subject": math.log(subject.confidence * pair.subject.confidence),
                "object": math.log(target.confidence * pair.object.confidence),
                "adversary": min(analysis.adversary, 2.0),
                "referred": "reference" in (pair.subject.kind, pair.object.kind),
                "one_word_phrase": is_phrase and " " not in target.name,
                relation: 1.0,
                "threat_alias": relation == "alias_of" and subject.type in _THREATS,
                f"from {pair_class(subject.type)}": 1.0,
                f"to {pair_class(target.type)}": 1.0,
            }
            phrase = _phrase(discourse, analysis, pair)
            yield Statement(subject, relation, target, sentence, phrase, features)


def _is_no_victim(target: Meaning, pair: Pair) -> bool:
    """The report has it as a reporter or a sponsor, and this sentence does not say otherwise."""
    as_victim = pair.object.roles[ROLE_LABELS.index("victim")]
    return target.role in ("reporter", "attacker") and bool(as_victim < 0.5)


def _phrase(discourse: Discourse, analysis: Analysis, pair: Pair) -> str | None:
    """The words that lead up to the later end, or to the list that it stands in."""
    left, right = sorted((pair.subject.start, pair.object.start))
    chain = [discourse.spans[m] for m in analysis.mentions if left <= m.start <= right]
    for before, after in zip(chain[-2::-1], chain[::-1], strict=False):
        words = _WORD.findall(discourse.report.text, before.end, after.start)
        if words and not {"and", "or"} & set(words[-2:]) - set(words[2:]):
            return " ".join(words[-LONGEST_PHRASE:])
    return None


def relation_candidates(discourse: Discourse) -> list[RelationCandidate]:
    """Two things get one relation: the surest specific one, with every sentence for it."""
    stated = [
        RelationCandidate(
            s.subject.name, s.relation, s.object.name, s.sentence,
            phrase=s.phrase, confidence=probability(discourse.calibration.relation, s.features),
        )
        for s in statements(discourse)
    ]  # fmt: skip
    stated = [c for c in stated if c.confidence >= discourse.calibration.least_relation]
    # "X (aka Y) uses Z" is one fact, not one for each name.
    first_names = {(c.object, c.evidence): c.subject for c in stated if c.relation == "alias_of"}
    said = {(c.subject, c.object, c.evidence) for c in stated}
    by_ends: dict[frozenset[str], list[RelationCandidate]] = defaultdict(list)
    for candidate in stated:
        ends = (candidate.subject, candidate.object)
        renamed = tuple(first_names.get((end, candidate.evidence), end) for end in ends)
        if renamed == ends or (*renamed, candidate.evidence) not in said:
            by_ends[frozenset(map(fold, ends))].append(candidate)
    candidates = []
    for rivals in by_ends.values():
        best = max(rivals, key=lambda c: (c.relation not in GENERIC_RELATIONS, c.confidence))
        candidates += [
            c for c in rivals if (c.relation, c.subject) == (best.relation, best.subject)
        ]
    return candidates
