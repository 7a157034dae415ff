"""Parsers for the files that MITRE, CISA and MISP publish."""

import json
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import Any

from threatloom.catalog.entries import (
    ATTACK,
    TECHNIQUE_ID,
    Domain,
    Known,
    Part,
    TechniqueInfo,
)
from threatloom.model.ontology import EntityType
from threatloom.read.tables import read_rows

Json = dict[str, Any]

# A galaxy's type, the type of its entries, and the name under which we credit it.
NAME_GALAXIES: Mapping[str, tuple[EntityType, str]] = {
    "mitre-intrusion-set": ("threat_actor", ATTACK),
    "mitre-malware": ("malware", ATTACK),
    "mitre-tool": ("tool", ATTACK),
    "threat-actor": ("threat_actor", "MISP threat-actor"),
    "microsoft-activity-group": ("threat_actor", "Microsoft"),
    "malpedia": ("malware", "Malpedia"),
    "ransomware": ("malware", "MISP ransomware"),
    "tool": ("malware", "MISP tool"),
    "branded-vulnerability": ("vulnerability", "MISP branded-vulnerability"),
}
_STIX_TYPES: Mapping[str, EntityType] = {
    "intrusion-set": "threat_actor",
    "malware": "malware",
    "tool": "tool",
    "campaign": "campaign",
}
# Where our ontology and ATT&CK disagree: Cobalt Strike is a red team's tool, while Remcos,
# Quasar and AsyncRAT are reported as malware families.
_RETYPED: Mapping[str, EntityType] = {
    "S0154": "tool",
    "S0332": "malware",
    "S0262": "malware",
    "S1087": "malware",
}
_DOMAINS: Mapping[str, Domain] = {
    "enterprise-attack": "enterprise",
    "mobile-attack": "mobile",
    "ics-attack": "ics",
}
_ICS_TACTIC = re.compile(r"(?:Impair|Inhibit|Command) \w+ \w+|(?:Initial|Lateral) \w+|\w+")
_QUALIFIER = re.compile(r" \([^()]*\)$")


def parse(text: str) -> Part:
    """Raises ValueError for a file of no known kind."""
    is_json = text.lstrip().startswith("{")
    if not is_json and re.search("(?i)cwe.id", text[:500]):
        rows = read_rows(text)
        if not all(row.get("cwe_id", "").isdecimal() and "name" in row for row in rows):
            raise ValueError(
                "a CWE list has its headings first, with Name and a number under CWE-ID"
            )
        return Part("CWE", "", titles={f"CWE-{int(row['cwe_id'])}": row["name"] for row in rows})
    document: Json = json.loads(text) if is_json else {}
    match document:
        case {"vulnerabilities": list(flaws), "catalogVersion": str(version)}:
            titles = {flaw["cveID"]: flaw["vulnerabilityName"].strip() for flaw in flaws}
            return Part("CISA KEV", version, titles=titles)
        case {"type": "bundle", "objects": list(objects)}:
            return _capec(objects) or _attack(objects)
        case {"type": str(), "values": list()}:
            return parse_galaxy(document)
    raise ValueError("it is not an ATT&CK or CAPEC bundle, a CWE list, CISA's KEV or a MISP galaxy")


def parse_galaxy(galaxy: Json) -> Part:
    kind, values = galaxy["type"], galaxy["values"]
    part = Part(f"MISP galaxy {kind}", str(galaxy.get("version", "")))
    if kind == "mitre-attack-pattern":
        _add_galaxy_techniques(part, values)
    elif kind == "mitre-ics-techniques":
        part.techniques = [_galaxy_ics_technique(value) for value in values]
    elif kind in NAME_GALAXIES:
        for value in values:
            if not value.get("revoked"):
                part.names.append(_galaxy_name(value, *NAME_GALAXIES[kind]))
                if kind.startswith("mitre-"):
                    part.uses[value["uuid"]] = _related(value, "uses")
    else:
        raise ValueError(f"the MISP galaxy '{kind}' holds nothing that the catalogue uses")
    return part


def _add_galaxy_techniques(part: Part, values: list[Json]) -> None:
    ids = {value["uuid"]: value.get("meta", {}).get("external_id", "") for value in values}
    for value in values:
        technique_id = ids[value["uuid"]]
        phases = [phase.split(":") for phase in value.get("meta", {}).get("kill_chain", [])]
        matrix = phases[0][0] if phases else ""
        if not TECHNIQUE_ID.fullmatch(technique_id) or matrix == "pre-attack":
            continue
        if successors := [ids[uuid] for uuid in _related(value, "revoked-by") if uuid in ids]:
            part.revoked[technique_id] = successors[0]
        elif not value.get("revoked"):
            description = value.get("description", "")
            technique = TechniqueInfo(
                technique_id,
                value["value"].removesuffix(f" - {technique_id}"),
                _plain(description),
                tuple(dict.fromkeys(phase[-1] for phase in phases)),
                next((d for name, d in _DOMAINS.items() if matrix.startswith(name)), "enterprise"),
                f"attack-pattern--{value['uuid']}",
                deprecated=bool(value.get("deprecated")) or "deprecated" in description[:60],
            )
            part.techniques.append(technique)


def _galaxy_ics_technique(value: Json) -> TechniqueInfo:
    """This galaxy predates four-digit ICS ids (T803 is now T0803), and its UUIDs are its own."""
    meta = value["meta"]
    tactics = _ICS_TACTIC.findall(" ".join(meta.get("Tactic", [])))
    return TechniqueInfo(
        f"T{int(meta['Technique ID'][0].strip()[1:]):04}",
        value["value"],
        value.get("description", ""),
        tuple("-".join(tactic.lower().split()) for tactic in tactics),
        "ics",
    )


def _galaxy_name(value: Json, entity_type: EntityType, source: str) -> Known:
    meta = value.get("meta", {})
    known_id = meta["external_id"] if source == ATTACK else value["uuid"]
    name = value["value"].removesuffix(f" - {known_id}")
    return _known(entity_type, [name, *meta.get("synonyms", [])], known_id, source)


def _related(value: Json, relation: str) -> list[str]:
    return [link["dest-uuid"] for link in value.get("related", []) if link["type"] == relation]


def _capec(objects: list[Json]) -> Part | None:
    patterns = [o for o in objects if "x_capec_version" in o and o["type"] == "attack-pattern"]
    if not patterns:
        return None
    titles = {_external_id(pattern): pattern["name"] for pattern in patterns}
    return Part("CAPEC", patterns[0]["x_capec_version"], titles=titles)


def _attack(objects: list[Json]) -> Part:
    patterns = {
        o["id"]: o
        for o in objects
        if o["type"] == "attack-pattern" and TECHNIQUE_ID.fullmatch(_external_id(o))
    }
    domains = {_domain(pattern) for pattern in patterns.values()} - {None}
    if not domains:
        raise ValueError("this STIX bundle holds no ATT&CK techniques or CAPEC patterns")
    collection = next((o for o in objects if o["type"] == "x-mitre-collection"), {})
    latest = max(pattern.get("modified", "") for pattern in patterns.values())[:10]
    name = f"ATT&CK {', '.join(sorted(map(str, domains)))}"
    part = Part(name, collection.get("x_mitre_version", latest), uses=defaultdict(list))
    for item in objects:
        if item.get("relationship_type") == "revoked-by":
            old, new = patterns.get(item["source_ref"]), patterns.get(item["target_ref"])
            if old and new and old.get("revoked"):
                part.revoked[_external_id(old)] = _external_id(new)
        elif item.get("revoked"):
            continue
        elif item["id"] in patterns:
            part.techniques.append(_stix_technique(item))
        elif item.get("x_mitre_deprecated"):
            continue
        elif item["type"] in _STIX_TYPES:
            names = [item["name"], *item.get("aliases", []), *item.get("x_mitre_aliases", [])]
            part.names.append(_known(_STIX_TYPES[item["type"]], names, _external_id(item), ATTACK))
        elif item.get("relationship_type") == "uses" and item["target_ref"] in patterns:
            kind, _, user = item["source_ref"].partition("--")
            if kind != "campaign":
                part.uses[user].append(item["target_ref"].partition("--")[2])
    return part


def _stix_technique(pattern: Json) -> TechniqueInfo:
    return TechniqueInfo(
        _external_id(pattern),
        pattern["name"],
        _plain(pattern.get("description", "")),
        tuple(phase["phase_name"] for phase in pattern.get("kill_chain_phases", [])),
        _domain(pattern) or "enterprise",
        pattern["id"],
        deprecated=bool(pattern.get("x_mitre_deprecated")),
    )


def _domain(pattern: Json) -> Domain | None:
    return next((_DOMAINS[d] for d in pattern.get("x_mitre_domains", []) if d in _DOMAINS), None)


def _external_id(item: Json) -> str:
    references = item.get("external_references", [])
    return next((str(r["external_id"]) for r in references if "external_id" in r), "")


def _known(entity_type: EntityType, names: Iterable[str], known_id: str, source: str) -> Known:
    """Malpedia's "LockBit (Windows)" is a build of LockBit, and reports never spell it so."""
    name, *aliases = dict.fromkeys(_QUALIFIER.sub("", n.strip()) for n in names if n.strip())
    return Known(_RETYPED.get(known_id, entity_type), name, tuple(aliases), known_id, source)


def _plain(markdown: str) -> str:
    unlinked = re.sub(r"\[([^\[\]]{1,100})\]\(https?://[^)\s]{0,300}\)", r"\1", markdown)
    return re.sub(r"\(Citation: [^)]{0,200}\)|</?code>", "", unlinked).strip()
