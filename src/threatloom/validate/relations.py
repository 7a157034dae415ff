"""Checks of a relation's ends, type and date."""

import re
from collections.abc import Mapping
from datetime import date

from threatloom.model.graph import Relation
from threatloom.model.ontology import RelationType, allows
from threatloom.validate.context import Context
from threatloom.validate.evidence import mentioned_ends
from threatloom.validate.findings import Finding, reject, repair

# What a relation may have been meant to say, when its own type does not fit its ends.
_NEAREST: Mapping[RelationType, tuple[RelationType, ...]] = {
    "exploits": ("uses", "targets"),
    "delivers": ("drops", "uses"),
    "drops": ("delivers", "uses"),
    "communicates_with": ("uses",),
}
# Either end of these could be the doer, so only the sentence can show that they are reversed.
_ACTIONS = frozenset({"uses", "targets", "exploits", "delivers", "drops", "communicates_with"})
_ADVERSARIES = frozenset({"threat_actor", "campaign", "malware", "tool"})
_PASSIVE = re.compile(
    r"\bby\b|\w(?:ed|en|ilt) (?:in|via|through|with)\b|\b(?:victim|target)s? of\b"
)
_RESEMBLANCE = re.compile(r"overlap|similar|resembl", re.IGNORECASE)
_PERIOD = re.compile(r"[0-9]{4}(?:-[0-9]{2}){0,2}")


def self_loop(relation: Relation, context: Context) -> Finding | None:
    if relation.subject == relation.object:
        return reject(f"both ends are {context.nodes[relation.subject].name}")
    return None


def reversed_relation(relation: Relation, context: Context) -> Finding | None:
    subject, target = context.nodes[relation.subject].type, context.nodes[relation.object].type
    if allows(subject, relation.relation, target) or not allows(target, relation.relation, subject):
        return None
    # A wrong swap accuses a bystander, such as the agency that reported the malware.
    if relation.relation == "attributed_to" and subject == "organization":
        return None
    if relation.relation in _ACTIONS and (
        target not in _ADVERSARIES or _reads_forward(relation, context)
    ):
        return None
    return repair(
        relation, "its ends were swapped", subject=relation.object, object=relation.subject
    )


def overlap_as_alias(relation: Relation, context: Context) -> Finding | None:
    if relation.relation == "alias_of" and _RESEMBLANCE.search(relation.phrase or ""):
        return repair(relation, "an overlap is not an identity", relation="associated_with")
    return None


def impossible_pair(relation: Relation, context: Context) -> Finding | None:
    subject, target = context.nodes[relation.subject].type, context.nodes[relation.object].type
    if allows(subject, relation.relation, target):
        return None
    reason = f"{relation.relation} cannot join {subject} to {target}"
    for nearest in _NEAREST.get(relation.relation, ()):
        if allows(subject, nearest, target):
            return repair(relation, reason, relation=nearest)
    if subject != "other" and mentioned_ends(relation, context) == 2:
        return repair(relation, reason, relation="associated_with")
    return reject(reason)


def malformed_time(relation: Relation, context: Context) -> Finding | None:
    if relation.time is None or _is_period(relation.time):
        return None
    return repair(relation, f"{relation.time} is not an ISO year, month or day", time=None)


def _reads_forward(relation: Relation, context: Context) -> bool:
    """Whether the sentence has the subject act on the object, as in "the FBI targeted LockBit"."""
    subject = context.position(relation.subject, relation)
    target = context.position(relation.object, relation)
    if subject is None or target is None:
        return not _PASSIVE.search(relation.phrase or "")
    between = context.report.text[min(subject, target) : max(subject, target)]
    return (subject < target) != bool(_PASSIVE.search(between[-200:]))


def _is_period(time: str) -> bool:
    try:
        date.fromisoformat(f"{time}-01-01"[:10])
    except ValueError:
        return False
    return bool(_PERIOD.fullmatch(time))
