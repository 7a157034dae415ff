"""Compiles the built-in parts and the user's updates into one index, and caches it."""

import hashlib
import json
import math
import os
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any, TypedDict

from platformdirs import user_cache_path, user_data_path
from pydantic import TypeAdapter, ValidationError

from threatloom.catalog.builtin import builtin_parts, package_folder
from threatloom.catalog.entries import ATTACK, Known, Part, TechniqueInfo, name_key
from threatloom.catalog.spotting import safe_names
from threatloom.files import save
from threatloom.model.errors import ThreatloomError
from threatloom.model.ontology import EntityType

UPDATE_SUFFIX = ".catalog.json"


class Index(TypedDict):
    """Entries are plain rows, so that loading builds no object that is not asked for."""

    stamp: str
    sources: list[Any]
    techniques: list[Any]
    revoked: dict[str, str]
    names: list[Any]
    keys: dict[str, list[int]]
    safe: dict[str, EntityType]
    titles: dict[str, str]


def updates_folder(folder: Path | None = None) -> Path:
    named = folder or os.environ.get("THREATLOOM_CATALOG_DIR")
    return Path(named).expanduser() if named else user_data_path("threatloom") / "catalog"


def load_index(folder: Path) -> Index:
    updates = sorted(folder.glob(f"*{UPDATE_SUFFIX}"))
    stamp = _stamp(updates)
    # One file for each installation and set of updates, replaced when either changes.
    owner = _digest([__file__, str(folder.absolute()) if updates else ""])
    cache = user_cache_path("threatloom") / f"catalog-{owner}.json"
    with suppress(OSError, ValueError, KeyError, TypeError):
        cached: Index = json.loads(cache.read_bytes())
        if cached["stamp"] == stamp:
            return cached
    added = sorted(map(_read_update, updates), key=lambda part: part.added)
    index = _compile([*builtin_parts(), *added], stamp)
    with suppress(OSError):  # Under a read-only home, each run compiles its own.
        save(cache, json.dumps(index, separators=(",", ":")).encode())
    return index


def _stamp(updates: list[Path]) -> str:
    ours = [path for path in Path(__file__).parent.iterdir() if path.is_file()]
    packages = [package_folder(name) / "__init__.py" for name in ("pymispgalaxies", "spellchecker")]
    stats = ((path.name, path.stat()) for path in [*sorted(ours), *packages, *updates])
    return _digest(f"{name} {stat.st_size} {stat.st_mtime_ns}" for name, stat in stats)


def _digest(lines: Iterable[str]) -> str:
    return hashlib.sha256(os.fsencode("\n".join(lines))).hexdigest()[:16]


def _read_update(path: Path) -> Part:
    try:
        return TypeAdapter(Part).validate_json(path.read_bytes())
    except (OSError, ValidationError) as error:
        raise ThreatloomError(
            f"The catalogue update {path} cannot be read. Delete it, or update again."
        ) from error


def _compile(parts: list[Part], stamp: str) -> Index:
    """Where two parts disagree, the later one wins."""
    current = {part.name: part for part in parts}
    parts = [part for part in parts if current[part.name] is part]
    techniques: dict[str, TechniqueInfo] = {}
    revoked: dict[str, str] = {}
    names: dict[tuple[str, str], Known] = {}
    titles: dict[str, str] = {}
    for part in parts:
        for technique in part.techniques:
            techniques[technique.id] = technique
            revoked.pop(technique.id, None)
        for old, new in part.revoked.items():
            techniques.pop(old, None)
            revoked[old] = new
        names |= {(known.source, known.id): known for known in part.names}
        titles |= part.titles
    revoked = {old: _successor(old, revoked) for old in revoked}
    entries = sorted(names.values(), key=lambda known: known.source != ATTACK)
    keys: dict[str, list[int]] = defaultdict(list)
    for row, known in enumerate(entries):
        for key in {name_key(name) for name in known.names} - {""}:
            keys[key].append(row)
    return Index(
        stamp=stamp,
        sources=[part.info for part in parts if part.info.entries],
        techniques=sorted(_with_rarity(techniques, revoked, parts)),
        revoked=revoked,
        names=entries,
        keys=dict(keys),
        safe=safe_names(entries, techniques.values()),
        titles=titles,
    )


def _successor(technique_id: str, revoked: dict[str, str]) -> str:
    for _ in revoked:  # Bounded, in case a file revokes in a circle.
        if technique_id not in revoked:
            break
        technique_id = revoked[technique_id]
    return technique_id


def _with_rarity(
    techniques: dict[str, TechniqueInfo], revoked: dict[str, str], parts: list[Part]
) -> list[TechniqueInfo]:
    """A use of a sub-technique counts for its parent too."""
    ids = {t.stix_id[-36:]: t.id for part in parts for t in part.techniques if t.stix_id}
    users: dict[str, set[str]] = defaultdict(set)
    for part in parts:
        for user, used in part.uses.items():
            for listed in filter(None, map(ids.get, used)):
                technique_id = revoked.get(listed, listed)
                users[technique_id].add(user)
                users[technique_id[:5]].add(user)
    most = math.log1p(max(map(len, users.values()), default=1))
    return [
        t._replace(rarity=round(1 - math.log1p(len(users[t.id])) / most, 3))
        for t in techniques.values()
    ]
