"""Look-ups in the compiled index."""

import re
from collections.abc import Mapping
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from ahocorasick_rs import AhoCorasick, MatchKind

from threatloom.catalog.entries import (
    PLACES,
    SECTORS,
    Known,
    SourceInfo,
    TechniqueInfo,
    domain_of,
    name_key,
)
from threatloom.catalog.index import Index, load_index, updates_folder
from threatloom.model.ontology import EntityType

# A name inside a longer word, a path, an address or a detection signature is not a mention.
_JOINED_BEFORE = re.compile(r"(?:[\w\\@$%=]|\w[.:-]|\[\.\]|[.\]/]/|[.\]][a-z]+/\S*)\Z")
_JOINED_AFTER = re.compile(r"[\w\\@=]|\.\w|\[\.\]|-\d")
_WEAKNESS = re.compile(r"CWE-[0-9]{1,4}")
_ATTACK_PATTERN = re.compile(r"CAPEC-[0-9]{1,4}")
_SECTOR_WORDS = re.compile(
    r"^the | (?:sectors?|industry|industries|verticals?|organi[sz]ations?|entities|companies"
    r"|firms|institutions|agencies|providers)$"
)


class NameMatch(NamedTuple):
    start: int
    end: int
    type: EntityType


class Catalog:
    def __init__(self, index: Index) -> None:
        self._index = index

    @classmethod
    def load(cls, folder: Path | None = None) -> "Catalog":
        """The built-in catalogue, with the updates that are kept in `folder`."""
        return cls(load_index(updates_folder(folder)))

    def with_techniques(self, names: Mapping[str, str]) -> "Catalog":
        """A copy in which these ids are valid too. Those known or revoked stay as they are."""
        added = []
        for technique_id, name in names.items():
            if self.technique(technique_id) is None:
                parent = self.technique(technique_id[:5])
                tactics = parent.tactics if parent else ()
                domain = parent.domain if parent else domain_of(technique_id)
                added.append(TechniqueInfo(technique_id, name, "", tactics, domain))
        index = self._index.copy()
        index["techniques"] = [*index["techniques"], *added]
        return Catalog(index)

    @property
    def stamp(self) -> str:
        """Changes with the catalogue's contents."""
        return self._index["stamp"]

    def __getstate__(self) -> dict[str, Index]:
        """Only the index travels to a worker, which builds the rest again."""
        return {"_index": self._index}

    @property
    def sources(self) -> tuple[SourceInfo, ...]:
        return tuple(SourceInfo(*row) for row in self._index["sources"])

    @cached_property
    def techniques(self) -> Mapping[str, TechniqueInfo]:
        """The current techniques of all three domains, by id."""
        return {t.id: t for t in self._techniques.values() if not t.deprecated}

    def technique(self, technique_id: str) -> TechniqueInfo | None:
        """A revoked id gives its successor; a deprecated one, which has none, gives itself."""
        return self._techniques.get(self._index["revoked"].get(technique_id, technique_id))

    def technique_named(self, name: str) -> TechniqueInfo | None:
        """Enterprise wins where domains share a name."""
        return self._techniques_by_name.get(name_key(name))

    def title(self, identifier: str) -> str | None:
        """The name of a CVE, CWE or CAPEC id, if an update has supplied it."""
        return self._index["titles"].get(identifier)

    def lists(self, scheme: str) -> bool:
        """Whether an update has supplied ids of this scheme: "CVE", "CWE" or "CAPEC"."""
        return scheme in self._schemes

    def lookup(self, name: str) -> tuple[Known, ...]:
        """Entries with this name or alias: ATT&CK's first, and main names before aliases."""
        key = name_key(name)
        rows = (self._index["names"][row] for row in self._index["keys"].get(key, ()))
        found = [Known(kind, main, tuple(aliases), *rest) for kind, main, aliases, *rest in rows]
        sources = [known.source for known in found]
        return tuple(
            sorted(found, key=lambda k: (sources.index(k.source), name_key(k.name) != key))
        )

    def place(self, name: str) -> Known | None:
        """A country or a region, by name, short form or demonym."""
        return self._from(PLACES, re.sub(r"(?i)^the ", "", name))

    def country(self, name: str) -> Known | None:
        place = self.place(name)
        return place if place and place.id.isupper() else None

    def sector(self, name: str) -> Known | None:
        return self._from(SECTORS, name) or self._from(SECTORS, _SECTOR_WORDS.sub("", name.lower()))

    def find_names(self, text: str) -> list[NameMatch]:
        """CWE and CAPEC ids, and names that can hardly mean anything else, in order."""
        matches = [
            NameMatch(start, end, self._index["safe"][text[start:end]])
            for _, start, end in self._automaton.find_matches_as_indexes(text)
        ]
        matches += (NameMatch(*m.span(), "vulnerability") for m in _WEAKNESS.finditer(text))
        matches += (NameMatch(*m.span(), "other") for m in _ATTACK_PATTERN.finditer(text))
        return [
            match
            for match in sorted(matches)
            if not _JOINED_BEFORE.search(text, max(0, match.start - 40), match.start)
            and not _JOINED_AFTER.match(text, match.end)
        ]

    def _from(self, source: str, name: str) -> Known | None:
        return next((known for known in self.lookup(name) if known.source == source), None)

    @cached_property
    def _techniques(self) -> dict[str, TechniqueInfo]:
        return {
            key: TechniqueInfo(key, name, definition, tuple(tactics), *rest)
            for key, name, definition, tactics, *rest in self._index["techniques"]
        }

    @cached_property
    def _techniques_by_name(self) -> dict[str, TechniqueInfo]:
        ranked = sorted(
            self.techniques.values(), key=lambda t: (t.domain != "enterprise", t.rarity)
        )
        return {name_key(technique.name): technique for technique in reversed(ranked)}

    @cached_property
    def _schemes(self) -> frozenset[str]:
        return frozenset(identifier.partition("-")[0] for identifier in self._index["titles"])

    @cached_property
    def _automaton(self) -> AhoCorasick:
        return AhoCorasick(list(self._index["safe"]), matchkind=MatchKind.LeftmostLongest)
