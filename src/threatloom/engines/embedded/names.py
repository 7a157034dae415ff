"""Pool a report's mentions into entities, so that a name has one type throughout."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from typing import cast

import numpy as np

from threatloom.catalog import Catalog
from threatloom.engines.embedded.calibration import Features, logit, score
from threatloom.engines.embedded.familiar import kind_of
from threatloom.engines.embedded.labels import ROLE_LABELS
from threatloom.engines.embedded.name_types import NAME_LABELS, type_options
from threatloom.engines.embedded.network import Mention
from threatloom.extract.draft import fold
from threatloom.model.ontology import ROLE_BEARERS, EntityType, Role
from threatloom.model.report import Span

ASIDE = -3.0
_THREATS = ("threat_actor", "malware", "tool")
_ONLY_IN_THE_STORY = (*_THREATS, "software")
_NATIONALITY = re.compile(r"(?:an|ese|ish|ch|ern|[^a]i|ai|ek|ss)s?$")
_DESCRIPTOR = re.compile(r"^apt | (?:group|gang|apt|rat|stealer|ransomware|loader|backdoor)$")
_COMPASS = re.compile(r"(?i)(?:north|south|east|west)+(?:ern)?|central")
Group = list[tuple[Span, Mention]]


@dataclass(eq=False)
class Name:
    name: str
    type: EntityType
    role: Role | None
    spans: list[Span]
    features: Features
    types: dict[str, Features]
    is_nationality: bool


def pool(
    text: str, mentions: Iterable[tuple[Span, Mention]], catalog: Catalog, typing: Features
) -> dict[str, Name]:
    groups: dict[str, Group] = defaultdict(list)
    for span, mention in mentions:
        groups[fold(text[span.start : span.end])].append((span, mention))
    word_counts = Counter(re.findall(r"\w+", text))
    names = {
        key: name
        for key, group in groups.items()
        if (name := _name(text, group, word_counts, catalog, typing))
    }
    for short, full in _short_forms(names, catalog).items():
        names[full].spans += names[short].spans
        if names[short].features["surest"] > names[full].features["surest"]:
            names[full].features = names[short].features
        names[short] = names[full]
    return names


def _name(
    text: str, group: Group, word_counts: Counter[str], catalog: Catalog, typing: Features
) -> Name | None:
    spellings = Counter(text[span.start : span.end] for span, _ in group)
    name, own = spellings.most_common(1)[0][0], [mention for _, mention in group]
    classes = np.array([mention.classes for mention in own])
    types = type_options(name, text, [span for span, _ in group], classes, catalog)
    odds = {entity_type: math.exp(score(typing, own)) for entity_type, own in types.items()}
    entity_type = max(odds, key=odds.__getitem__)
    unmistakable = any(own["unmistakable"] for own in types.values())
    known_as = kind_of(name)
    if entity_type == "indicator" or len(name) < 2 or _COMPASS.fullmatch(name):
        return None
    if known_as == "jargon" and entity_type in _THREATS and not types[entity_type]["listed"]:
        return None
    adversary = max(mention.adversary for mention in own)
    # Met only in bylines, advice or marketing, these are an author or the vendor's own product.
    if adversary < ASIDE and entity_type in _ONLY_IN_THE_STORY and not unmistakable:
        return None
    is_name = classes[:, list(NAME_LABELS.values())].sum(1)
    # A word that is tagged once in twenty uses is an ordinary word.
    uses = min((word_counts[word] for word in re.findall(r"\w+", name)), default=0)
    features = {
        "bias": 1.0,
        entity_type: 1.0,
        "surest": logit(float(is_name.max())),
        "mean": float(is_name.mean()),
        "agreement": odds[entity_type] / sum(odds.values()),
        "mentions": math.log(len(own)),
        "tagged_share": min(len(own) / max(uses, 1), 1.0),
        "listed": types[entity_type]["listed"],
        "familiar": known_as not in (None, "jargon"),
        "jargon": known_as == "jargon",
        "lower_case": name.islower() and entity_type != "sector",
        "also_lower_case": name.istitle() and word_counts[name.lower()] > 0,
        f"adversary:{entity_type}": min(adversary, 1.0) / 4,
        "long": len(name.split()) > 3,
    }
    role = ROLE_LABELS[np.sum([mention.roles for mention in own], 0).argmax()]
    place = catalog.place(name) if entity_type == "location" else None
    return Name(
        name,
        cast(EntityType, entity_type),
        role if entity_type in ROLE_BEARERS else None,
        [span for span, _ in group],
        features,
        types,
        is_nationality=bool(place and name != place.name and _NATIONALITY.search(name)),
    )


def _short_forms(names: dict[str, Name], catalog: Catalog) -> dict[str, str]:
    """Each name that shortens exactly one other: "Talos" beside "Cisco Talos"."""
    fuller: dict[tuple[str, str], list[str]] = defaultdict(list)
    for key, name in names.items():
        words = key.split()
        if name.type in ("organization", "software"):
            shortened = [key.partition(" ")[2]] if "of" not in words[1:2] else []
        elif name.type == "location":
            place = catalog.place(key)
            shortened = [place.id] if place and not name.is_nationality else []
        else:
            shortened = [_DESCRIPTOR.sub("", key)]
        for short in shortened:
            if short != key and name.features["surest"] > 0:
                fuller[short, name.type].append(key)
    forms = {}
    for key, name in names.items():
        place = catalog.place(key) if name.is_nationality else None
        if len(full := fuller.get((place.id if place else key, name.type), [])) == 1:
            forms[key] = full[0]
    return {short: full for short, full in forms.items() if full not in forms}
