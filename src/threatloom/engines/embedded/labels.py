"""What the network's outputs mean. Training uses this too."""

from typing import Literal

from threatloom.model.ontology import ENTITY_TYPES, RELATION_TYPES, ROLES

Kind = Literal["name", "reference", "phrase"]

_NAMED = [*(t for t in ENTITY_TYPES if t not in ("tactic", "other")), "indicator"]
_REFERRED_TO = "threat_actor malware campaign vulnerability organization software indicator".split()

# Tag 0 is "no mention"; class n begins with tag 2n + 1 and goes on with tag 2n + 2.
MENTION_CLASSES: list[tuple[Kind, str]] = [("phrase", "other")]
MENTION_CLASSES += [("name", name) for name in _NAMED]
MENTION_CLASSES += [("reference", name) for name in _REFERRED_TO]
TAGS = 1 + 2 * len(MENTION_CLASSES)
ROLE_LABELS = (None, *ROLES)
RELATION_LABELS = (None, *RELATION_TYPES)
PARTY_WIDTH = 24


def parent(technique: str) -> str:
    return technique.partition(".")[0]
