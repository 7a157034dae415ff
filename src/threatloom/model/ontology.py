"""The types of node and edge, and which edges may join which nodes."""

from collections.abc import Mapping
from typing import Literal, get_args

EntityType = Literal[
    "threat_actor", "campaign", "malware", "tool", "software", "vulnerability",
    "infrastructure", "organization", "sector", "location", "tactic", "other",
]  # fmt: skip
IndicatorType = Literal[
    "ipv4", "ipv6", "domain", "url", "email", "md5", "sha1", "sha256", "sha512", "cve",
    "file_path", "file_name", "registry_key", "mutex", "aes_key",
]  # fmt: skip
RelationType = Literal[
    "uses", "targets", "exploits", "delivers", "communicates_with", "drops", "attributed_to",
    "variant_of", "located_in", "mitigated_by", "associated_with", "related_to", "alias_of",
]  # fmt: skip
Role = Literal["attacker", "victim", "reporter", "vendor"]
NodeType = EntityType | IndicatorType | Literal["technique"]

ENTITY_TYPES: tuple[EntityType, ...] = get_args(EntityType)
INDICATOR_TYPES: tuple[IndicatorType, ...] = get_args(IndicatorType)
RELATION_TYPES: tuple[RelationType, ...] = get_args(RelationType)
ROLES: tuple[Role, ...] = get_args(Role)
# The two kinds that carry out a behaviour: people, and code.
DOERS: tuple[tuple[EntityType, ...], ...] = (("threat_actor", "campaign"), ("malware",))
DOER_TYPES = tuple(entity_type for kind in DOERS for entity_type in kind)
ROLE_BEARERS: tuple[EntityType, ...] = ("organization", "sector", "location")
HASH_TYPES: Mapping[int, IndicatorType] = {32: "md5", 40: "sha1", 64: "sha256", 128: "sha512"}
# Names, paths and registry keys describe an intrusion, but innocent machines have them too.
DETECTABLE = ("ipv4", "ipv6", "domain", "url", "email", *HASH_TYPES.values())
GENERIC_RELATIONS: frozenset[RelationType] = frozenset({"associated_with", "related_to"})

# Subjects and objects of each specific relation, in the terms of `pair_class`.
_TYPE_PAIRS: Mapping[RelationType, tuple[str, str]] = {
    "uses": (
        "threat_actor malware campaign tool vulnerability organization file",
        "malware tool technique tactic infrastructure ioc software file vulnerability",
    ),
    "targets": (
        "threat_actor malware campaign tool vulnerability file",
        "organization location software infrastructure ioc file vulnerability technique campaign",
    ),
    "exploits": (
        "threat_actor malware campaign tool vulnerability file",
        "vulnerability software infrastructure",
    ),
    "delivers": (
        "threat_actor malware campaign tool infrastructure ioc vulnerability file",
        "malware file tool",
    ),
    "communicates_with": ("malware tool file", "ioc infrastructure software"),
    "drops": ("malware threat_actor campaign tool file", "malware file tool ioc"),
    "attributed_to": ("malware campaign tool threat_actor", "threat_actor organization location"),
    "variant_of": (
        "malware tool vulnerability threat_actor campaign technique",
        "malware tool technique threat_actor campaign vulnerability",
    ),
    "located_in": ("organization threat_actor infrastructure campaign malware ioc", "location"),
    "mitigated_by": ("vulnerability organization software", "tool technique software organization"),
}
TYPE_PAIRS: Mapping[RelationType, tuple[frozenset[str], frozenset[str]]] = {
    relation: (frozenset(subjects.split()), frozenset(objects.split()))
    for relation, (subjects, objects) in _TYPE_PAIRS.items()
}
_PAIR_CLASSES: Mapping[str, str] = dict.fromkeys(INDICATOR_TYPES, "ioc") | {
    "cve": "vulnerability",
    "file_path": "file",
    "file_name": "file",
    "sector": "organization",
}


def pair_class(node_type: NodeType) -> str:
    return _PAIR_CLASSES.get(node_type, node_type)


def allows(subject: NodeType, relation: RelationType, target: NodeType) -> bool:
    if relation == "alias_of":
        return pair_class(subject) == pair_class(target)
    if relation in GENERIC_RELATIONS:
        return True
    subjects, objects = TYPE_PAIRS[relation]
    return pair_class(subject) in subjects and (target == "other" or pair_class(target) in objects)
