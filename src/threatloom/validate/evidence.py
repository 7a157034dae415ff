"""Checks of facts against the report's own text."""

import re

from threatloom.catalog import name_key
from threatloom.model.facts import ends
from threatloom.model.graph import Attachment, Entity, Fact, Indicator, Node, Relation, Technique
from threatloom.model.ontology import HASH_TYPES
from threatloom.model.references import may_refer
from threatloom.validate.context import Context
from threatloom.validate.findings import Finding, doubt, reject, repair

_SHARE_OF_WORDS = 0.6
_LEAST_CONFIDENCE = 0.2


def stray_spans(fact: Fact, context: Context) -> Finding | None:
    length = len(context.report.text)
    inside = tuple(span for span in fact.evidence if 0 <= span.start < span.end <= length)
    if fact.evidence and not inside:
        return reject("its evidence lies outside the text")
    return repair(fact, "some of its evidence lies outside the text", evidence=inside)


def unevidenced_node(node: Node, context: Context) -> Finding | None:
    if node.evidence:
        return None
    label = node.id if isinstance(node, Technique) else node.name
    if mentions := context.locate(label):
        return repair(node, f"{label} was located in the text", evidence=mentions)
    return reject(f"it has no evidence, and the text does not spell {label}")


def unevidenced_edge(edge: Relation | Attachment, context: Context) -> Finding | None:
    if edge.evidence:
        return None
    if sentence := context.shared_sentence(*ends(edge)):
        return repair(edge, "a sentence that holds both ends was located", evidence=(sentence,))
    return reject("it has no evidence, and no sentence holds both ends")


def unspelt_entity(entity: Entity, context: Context) -> Finding | None:
    if _spells(entity, entity.name, context):
        return None
    if mentions := context.locate(entity.name):
        return repair(entity, f"the text spells {entity.name} elsewhere", evidence=mentions)
    if _is_paraphrased(entity, context):
        return None
    return reject(f"the text does not spell {entity.name}")


def paraphrased_entity(entity: Entity, context: Context) -> Finding | None:
    if _spells(entity, entity.name, context) or not _is_paraphrased(entity, context):
        return None
    return doubt(entity, f"the text holds only some words of {entity.name}", 0.1)


def unspelt_indicator(indicator: Indicator, context: Context) -> Finding | None:
    """Hashes and CVE ids only, which models misquote; other values change as they are refanged."""
    if indicator.type != "cve" and indicator.type not in HASH_TYPES.values():
        return None
    characters = iter(context.quote(indicator).lower())
    # In order rather than side by side, since a table may wrap the value around other cells.
    if all(character in characters for character in indicator.value.rpartition("-")[2]):
        return None
    if mentions := context.locate(indicator.value):
        return repair(indicator, "the text spells it elsewhere", evidence=mentions)
    return reject(f"the text does not spell {indicator.value}")


def unsupported_relation(relation: Relation, context: Context) -> Finding | None:
    """A sentence may name neither end and still state the relation: "It exploits this flaw"."""
    if mentioned_ends(relation, context) or may_refer(context.quote(relation)):
        return None
    return reject("its evidence neither names nor refers to either end")


def half_supported_relation(relation: Relation, context: Context) -> Finding | None:
    """A subject that the sentence only refers to, as "the group" or "it", is fully supported."""
    mentioned = mentioned_ends(relation, context)
    if mentioned == 2 or (mentioned == 1 and may_refer(context.quote(relation))):
        return None
    reason = f"its evidence names {'only one end' if mentioned else 'neither end'}"
    finding = doubt(relation, reason, 0.1)
    if finding.after and finding.after.confidence <= _LEAST_CONFIDENCE:
        return reject(f"{reason}, and too little confidence is left")
    return finding


def mentioned_ends(relation: Relation, context: Context) -> int:
    return sum(context.position(end, relation) is not None for end in ends(relation))


def _spells(fact: Fact, name: str, context: Context) -> bool:
    key = name_key(name)
    return any(key in name_key(context.report.quote(span)) for span in fact.evidence)


def _is_paraphrased(entity: Entity, context: Context) -> bool:
    """Digits must agree: "APT 28" is no paraphrase of "APT 29"."""
    words = re.findall(r"\w+", entity.name.lower())
    present = set(re.findall(r"\w+", context.quote(entity).lower()))
    missing = [word for word in words if word not in present]
    if any(map(str.isdigit, "".join(missing))):
        return False
    return len(words) - len(missing) >= _SHARE_OF_WORDS * len(words)
