"""Other systems' relation wordings and entity types, in our terms."""

import re
from collections.abc import Mapping
from functools import lru_cache

from threatloom.audit.corpus import Triple
from threatloom.model.ontology import ENTITY_TYPES, INDICATOR_TYPES, RELATION_TYPES, RelationType

_WHOLE_PHRASES: Mapping[str, RelationType] = {
    **{relation.replace("_", " "): relation for relation in RELATION_TYPES},
    "is": "variant_of",
    "is a": "variant_of",
    "has": "associated_with",
}
# CTIForge's order. The first stem that occurs anywhere in the wording wins.
_STEMS: tuple[tuple[RelationType, str], ...] = (
    ("exploits", "exploit|abus|takes advantage"),
    ("targets", "target|attack|infect|compromis"),
    ("uses", "use|using|leverag|employ|utiliz|switch"),
    ("delivers", "deliver|distribut|spread"),
    ("drops", "drop|deploy|install|load"),
    ("attributed_to", "attribut|linked|created by|developed by|operated by"),
    ("associated_with", "associat|observ|discover|identif|detect|report|track|known as"),
    ("located_in", "locat|based in|hosted"),
    ("mitigated_by", "mitigat|patch|fix|address|remediat"),
    ("variant_of", "variant|successor|rebrand|is a type"),
    ("communicates_with", "communicat|connect|beacon|contact|resolv"),
    ("targets", "encrypt|steal|exfiltrat|scan|delet|stop|affect|impact"),
    ("uses", "written in|coded in|built with|launch"),
    ("associated_with", "include|contain"),
    ("variant_of", "classif|describ"),
    ("uses", "perform|conduct|provid|operat"),
    ("targets", "breach"),
    ("exploits", "vulnerab"),
    ("targets", "collect|harvest|captur|focus"),
    ("attributed_to", "responsib|author"),
    ("mitigated_by", "recommend|advis"),
    ("associated_with", "publish|issu|warn|uncov|releas"),
)
_TYPE_LABELS = {
    "threat_actor": "attacker actor intrusionset threatactororintrusionset",
    "malware": "malwarefamily",
    "tool": "hackertool",
    "software": "product generalsoftware securityproduct exploittarget",
    "organization": "identity org",
    "sector": "industry",
    "location": "geo country",
    "technique": "attackpattern ttp",
    "ioc": "indicator indicatoremail indicatorurl indicatordomain indicatorip indicatorhash "
    "indicatorsslcertificate ip hash emailaddress",
    "file_name": "file indicatorfile",
}
_TYPES = {kind.replace("_", ""): kind for kind in (*ENTITY_TYPES, *INDICATOR_TYPES, *_TYPE_LABELS)}
_TYPES |= {label: kind for kind, labels in _TYPE_LABELS.items() for label in labels.split()}


def relation_of(triple: Triple) -> RelationType:
    """One of CTIForge's twelve, which have no `alias_of`: it files "known as" under association."""
    relation = triple.schema_relation or _mapped(triple.relation)
    return "associated_with" if relation == "alias_of" else relation


def entity_type(label: object) -> str | None:
    """None where a system gives no real type."""
    key = re.sub(r"[^a-z0-9]", "", str(label or "").lower())
    return None if key in ("", "entity", "unknown") else _TYPES.get(key, "other")


@lru_cache(maxsize=2**16)
def _mapped(wording: str) -> RelationType:
    phrase = " ".join(wording.lower().replace("_", " ").split())
    stemmed = (relation for relation, stems in _STEMS if re.search(stems, phrase))
    return _WHOLE_PHRASES.get(phrase) or next(stemmed, "related_to")
