"""Pool a report's mentions into entities, so that a name has one type throughout."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from typing import cast

import numpy as np

from threatloom.catalog import Catalog
from threatloom.engines.embedded.calibration import Features
from threatloom.engines.embedded.labels import MENTION_CLASSES, ROLE_LABELS
from threatloom.engines.embedded.network import Mention
from threatloom.extract.draft import fold
from threatloom.model.ontology import EntityType, Role
from threatloom.model.report import Span

CATALOGUE_VOTE = 0.5
_NAME_LABELS = {name: n for n, (kind, name) in enumerate(MENTION_CLASSES) if kind == "name"}
_ROLE_BEARERS = ("organization", "sector", "location")
_TRIMMED = re.compile(r"(?:[Tt]he (?=[a-z])|[\W_])*(.*?)(?:['’]s\b|[^\w+#$)])*", re.DOTALL)
_INITIALS = re.compile(r"(?:\b[A-Z]\.)+[A-Z]$")


def trim(text: str, start: int, end: int) -> Span:
    """A mention without the punctuation, possessive or half bracket at its edges."""
    match = _TRIMMED.fullmatch(text, start, end)
    start, end = match.span(1) if match else (start, end)
    words = text[start:end]
    if words.count("(") != words.count(")"):
        end = start + len(re.split(r"\s*[()]", words)[0])
    if text[end : end + 1] == "." and _INITIALS.search(words):
        end += 1
    return Span(start=start, end=end)


@dataclass
class Name:
    name: str
    type: EntityType
    role: Role | None
    spans: list[Span]
    features: Features


def pool(text: str, mentions: Iterable[tuple[Span, Mention]], catalog: Catalog) -> dict[str, Name]:
    groups = defaultdict(list)
    for span, mention in mentions:
        groups[fold(text[span.start : span.end])].append((span, mention))
    word_counts = Counter(re.findall(r"\w+", text))
    names = {}
    for key, group in groups.items():
        spellings = Counter(text[span.start : span.end] for span, _ in group)
        name, own = spellings.most_common(1)[0][0], [mention for _, mention in group]
        votes = np.sum([mention.classes for mention in own], 0)
        known = {entry.type for entry in catalog.lookup(name)} & _NAME_LABELS.keys()
        tally = {
            entity_type: float(votes[label]) + CATALOGUE_VOTE * (entity_type in known)
            for entity_type, label in _NAME_LABELS.items()
        }
        entity_type = max(tally, key=tally.__getitem__)
        if entity_type == "indicator" or len(name) < 2:
            continue
        role = ROLE_LABELS[np.sum([mention.roles for mention in own], 0).argmax()]
        sureness = [float(mention.classes[_NAME_LABELS[entity_type]]) for mention in own]
        # A word that is tagged once in twenty uses is an ordinary word.
        uses = min((word_counts[word] for word in re.findall(r"\w+", name)), default=0)
        features = {
            "bias": 1.0,
            entity_type: 1.0,
            "surest": logit(max(sureness)),
            "mean": sum(sureness) / len(own),
            "mentions": math.log(len(own)),
            "tagged_share": min(len(own) / max(uses, 1), 1.0),
            "known": entity_type in known,
            "lower_case": name.islower() and entity_type != "sector",
            "also_lower_case": name.istitle() and word_counts[name.lower()] > 0,
            "long": len(name.split()) > 3,
        }
        role = role if entity_type in _ROLE_BEARERS else None
        spans = [span for span, _ in group]
        names[key] = Name(name, cast(EntityType, entity_type), role, spans, features)
    return names


def logit(share: float) -> float:
    share = min(max(share, 0.002), 0.998)
    return math.log(share / (1 - share))
