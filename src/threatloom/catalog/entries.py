"""The catalogue's entries, and the part of a catalogue that one source file yields."""

import re
import unicodedata
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from threatloom.model.ontology import EntityType

Domain = Literal["enterprise", "mobile", "ics"]

TECHNIQUE_ID = re.compile(r"T[0-9]{4}(?:\.[0-9]{3})?")
ATTACK = "MITRE ATT&CK"
PLACES = "countries and regions"
SECTORS = "sectors"

_NOT_IN_KEY = re.compile(r"[^\w+#]|_")


class TechniqueInfo(NamedTuple):
    """`rarity` runs from 0, for the technique that most groups and software use, to 1."""

    id: str
    name: str
    definition: str = ""
    tactics: tuple[str, ...] = ()
    domain: Domain = "enterprise"
    stix_id: str | None = None
    rarity: float = 1.0
    deprecated: bool = False


class Known(NamedTuple):
    """One source's entry. `id` is an ATT&CK id, a country's ISO code, or the source's own key."""

    type: EntityType
    name: str
    aliases: tuple[str, ...]
    id: str
    source: str

    @property
    def names(self) -> tuple[str, ...]:
        return (self.name, *self.aliases)


class SourceInfo(NamedTuple):
    name: str
    version: str
    entries: int
    origin: str


@dataclass
class Part:
    """`uses` maps a group or a piece of software to its techniques, both by STIX UUID."""

    name: str
    version: str
    origin: str = "built in"
    added: float = 0
    techniques: list[TechniqueInfo] = field(default_factory=list)
    revoked: dict[str, str] = field(default_factory=dict)
    names: list[Known] = field(default_factory=list)
    uses: dict[str, list[str]] = field(default_factory=dict)
    titles: dict[str, str] = field(default_factory=dict)

    @property
    def info(self) -> SourceInfo:
        entries = len(self.techniques) + len(self.names) + len(self.titles)
        return SourceInfo(self.name, self.version, entries, self.origin)


def name_key(name: str) -> str:
    """Equal for spellings that differ only in case, accents, spacing or punctuation."""
    return _NOT_IN_KEY.sub("", unicodedata.normalize("NFKD", name).casefold())


def domain_of(technique_id: str) -> Domain:
    """A guess, for an id that came without its domain: only ICS ids can be told apart."""
    return "ics" if technique_id.startswith("T0") else "enterprise"
