"""What the catalogues say that a name is, given that they disagree."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from threatloom.catalog import Catalog, Known, name_key
from threatloom.catalog.entries import ATTACK
from threatloom.consolidate.forms import PROGRAMS, Form, analyse
from threatloom.model.ontology import EntityType
from threatloom.store.clusters import LISTED_BY_US

_SHORTEST_ALIAS = 3
_LOOSEST = "MISP tool"
_GROUP_ENDINGS = ("group", "team")


class Identity(NamedTuple):
    """`key` is equal for all names of one thing; `source` lists the name under `listed_as`.

    `family` is the base of its main name, which catalogues that word it differently still share.
    `listed_type` is set where a list that we trust to tell things apart has it: ATT&CK, or ours.
    """

    key: str
    family: str
    listed_type: EntityType | None
    source: str
    listed_as: str


class Standing(NamedTuple):
    """`settled` is what the best source makes of the name, unless it gives it to several things."""

    settled: Identity | None = None
    disputed: tuple[Identity, ...] = ()


def standing(form: Form, catalog: Catalog) -> Standing:
    if form.type in LISTED_BY_US:
        find = catalog.place if form.type == "location" else catalog.sector
        known = find(form.name) or find(" ".join(form.words))
        return Standing(
            known
            and Identity(known.id, known.id, form.type, f"the list of {known.source}", known.name)
        )
    entries = next(filter(None, _entries(form, catalog)), [])
    if not entries or form.traits.get("kind") == "exploit_kit":
        return Standing()
    readings = {entry: _identities(entry, catalog) for entry in entries}
    best = [entry for entry in entries if entry.source == entries[0].source]
    own = [entry for entry in best if _form(entry, catalog).base == form.base]
    meant = _distinct(identity for entry in own or best for identity in readings[entry])
    if own and len(meant) > 1:
        meant = [_identity(own[0], own[0], catalog)]
    # A program's alias that is also a group's name, or that only the loosest list has, is unsafe.
    is_unsafe = (
        not own
        and best[0].type in PROGRAMS
        and best[0].source != ATTACK
        and (
            best[0].source == _LOOSEST
            or (form.type in PROGRAMS and _lookup(catalog, "threat_actor", form.name))
        )
    )
    settled = meant[0] if len(meant) == 1 and not is_unsafe else None
    every = _distinct(identity for found in readings.values() for identity in found)
    return Standing(settled, tuple(i for i in every if not settled or i.key != settled.key))


def _entries(form: Form, catalog: Catalog) -> Iterator[list[Known]]:
    """Readings of the name, the most literal first."""
    bare = " ".join(form.words)
    # A ransomware gang goes by its ransomware's names.
    types: tuple[EntityType, ...] = (
        (form.type, "malware") if form.type == "threat_actor" else (form.type,)
    )
    for wanted in types:
        if form.key != form.base and wanted != "threat_actor":
            yield _lookup(catalog, wanted, form.unversioned)
        found = _lookup(catalog, wanted, bare)
        if wanted == "threat_actor":
            found += [
                entry for e in _GROUP_ENDINGS for entry in _lookup(catalog, wanted, f"{bare} {e}")
            ]
            found.sort(key=lambda entry: entry.source != ATTACK)
        is_ransomware = any("ransom" in f"{entry.source}{entry.name}".lower() for entry in found)
        if is_ransomware or (wanted == form.type and form.traits.get("kind") != "ransomware"):
            # "ShadowRAT" is not whatever has "Shadow" among its aliases.
            glued = "kind" in form.traits and " " not in form.name
            yield [entry for entry in found if not glued or name_key(entry.name) == form.base]
        if wanted == form.type:
            yield _lookup(catalog, wanted, form.name)


def _lookup(catalog: Catalog, wanted: EntityType, name: str) -> list[Known]:
    if len(name_key(name)) < _SHORTEST_ALIAS:
        return []
    types = PROGRAMS if wanted in PROGRAMS else {wanted}
    return [entry for entry in catalog.lookup(name) if entry.type in types]


def _identities(entry: Known, catalog: Catalog) -> list[Identity]:
    """ATT&CK's entries among those that this one names; failing that, the best source's."""
    if entry.source == ATTACK:
        return [_identity(entry, entry, catalog)]
    named = []
    for name in entry.names:
        found = _lookup(catalog, entry.type, name)
        # An alias that this source gives to several things does not say which of them is meant.
        bearers = {name_key(other.name) for other in found if other.source == entry.source}
        if found and (name == entry.name or len(bearers) == 1):
            named.append(found[0])
    in_attack = [other for other in named if other.source == ATTACK]
    if entry.type in PROGRAMS and in_attack[:1] != named[:1]:
        # Programs share short aliases by chance, so only ATT&CK's own name for one counts.
        keys = set(map(name_key, entry.names))
        in_attack = [other for other in in_attack if name_key(other.name) in keys]
    better = [other for other in named[:1] if other.source != entry.source]
    return _distinct(_identity(other, entry, catalog) for other in in_attack or better or [entry])


def _identity(entry: Known, listed: Known, catalog: Catalog) -> Identity:
    form = _form(entry, catalog)
    key = form.unversioned if entry.type in PROGRAMS else form.base
    listed_type: EntityType = "malware" if entry.type in PROGRAMS else entry.type
    return Identity(
        key, form.base, listed_type if entry.source == ATTACK else None, listed.source, listed.name
    )


def _form(entry: Known, catalog: Catalog) -> Form:
    return analyse(entry.type, entry.name, catalog)


def _distinct(identities: Iterable[Identity]) -> list[Identity]:
    first: dict[str, Identity] = {}
    for identity in identities:
        first.setdefault(identity.key, identity)
    return list(first.values())
