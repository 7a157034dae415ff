"""Native MISP events, one for each report.

An event has its report's marking, so it uses that report's own names and nothing from any other.
"""

from collections.abc import Iterator
from contextlib import closing
from datetime import UTC, date, datetime
from typing import IO, NamedTuple

from threatloom.catalog import Catalog
from threatloom.catalog.entries import ATTACK
from threatloom.export import wording
from threatloom.export.job import Job
from threatloom.export.streaming import Json, Spool, stable_uuid, write_array
from threatloom.model.merged import ReportInfo
from threatloom.model.ontology import DETECTABLE, HASH_TYPES, INDICATOR_TYPES

_NETWORK, _PAYLOAD, _ANALYSIS = "Network activity", "Payload delivery", "External analysis"
_ATTRIBUTES: dict[str, tuple[str, str]] = {
    "ipv4": (_NETWORK, "ip-dst"),
    "ipv6": (_NETWORK, "ip-dst"),
    "domain": (_NETWORK, "domain"),
    "url": (_NETWORK, "url"),
    "email": (_PAYLOAD, "email-src"),
    **{digest: (_PAYLOAD, digest) for digest in HASH_TYPES.values()},
    "file_name": (_PAYLOAD, "filename"),
    "file_path": ("Artifacts dropped", "filename"),
    "mutex": ("Artifacts dropped", "mutex"),
    "aes_key": ("Artifacts dropped", "text"),
    "registry_key": ("Persistence mechanism", "regkey"),
    "cve": (_ANALYSIS, "vulnerability"),
    "threat_actor": ("Attribution", "threat-actor"),
    "campaign": ("Attribution", "campaign-name"),
    "malware": (_PAYLOAD, "malware-type"),
}
_VICTIMS = {"organization": "target-org", "location": "target-location"}
_GALAXIES = {
    "threat_actor": "mitre-intrusion-set",
    "malware": "mitre-malware",
    "tool": "mitre-tool",
}
# The software that ATT&CK files under the other type.
_GALAXY_OF = dict.fromkeys(("S0332", "S0262", "S1087"), "mitre-tool") | {"S0154": "mitre-malware"}
_UNDATED = date(1970, 1, 1)


class _Mention(NamedTuple):
    node: str
    type: str
    name: str
    role: str | None
    catalog_id: str | None
    quote: str


class _Claim(NamedTuple):
    subject: str
    relation: str
    object: str
    hedge: str | None
    quote: str


def write(job: Job, out: IO[bytes]) -> None:
    with closing(Spool()) as mentions, closing(Spool()) as claims:
        for node in job.nodes():
            for m in node.members:
                known = node.id if node.type == "technique" else m.catalog_id
                mention = _Mention(node.id, node.type, m.name, m.role, known, wording.quotes(m))
                mentions.add(m.report, mention)
        for edge in job.edges():
            for a in edge.support:
                claim = _Claim(edge.subject, edge.relation, edge.object, a.hedge, wording.quotes(a))
                claims.add(a.report, claim)
        events = (
            _event(
                report,
                [_Mention(*row) for row in mentions.of(report.id)],
                [_Claim(*row) for row in claims.of(report.id)],
                job.catalog,
            )
            for report in job.reports.values()
        )
        out.write(b'{"response":')
        write_array(({"Event": event} for event in events), out)
        out.write(b"}\n")


def _event(
    report: ReportInfo, mentions: list[_Mention], claims: list[_Claim], catalog: Catalog
) -> Json:
    day = max(report.published or _UNDATED, _UNDATED)
    timestamp = str(int(datetime(day.year, day.month, day.day, 12, tzinfo=UTC).timestamp()))
    attributes: dict[str, Json] = {}
    for attribute in _attributes(report, mentions, claims, catalog):
        # MISP refuses a second attribute with the same type and value.
        key = stable_uuid("attribute", report.id, attribute["type"], attribute["value"])
        first = attributes.setdefault(key, attribute | {"uuid": key, "timestamp": timestamp})
        if attribute["comment"] not in first["comment"]:
            first["comment"] += f" … {attribute['comment']}"
    tags = [f"tlp:{report.tlp}"] if report.tlp else []
    tags.append('misp:automation-level="unsupervised"')
    tags += filter(None, (_galaxy(mention, catalog) for mention in _certain(mentions, claims)))
    info = ": ".join(filter(None, (report.publisher, wording.title(report))))
    return {
        "uuid": stable_uuid("event", report.id),
        "info": wording.flat(info)[:256],
        "date": day,
        "timestamp": timestamp,
        "published": False,
        "analysis": "2",
        "threat_level_id": "4",
        "distribution": "0",
        "Orgc": {"name": "Threatloom", "uuid": stable_uuid("organisation")},
        "Tag": [{"name": tag} for tag in dict.fromkeys(tags)],
        "Attribute": list(attributes.values()),
    }


def _attributes(
    report: ReportInfo, mentions: list[_Mention], claims: list[_Claim], catalog: Catalog
) -> Iterator[Json]:
    if url := wording.address(report):
        yield _attribute(_ANALYSIS, "link", url, "The report")
    names: dict[str, str] = {}
    for mention in mentions:
        is_technique = mention.type == "technique"
        name = f"{mention.name} - {mention.node}" if is_technique else mention.name
        names.setdefault(mention.node, name)
        category, kind = _ATTRIBUTES.get(mention.type, (_ANALYSIS, "text"))
        if mention.role == "victim" and mention.type in _VICTIMS:
            category, kind = "Targeting data", _VICTIMS[mention.type]
        attribute = _attribute(category, kind, name, mention.quote)
        attribute["to_ids"] = mention.type in DETECTABLE
        attribute["disable_correlation"] = mention.type not in INDICATOR_TYPES
        if tag := _galaxy(mention, catalog):
            attribute["Tag"] = [{"name": tag}]
        yield attribute
    for claim in claims:
        subject, target = names[claim.subject], names[claim.object]
        value = wording.statement(subject, claim.relation, target, claim.hedge)
        yield _attribute(_ANALYSIS, "comment", value, claim.quote)


def _attribute(category: str, kind: str, value: str, comment: str) -> Json:
    return {
        "category": category,
        "type": kind,
        "value": wording.flat(value),
        "comment": comment,
        "to_ids": False,
        "disable_correlation": True,
        "distribution": "5",
    }


def _certain(mentions: list[_Mention], claims: list[_Claim]) -> Iterator[_Mention]:
    """What the event may be tagged with. A tag cannot say "possibly" or "in passing"."""
    firm = {end for c in claims if not c.hedge for end in (c.subject, c.object)}
    firm -= {c.object for c in claims if c.hedge and c.relation == "attributed_to"}
    doubted = {c.object for c in claims if c.hedge}
    for mention in mentions:
        if mention.node in firm or (mention.type == "technique" and mention.node not in doubted):
            yield mention


def _galaxy(mention: _Mention, catalog: Catalog) -> str | None:
    if mention.type == "technique":
        technique = catalog.technique(mention.node)
        if technique and technique.stix_id:
            return f'misp-galaxy:mitre-attack-pattern="{technique.name} - {technique.id}"'
    elif mention.catalog_id:
        for known in catalog.lookup(mention.name):
            if (known.source, known.id) == (ATTACK, mention.catalog_id) and known.type in _GALAXIES:
                galaxy = _GALAXY_OF.get(known.id, _GALAXIES[known.type])
                return f'misp-galaxy:{galaxy}="{known.name} - {known.id}"'
    return None
