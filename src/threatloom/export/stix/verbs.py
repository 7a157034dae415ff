"""Which STIX relationship says what one of our edges says."""

from collections.abc import Iterator
from typing import NamedTuple

_ARSENAL = "attack-pattern malware tool infrastructure"
_ADDRESSES = "ipv4-addr ipv6-addr domain-name url"
# Pairs that the standard and OpenCTI allow: sources, verb, targets.
_TABLE = (
    ("intrusion-set campaign malware", "uses", _ARSENAL),
    ("tool", "uses", "attack-pattern"),  # Only OpenCTI and ATT&CK have this one.
    ("attack-pattern", "uses", "malware tool"),
    ("intrusion-set campaign malware tool attack-pattern", "targets", "identity location"),
    ("intrusion-set campaign tool attack-pattern", "targets", "vulnerability"),
    ("intrusion-set campaign", "originates-from", "location"),
    ("campaign", "attributed-to", "intrusion-set"),
    ("identity infrastructure", "located-at", "location"),
    ("malware", "exploits", "vulnerability"),
    ("malware", "drops", "malware tool file"),
    ("malware", "variant-of", "malware"),
    ("malware", "beacons-to", "infrastructure"),
    ("malware infrastructure", "communicates-with", _ADDRESSES),
    ("tool", "drops", "malware"),
    ("tool infrastructure attack-pattern", "delivers", "malware"),
    ("infrastructure", "hosts", "tool"),
    ("indicator", "indicates", f"{_ARSENAL} campaign intrusion-set"),
)
_ALLOWED = {(s, verb, t) for ss, verb, ts in _TABLE for s in ss.split() for t in ts.split()}
# In order of preference. "<" turns the edge round: malware attributed to a group is used by it.
_VERBS = {
    "uses": "uses",
    "takes_part_in": "uses",
    "targets": "targets",
    "exploits": "exploits targets",
    "delivers": "delivers drops hosts uses",
    "drops": "drops uses",
    "communicates_with": "communicates-with beacons-to",
    "attributed_to": "attributed-to originates-from <uses",
    "variant_of": "variant-of",
    "located_in": "located-at originates-from",
}
_NO_SIGN = ("targets", "exploits", "mitigated_by")


class End(NamedTuple):
    """A node in the bundle. One that STIX has no type for has no `ref`."""

    ref: str = ""
    indicator: str = ""


def relationships(subject: End, relation: str, target: End) -> list[tuple[str, str, str]]:
    """Source, verb and target: the edge itself, and what an indicator at one end points to."""
    if not subject.ref or not target.ref or subject.ref == target.ref:
        return []
    found = list(filter(_is_allowed, _candidates(subject.ref, relation, target.ref)))[:1]
    if relation not in _NO_SIGN:
        ends = (subject, target), (target, subject)
        found += filter(_is_allowed, ((a.indicator, "indicates", b.ref) for a, b in ends))
    return found or [(subject.ref, "related-to", target.ref)]


def _candidates(source: str, relation: str, target: str) -> Iterator[tuple[str, str, str]]:
    for verb in _VERBS.get(relation, "").split():
        yield (target, verb[1:], source) if verb[0] == "<" else (source, verb, target)


def _is_allowed(triple: tuple[str, str, str]) -> bool:
    source, verb, target = triple
    return (source.partition("--")[0], verb, target.partition("--")[0]) in _ALLOWED
