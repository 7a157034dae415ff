"""The nodes that never merge, because each report means something else by them."""

from threatloom.catalog import Catalog
from threatloom.consolidate.forms import CODE_NAMED, descriptor, fold, split_words
from threatloom.model.graph import Entity, Node
from threatloom.model.references import is_placeholder

# Unrelated programs reuse mutex names and keys, and `other` is a phrase, not a name.
_NEVER_MERGED = frozenset({"mutex", "aes_key", "other"})
_ADJECTIVES = frozenset(
    """state nation sponsored backed linked aligned nexus based speaking cyber cybercriminal
    criminal advanced persistent unknown unnamed suspected malicious web win32 win64""".split()
)
_LONGEST_PLACE = 2


def is_unmergeable(node: Node, catalog: Catalog) -> bool:
    if isinstance(node, Entity) and (is_placeholder(node.name) or _only_describes(node, catalog)):
        return True
    return node.type in _NEVER_MERGED


def _only_describes(entity: Entity, catalog: Catalog) -> bool:
    """ "Chinese state-sponsored hackers" and "banking trojan" are not names."""
    words = split_words(entity.name)
    rest = [w for w in words if fold(w) not in _ADJECTIVES and descriptor(entity.type, w) is None]
    if entity.type not in CODE_NAMED or len(rest) == len(words) or len(rest) > _LONGEST_PLACE:
        return False
    is_listed = any(known.type in CODE_NAMED for known in catalog.lookup(entity.name))
    is_only_a_place = entity.type == "threat_actor" and catalog.place(" ".join(rest)) is not None
    return not is_listed and (not rest or is_only_a_place)
