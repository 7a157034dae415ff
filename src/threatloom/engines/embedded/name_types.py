"""The evidence for each type that a name might have."""

import math
import re
from collections.abc import Sequence

from threatloom.catalog import Catalog
from threatloom.engines.embedded.calibration import Features
from threatloom.engines.embedded.familiar import kind_of
from threatloom.engines.embedded.labels import MENTION_CLASSES
from threatloom.engines.embedded.network import Floats
from threatloom.model.report import Span

NAME_LABELS = {name: n for n, (kind, name) in enumerate(MENTION_CLASSES) if kind == "name"}
LEAST_SHARE = 0.003
# One mention that says what the thing is settles many that do not.
_NOUNS = {
    "threat_actor": "gang|group|crew|cartel|collective",
    "malware": "malware|backdoor|trojan|loader|stealer|implant|rootkit|worm|botnet|strain",
    "tool": "tool|utility|toolkit",
    "organization": "company|firm|vendor|provider|agency|researchers",
    "software": "software|product|platform|application|app|appliances?|driver",
    "vulnerability": "vulnerability|flaw|bug",
    "campaign": "campaign",
}
_CALLED = {
    entity_type: (
        re.compile(rf"\b(?:{nouns}),? (?:(?:called|named|dubbed|known as) )?[\"“]?\Z"),
        re.compile(rf"(?:(?:,| is) an?(?: [\w-]+){{0,3}}| [a-z]+)? (?:{nouns})\b(?! [a-z]+s\b)"),
    )
    for entity_type, nouns in _NOUNS.items()
}


def type_options(
    name: str, text: str, spans: Sequence[Span], classes: Floats, catalog: Catalog
) -> dict[str, Features]:
    """`classes` holds the network's shares for each mention."""
    listed = {entry.type for entry in catalog.lookup(name)}
    unmistakable = {m.type for m in catalog.find_names(name) if m.end - m.start == len(name)}
    known_as = kind_of(name)
    maker, _, product = name.partition(" ")
    if not known_as and product and kind_of(maker) == "organization":
        known_as = "of a vendor"
    means, bests = classes.mean(0).tolist(), classes.max(0).tolist()
    likeliest = max(means[label] for label in NAME_LABELS.values())
    options: dict[str, Features] = {}
    for entity_type, label in NAME_LABELS.items():
        is_known = entity_type in listed or entity_type == known_as
        if bests[label] >= min(LEAST_SHARE, likeliest) or is_known:
            options[entity_type] = {
                entity_type: 1.0,
                "mean": math.log(means[label] + LEAST_SHARE),
                "best": math.log(bests[label] + LEAST_SHARE),
                "listed": entity_type in listed,
                "unmistakable": entity_type in unmistakable,
                "familiar": entity_type == known_as,
                f"{known_as}>{entity_type}": bool(known_as),
                f"called {entity_type}": _is_called(entity_type, text, spans),
            }
    return options


def _is_called(entity_type: str, text: str, spans: Sequence[Span]) -> bool:
    if entity_type not in _CALLED:
        return False
    before, after = _CALLED[entity_type]
    return any(
        after.match(text, span.end) or before.search(text, max(span.start - 30, 0), span.start)
        for span in spans
    )
