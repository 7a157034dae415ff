"""Adds newer or further catalogues, from their publishers or from files."""

import csv
import gzip
import io
import re
import time
import zipfile
import zlib
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import IO

from pydantic import TypeAdapter

from threatloom.catalog.entries import Part, SourceInfo
from threatloom.catalog.formats import parse
from threatloom.catalog.index import UPDATE_SUFFIX, updates_folder
from threatloom.files import save
from threatloom.model.errors import InputError, ThreatloomError
from threatloom.read import decode
from threatloom.read.download import download
from threatloom.read.limits import Unreadable

LARGEST_BYTES = 300_000_000
DOWNLOAD_SECONDS = 1800

_ATTACK = "https://raw.githubusercontent.com/mitre-attack/attack-stix-data/master"
_GALAXY = "https://raw.githubusercontent.com/MISP/misp-galaxy/main/clusters"
OFFICIAL_SOURCES: Mapping[str, str] = {
    "enterprise": f"{_ATTACK}/enterprise-attack/enterprise-attack.json",
    "mobile": f"{_ATTACK}/mobile-attack/mobile-attack.json",
    "ics": f"{_ATTACK}/ics-attack/ics-attack.json",
    "capec": "https://raw.githubusercontent.com/mitre/cti/master/capec/2.1/stix-capec.json",
    "cwe": "https://cwe.mitre.org/data/csv/2000.csv.zip",
    "kev": "https://www.cisa.gov/sites/default/files/feeds/known_exploited_vulnerabilities.json",
    "actors": f"{_GALAXY}/threat-actor.json",
    "microsoft": f"{_GALAXY}/microsoft-activity-group.json",
    "malpedia": f"{_GALAXY}/malpedia.json",
    "ransomware": f"{_GALAXY}/ransomware.json",
}


def update(sources: Iterable[str], folder: Path | None = None) -> Iterator[SourceInfo | InputError]:
    """Each source is an official one's name, a file, a folder or a URL; none means all official."""
    for source in list(sources) or OFFICIAL_SOURCES:
        is_folder = source not in OFFICIAL_SOURCES and Path(source).is_dir()
        for item in map(str, sorted(Path(source).glob("[!.]*"))) if is_folder else [source]:
            try:
                yield _keep(_read(item), updates_folder(folder))
            except InputError as error:
                yield error


def reset(folder: Path | None = None) -> int:
    """Deletes every update, and returns how many there were."""
    updates = list(updates_folder(folder).glob(f"*{UPDATE_SUFFIX}"))
    try:
        for path in updates:
            path.unlink()
    except OSError as error:
        raise ThreatloomError(f"Cannot delete {error.filename}: {error.strerror}.") from error
    return len(updates)


def _read(source: str) -> Part:
    location = OFFICIAL_SOURCES.get(source, source)
    try:
        part = parse(decode(_unpack(_fetch(location))))
        # Checked field by field now, so that no later command meets a broken update.
        adapter = TypeAdapter(Part)
        part = adapter.validate_json(adapter.dump_json(part, warnings=False))
    except (OSError, EOFError, zlib.error, zipfile.BadZipFile) as error:
        cause = getattr(error, "strerror", None) or error
        raise InputError(source, f"cannot be read: {cause}") from error
    except (Unreadable, ValueError, csv.Error) as error:
        raise InputError(source, f"is no catalogue: {str(error).splitlines()[0]}") from error
    except (LookupError, TypeError, AttributeError, RecursionError) as error:
        raise InputError(source, "is no catalogue: an entry lacks its usual fields") from error
    if not part.info.entries:
        raise InputError(source, "holds no entries")
    return replace(part, origin=location, added=time.time())


def _fetch(location: str) -> bytes:
    if location.startswith(("https://", "http://")):
        try:
            return download(location, LARGEST_BYTES, DOWNLOAD_SECONDS)
        except Unreadable as error:
            raise OSError(error) from error
    with Path(location).open("rb") as file:
        return _bounded(file)


def _unpack(data: bytes) -> bytes:
    if data.startswith(b"\x1f\x8b"):
        return _bounded(gzip.GzipFile(fileobj=io.BytesIO(data)))
    if data.startswith(b"PK"):
        archive = zipfile.ZipFile(io.BytesIO(data))
        return _bounded(archive.open(archive.namelist()[0]))
    return data


def _bounded(stream: IO[bytes] | gzip.GzipFile) -> bytes:
    data = stream.read(LARGEST_BYTES + 1)
    if len(data) > LARGEST_BYTES:
        raise ValueError(f"it is over the limit of {LARGEST_BYTES:,} bytes")
    return data


def _keep(part: Part, folder: Path) -> SourceInfo:
    path = folder / (re.sub(r"\W+", "-", part.name.lower()) + UPDATE_SUFFIX)
    try:
        save(path, TypeAdapter(Part).dump_json(part))
    except OSError as error:
        raise ThreatloomError(
            f"Cannot write to {folder}: {error.strerror}. THREATLOOM_CATALOG_DIR names another."
        ) from error
    return part.info
