"""Checks of technique ids, indicator values, and CVE, CWE and CAPEC ids."""

import ipaddress
import re
from collections.abc import Mapping

from threatloom.catalog.entries import TECHNIQUE_ID
from threatloom.model.graph import Entity, Indicator, Technique
from threatloom.model.ontology import HASH_TYPES, IndicatorType
from threatloom.validate.context import Context
from threatloom.validate.findings import Finding, reject, repair

_GAP = r"[\s_\-‐-―−]"
_LOOSE_CVE = re.compile(rf"CVE{_GAP}{{0,3}}([0-9]{{4}}){_GAP}{{1,3}}([0-9]{{4,}})", re.IGNORECASE)
_LOOSE_WEAKNESS = re.compile(rf"(CWE|CAPEC){_GAP}{{0,3}}0*([0-9]{{1,5}})", re.IGNORECASE)
_LOOSE_TECHNIQUE = re.compile(r"\W*T[ -]?([0-9]{4})(?:[./]([0-9]{3}))?(?![./]?[0-9])", re.I)
_DEFANGED = re.compile(r"\[([.:@]|://)\]|\((\.)\)|^h(xx)p", re.IGNORECASE)
_HOST = r"(?:[\w-]{1,63}\.){1,126}(?![0-9]+$)[\w-]{2,63}"
_SHAPES: Mapping[IndicatorType, re.Pattern[str]] = {
    "cve": re.compile(r"CVE-(?:1999|2[0-9]{3})-[0-9]{4,}"),
    "domain": re.compile(_HOST),
    "email": re.compile(rf"[^\s@]+@{_HOST}"),
    "url": re.compile(r"(?=.*[./])[^\s/]\S+"),
    **{kind: re.compile(f"[0-9a-f]{{{length}}}") for length, kind in HASH_TYPES.items()},
}


def cve_id(text: str) -> str | None:
    match = _LOOSE_CVE.fullmatch(text.strip())
    return f"CVE-{match[1]}-{match[2]}" if match else None


def weakness_id(text: str) -> str | None:
    match = _LOOSE_WEAKNESS.fullmatch(text)
    return f"{match[1].upper()}-{match[2]}" if match else None


def loose_technique_id(technique: Technique, context: Context) -> Finding | None:
    if match := _LOOSE_TECHNIQUE.match(technique.id):
        tidy = f"T{match[1]}.{match[2]}" if match[2] else f"T{match[1]}"
        return repair(technique, f"{technique.id} is written {tidy}", id=tidy)
    if named := context.catalog.technique_named(technique.id):
        return repair(technique, f"{technique.id} is the name of {named.id}", id=named.id)
    return None


def revoked_technique(technique: Technique, context: Context) -> Finding | None:
    known = context.catalog.technique(technique.id)
    if known is None or known.id == technique.id:
        return None
    reason = f"{technique.id} is {known.id} in this release of ATT&CK"
    return repair(technique, reason, id=known.id, name=known.name)


def unknown_technique(technique: Technique, context: Context) -> Finding | None:
    """An import's author may know a newer ATT&CK than ours. In a text it is as often a typo."""
    if not TECHNIQUE_ID.fullmatch(technique.id):
        return reject(f"{technique.id} is not an ATT&CK technique id")
    known = context.catalog.technique(technique.id)
    if known:
        return Finding("flag", f"ATT&CK has deprecated {known.id}") if known.deprecated else None
    reason = f"{technique.id} is not in the catalogue"
    if context.imported:
        return Finding("flag", reason)
    if technique.cited:
        return reject(f"{reason}; if it is new, run `threatloom catalog update`")
    if parent := context.catalog.technique(technique.id[:5]):
        return repair(technique, f"{reason}, but its parent is", id=parent.id, name=parent.name)
    return reject(reason)


def loose_indicator(indicator: Indicator, context: Context) -> Finding | None:
    value = indicator.value.strip()
    if indicator.type == "cve":
        value = cve_id(value) or value
    elif indicator.type in ("ipv4", "ipv6", "domain", "url", "email"):
        value = _DEFANGED.sub(lambda match: match[1] or match[2] or "http", value)
    if indicator.type == "domain" or indicator.type in HASH_TYPES.values():
        value = value.lower().removesuffix(".")
    return repair(indicator, f"{indicator.value} is written {value}", value=value)


def mislabelled_indicator(indicator: Indicator, context: Context) -> Finding | None:
    """A hash's length gives its algorithm, and an address is no domain."""
    actual = None
    if indicator.type in HASH_TYPES.values():
        actual = HASH_TYPES.get(len(indicator.value))
    elif indicator.type in ("ipv4", "ipv6", "domain"):
        actual = _address_type(indicator.value)
    return repair(indicator, f"its form is that of {actual}", type=actual) if actual else None


def malformed_indicator(indicator: Indicator, context: Context) -> Finding | None:
    if indicator.type in ("ipv4", "ipv6"):
        well_formed = _address_type(indicator.value) == indicator.type
    else:
        shape = _SHAPES.get(indicator.type)
        well_formed = shape is None or bool(shape.fullmatch(indicator.value))
    return None if well_formed else reject(f"{indicator.value} is not a valid {indicator.type}")


def malformed_weakness(entity: Entity, context: Context) -> Finding | None:
    if re.match(rf"(?i)CVE{_GAP}[0-9X]", entity.name) and not _LOOSE_CVE.match(entity.name):
        return Finding("flag", f"{entity.name} is not a valid CVE id")
    identifier = weakness_id(entity.name) or ""
    scheme = identifier.partition("-")[0]
    if context.catalog.lists(scheme) and not context.catalog.title(identifier):
        return Finding("flag", f"{identifier} is not in the {scheme} catalogue")
    return None


def _address_type(value: str) -> IndicatorType | None:
    try:
        return "ipv4" if ipaddress.ip_network(value, strict=False).version == 4 else "ipv6"
    except ValueError:
        return None
