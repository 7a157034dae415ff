"""Checks of an entity's name and type, and grounding in the catalogue."""

import re

from threatloom.catalog import Catalog, Known, name_key
from threatloom.catalog.entries import ATTACK, PLACES
from threatloom.model.graph import Entity, Indicator, Node, Technique
from threatloom.model.ontology import EntityType
from threatloom.model.references import is_placeholder, is_pronoun
from threatloom.validate.context import Context
from threatloom.validate.findings import Finding, doubt, reject, repair
from threatloom.validate.identifiers import cve_id, weakness_id

LONGEST_NAME = 14  # words; agencies' full names come close

_ARTICLE = re.compile(r"^(?:the|an?) (?=\S)")
_EDGE_PUNCTUATION = " \"'“”‘’«»`*,;:"
_BRACKETS = (("(", ")"), ("[", "]"))
_VAGUE = frozenset("something anything others them more etc things various several".split())
_SOFTWARE: tuple[EntityType, ...] = ("malware", "tool", "software")
# The types that may be corrected to each. A gang and its ransomware often share one name, and
# malware, tools and software shade into each other, so there the engine's reading stands.
_MISTAKEN_FOR: dict[EntityType, tuple[EntityType, ...]] = {
    "threat_actor": (*_SOFTWARE, "location", "sector"),
    "location": (*_SOFTWARE, "organization", "sector"),
}


def empty_node(node: Node, context: Context) -> Finding | None:
    label = node.id if isinstance(node, Technique) else node.name
    if not node.id.strip():
        return reject("it has no id")
    if not any(map(str.isalnum, label)):
        return reject("it has no name")
    return None


def untidy_name(entity: Entity, context: Context) -> Finding | None:
    name = " ".join(entity.name.split()).strip(_EDGE_PUNCTUATION)
    for opening, closing in _BRACKETS:
        if name.startswith(opening) and name.find(closing) in (-1, len(name) - 1):
            name = name[1:]
        if name.endswith(closing) and opening not in name:
            name = name[:-1]
    # A capitalised article may belong to the name, as in "The Dukes".
    is_described = entity.type == "other" or is_placeholder(name)
    if is_described or context.catalog.place(name):
        name = re.sub(r"^(?:The|An?) ", "", name)
    name = _ARTICLE.sub("", name).strip(_EDGE_PUNCTUATION)
    if name.count(".") == 1 and not name.endswith(("Inc.", "Ltd.", "Co.", "Corp.")):
        name = name.removesuffix(".")
    is_half_quoted = sum(map(name.count, '"“”')) % 2
    if is_half_quoted or not name_key(name):
        return None
    return repair(entity, "an article or stray punctuation is no part of a name", name=name)


def cve_as_entity(entity: Entity, context: Context) -> Finding | None:
    if not (value := cve_id(entity.name)):
        return None
    indicator = Indicator(
        id=entity.id,
        type="cve",
        value=value,
        evidence=entity.evidence,
        confidence=entity.confidence,
    )
    return Finding("repair", f"{value} is an indicator", indicator)


def mistyped_entity(entity: Entity, context: Context) -> Finding | None:
    matches = context.catalog.find_names(entity.name)
    if not matches or (matches[0].start, matches[0].end) != (0, len(entity.name)):
        return None
    actual = matches[0].type
    if entity.type != "other" and entity.type not in _MISTAKEN_FOR.get(actual, ()):
        return None
    entries = context.catalog.lookup(entity.name)
    if any(known.type in _akin(entity.type) for known in entries):
        return None
    # Other lists of actors also hold campaigns and malware, so they cannot overrule an engine.
    if entity.type != "other" and not any(known.source in (ATTACK, PLACES) for known in entries):
        return None
    return repair(entity, f"the catalogue has {entity.name} as a {actual}", type=actual)


def placeholder(entity: Entity, context: Context) -> Finding | None:
    if is_pronoun(entity.name) or entity.name.lower() in _VAGUE:
        return reject(f"'{entity.name}' names nothing")
    if entity.type != "other" and is_placeholder(entity.name):
        return doubt(entity, f"'{entity.name}' is a role, not a name", 0.3)
    return None


def overlong_name(entity: Entity, context: Context) -> Finding | None:
    if len(entity.name.split()) > LONGEST_NAME:
        return reject("it is a clause, not a name")
    return None


def ground(node: Node, context: Context) -> Finding | None:
    """Adds the catalogue's id or title. An entity keeps the report's own spelling."""
    catalog = context.catalog
    if isinstance(node, Technique):
        technique = catalog.technique(node.id)
        return technique and repair(node, f"ATT&CK names {node.id}", name=technique.name)
    if isinstance(node, Indicator):
        title = catalog.title(node.value) if node.type == "cve" else None
        return repair(node, f"CISA names {node.value}", title=title) if title else None
    if identifier := weakness_id(node.name):
        title = catalog.title(identifier) or node.title
        return repair(node, f"it is {identifier}", catalog_id=identifier, title=title)
    if node.type == "other" and (technique := catalog.technique_named(node.name)):
        return repair(node, f"it is the name of {technique.id}", catalog_id=technique.id)
    if known := _entry(node, catalog):
        reason = f"{node.name} is {known.name} ({known.id}) in {known.source}"
        return repair(node, reason, catalog_id=known.id)
    return None


def _entry(entity: Entity, catalog: Catalog) -> Known | None:
    """None where two of ATT&CK's entries claim the name as an alias."""
    if entity.type == "location":
        return catalog.place(entity.name)
    if entity.type == "sector":
        return catalog.sector(entity.name)
    if entity.type == "software":
        return None
    listed = catalog.lookup(entity.name)
    entries = [k for k in listed if k.source == ATTACK and k.type in _akin(entity.type)]
    entries = [k for k in entries if name_key(k.name) == name_key(entity.name)] or entries
    return entries[0] if len(entries) == 1 else None


def _akin(entity_type: EntityType) -> tuple[EntityType, ...]:
    return _SOFTWARE if entity_type in _SOFTWARE else (entity_type,)
