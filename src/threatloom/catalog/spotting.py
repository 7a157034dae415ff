"""Which catalogue names may be taken at face value wherever a text spells them.

The catalogues are full of names such as "at", "Play" and "Net". Those are left to an engine that
reads context; a name is listed here only if it can hardly be anything else.
"""

import gzip
import json
import re
from collections import defaultdict
from collections.abc import Iterable

from threatloom.catalog.builtin import package_folder
from threatloom.catalog.entries import ATTACK, PLACES, Known, TechniqueInfo, name_key
from threatloom.model.ontology import EntityType

# The ransomware and tool galaxies also list brands that were only imitated, and stray phrases.
_CURATED = frozenset({ATTACK, "MISP threat-actor", "Microsoft", "Malpedia"})
_VENDOR_SCHEME = re.compile(
    r"[A-Z][a-z]+ (?:Bear|Panda|Kitten|Chollima|Spider|Jackal|Buffalo|Leopard|Blizzard|Typhoon"
    r"|Sandstorm|Sleet|Tempest|Tsunami|Ursa|Taurus|Serpens|Pisces|Libra|Scorpius)"
)
_NUMBERED = re.compile(r"(?:APT|FIN|TA|UNC|UAC|DEV|Storm|TAG|APT-C)[ -]?\d+")
_ATTACK_ID = re.compile(r"[GSC]\d{4}")
_WORD = re.compile(r"[^\W_]+")
_JARGON = "autorun coinminer cryptominer cryptonight infostealer keylogger monero webshell".split()
# Also a person, a US state, a cloth or an event.
_AMBIGUOUS_PLACES = frozenset({"Chad", "Georgia", "Guinea", "Jersey", "Jordan", "Reunion"})


def safe_names(
    entries: Iterable[Known], techniques: Iterable[TechniqueInfo]
) -> dict[str, EntityType]:
    ordinary = _ordinary_words(techniques)
    safe: dict[str, EntityType] = {}
    bearers: dict[str, list[tuple[str, Known]]] = defaultdict(list)
    for known in entries:
        if known.source == PLACES and known.name not in _AMBIGUOUS_PLACES:
            safe[known.name] = "location"
        elif known.source in _CURATED:
            for name in known.names:
                bearers[name_key(name)].append((name, known))
    for namesakes in bearers.values():
        types = {known.type for _, known in namesakes}
        if "tool" in types:  # Malpedia files dual-use tools under malware.
            types.discard("malware")
        if len(types) == 1:
            (entity_type,) = types
            for name, known in namesakes:
                if _is_distinctive(name, known, ordinary):
                    safe.setdefault(name, entity_type)
    return safe


def _is_distinctive(name: str, known: Known, ordinary: frozenset[str]) -> bool:
    if known.type == "threat_actor" and (
        _NUMBERED.fullmatch(name) or _VENDOR_SCHEME.fullmatch(name.title())
    ):
        return True
    words = _WORD.findall(name)
    if len(name) < 5 or _ATTACK_ID.fullmatch(name) or " ".join(words) != name.replace("-", " "):
        return False
    if known.type == "threat_actor" and known.source != ATTACK and name != known.name:
        return False  # These aliases include the actor's malware, campaigns and stray strings.
    attack_name = known.source == ATTACK and name == known.name
    if len(words) > 1 and attack_name and known.type != "campaign":
        return all(word[0].isupper() for word in words)
    if name.islower() and not attack_name:
        return False
    coined = [word for word in words if word.lower() not in ordinary and not word.isdigit()]
    return any(len(word) >= 5 for word in coined)


def _ordinary_words(techniques: Iterable[TechniqueInfo]) -> frozenset[str]:
    """English, and the trade's own words: those in ATT&CK's technique names."""
    dictionary = package_folder("spellchecker") / "resources" / "en.json.gz"
    jargon = (word.lower() for t in techniques for word in _WORD.findall(t.name))
    return frozenset(json.loads(gzip.decompress(dictionary.read_bytes()))).union(jargon, _JARGON)
