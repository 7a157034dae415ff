"""Techniques and procedure sentences from the ATT&CK bundles."""

import gzip
import json
import re
from collections import defaultdict
from dataclasses import dataclass
from functools import cache
from pathlib import Path

DOMAINS = ("enterprise", "mobile", "ics")
_LINK = re.compile(r"\[([^\]]+)\]\(https?://[^)]*?(?:/([GSC])\d{4}/?)?\)")
_NOISE = re.compile(r"\(Citation:[^)]*\)|</?code>|`")
_LINKED_TYPES = {"G": "threat_actor", "C": "campaign"}


@dataclass
class Attack:
    techniques: dict[str, dict[str, str]]
    procedures: list[tuple[str, list[list], list[str]]]
    names: dict[str, list[str]]
    revoked: dict[str, str]
    descriptions: dict[str, str]

    def current(self, ids: list[str]) -> set[str]:
        return {self.revoked.get(t, t) for t in ids} & self.techniques.keys()


def unlink(markdown: str, software_types: dict[str, str]) -> tuple[str, list[list]]:
    """Plain text, and a mention for each link to a group, campaign or piece of software."""
    source, text, mentions, done = _NOISE.sub("", markdown).strip(), "", [], 0
    for link in _LINK.finditer(source):
        text += source[done : link.start()]
        if kind := link[2] and (_LINKED_TYPES.get(link[2]) or software_types.get(link[1])):
            mentions.append([len(text), len(text) + len(link[1]), kind, None, "name"])
        text, done = text + link[1], link.end()
    return text + source[done:], mentions


@cache
def load_attack(data: Path) -> Attack:
    techniques, uses, names = {}, defaultdict(set), defaultdict(list)
    software_types, descriptions = {}, {}
    for domain in DOMAINS:
        with gzip.open(data / f"catalogs/{domain}-attack-18.1.json.gz") as file:
            objects = json.load(file)["objects"]
        objects = [o for o in objects if not o.get("revoked") and not o.get("x_mitre_deprecated")]
        ids = {}
        for item in objects:
            if item["type"] in ("intrusion-set", "campaign", "malware", "tool"):
                key = item["external_references"][0]["external_id"]
                descriptions[key] = unlink(item.get("description", ""), {})[0]
            if item["type"] == "attack-pattern":
                ids[item["id"]] = item["external_references"][0]["external_id"]
                techniques[ids[item["id"]]] = {
                    "name": item["name"],
                    "domain": domain,
                    "definition": unlink(item["description"], {})[0],
                }
            elif item["type"] in ("malware", "tool"):
                software_types[item["name"]] = item["type"]
                names[item["type"]] += item.get("x_mitre_aliases", [])
            elif item["type"] == "intrusion-set":
                names["threat_actor"] += item.get("aliases", [])
        for item in objects:
            if item.get("relationship_type") == "uses" and item["target_ref"] in ids:
                uses[item.get("description", "")].add(ids[item["target_ref"]])
    procedures = [
        (*unlink(text, software_types), sorted(ids)) for text, ids in uses.items() if text
    ]
    revoked = json.loads((data / "catalogs/revoked.json").read_text())
    return Attack(dict(sorted(techniques.items())), procedures, dict(names), revoked, descriptions)
