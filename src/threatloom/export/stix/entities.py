"""Entities, techniques and CVE ids as domain objects."""

import re

from threatloom.catalog.entries import ATTACK, name_key
from threatloom.export import wording
from threatloom.export.job import Job
from threatloom.export.stix.common import fact_object, identifier
from threatloom.export.streaming import Json
from threatloom.model.merged import MergedNode, connected
from threatloom.model.references import is_placeholder

TYPES: dict[str, tuple[str, Json]] = {
    "threat_actor": ("intrusion-set", {}),
    "campaign": ("campaign", {}),
    "malware": ("malware", {"is_family": True}),
    "tool": ("tool", {}),
    "infrastructure": ("infrastructure", {}),
    "vulnerability": ("vulnerability", {}),
    "cve": ("vulnerability", {}),
    "software": ("identity", {"identity_class": "system"}),
    "organization": ("identity", {"identity_class": "organization"}),
    "sector": ("identity", {"identity_class": "class"}),
    "location": ("location", {}),
    "technique": ("attack-pattern", {}),
}
_WITHOUT_ALIASES = ("identity", "location", "vulnerability")
_CERTAIN_SIGNALS = ("analyst", "name", "descriptor", "stated", "catalog")


class Entities:
    """Platforms merge on name or alias, for good, so no two objects of a type may share one."""

    def __init__(self, job: Job) -> None:
        self._job = job
        self._owners: dict[tuple[str, str], str] = {}

    def convert(self, node: MergedNode) -> Json:
        kind, fields = TYPES[node.type]
        stix_id = identifier(kind, node.id)
        if node.type == "technique":
            known = self._job.catalog.technique(node.id)
            stix_id = (known and known.id == node.id and known.stix_id) or stix_id
            return fact_object(stix_id, node, name=node.name, external_references=_references(node))
        name, aliases = self._name(node), self._aliases(node)
        fields = fields | {"x_opencti_aliases" if kind in _WITHOUT_ALIASES else "aliases": aliases}
        return fact_object(
            stix_id,
            node,
            name=name,
            description=node.title,
            external_references=_references(node),
            x_threatloom_other_names=[alias for alias in node.aliases if alias not in aliases],
            **fields | (self._place(node) if kind == "location" else {}),
        )

    def _name(self, node: MergedNode) -> str:
        """One report's "the attackers" are not another's."""
        member = node.members[0]
        is_local = is_placeholder(node.name) or member.decision == "detach"
        if is_local or not self._claim(node, node.name):
            return f"{node.name} (report {member.report[:8]})"
        return node.name

    def _aliases(self, node: MergedNode) -> list[str]:
        pairs = (link.names for link in node.merges if link.signal in _CERTAIN_SIGNALS)
        groups = connected((node.name, *node.aliases), pairs)
        certain = next(group for group in groups if node.name in group)
        return [
            alias
            for alias in certain
            if alias != node.name and not self._is_disputed(node, alias)
            if self._claim(node, alias)
        ]

    def _is_disputed(self, node: MergedNode, alias: str) -> bool:
        known = self._job.catalog.lookup(alias)
        return any(
            (k.source, k.type) == (ATTACK, node.type) and k.id != node.catalog_id for k in known
        )

    def _claim(self, node: MergedNode, name: str) -> bool:
        return self._owners.setdefault((node.type, name.casefold()), node.id) == node.id

    def _place(self, node: MergedNode) -> Json:
        """STIX wants a country, a region or coordinates, even of a town."""
        if country := self._job.catalog.country(node.name):
            return {"country": country.id, "x_opencti_location_type": "Country"}
        if region := self._job.catalog.place(node.name):
            return {"region": region.id, "x_opencti_location_type": "Region"}
        return {"region": name_key(node.name) or node.name, "x_opencti_location_type": "Position"}


def _references(node: MergedNode) -> list[Json]:
    if node.type == "cve":
        return [{"source_name": "cve", "external_id": node.name}]
    known = node.id if node.type == "technique" else node.catalog_id or ""
    if re.fullmatch(r"[TGSC]\d{4}(\.\d{3})?", known):
        url = wording.attack_url(known)
        return [{"source_name": "mitre-attack", "external_id": known, "url": url}]
    return [{"source_name": "cwe", "external_id": known}] if known.startswith("CWE-") else []
