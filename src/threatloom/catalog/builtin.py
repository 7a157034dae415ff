"""The parts that need no download: MISP's galaxies as packaged, and our own two tables."""

import json
from importlib.resources import files
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from threatloom.catalog.entries import PLACES, SECTORS, Known, Part
from threatloom.catalog.formats import NAME_GALAXIES, parse_galaxy

# ATT&CK 19 renumbered these. Reports that cite the new ids are read in the terms of 18.1 until an
# update brings 19, whose own revocations then point the other way.
_RENUMBERED_IN_19 = {
    "T1684.001": "T1656", "T1684.002": "T1672", "T1685": "T1562.001", "T1685.001": "T1562.002",
    "T1685.002": "T1562.008", "T1685.003": "T1562.011", "T1685.004": "T1562.012",
    "T1685.005": "T1070.001", "T1685.006": "T1070.002", "T1686": "T1562.004",
    "T1686.001": "T1562.007", "T1686.002": "T1562.013", "T1688": "T1562.009",
    "T1689": "T1562.010", "T1690": "T1562.003",
}  # fmt: skip


def package_folder(package: str) -> Path:
    """Found without importing the package, whose data is all that we want."""
    spec = find_spec(package)
    if spec is None or spec.origin is None:
        raise ModuleNotFoundError(f"No module named {package!r}", name=package)
    return Path(spec.origin).parent


def builtin_parts() -> list[Part]:
    kinds = ("mitre-ics-techniques", "mitre-attack-pattern", *NAME_GALAXIES)
    renumbered = Part("ATT&CK 19 ids", "19", revoked=dict(_RENUMBERED_IN_19))
    return [renumbered, *(parse_galaxy(_galaxy(kind)) for kind in kinds), _places(), _sectors()]


def _galaxy(kind: str) -> Any:
    stem = kind.replace("branded-", "branded_")
    clusters = package_folder("pymispgalaxies") / "data" / "misp-galaxy" / "clusters"
    return json.loads((clusters / f"{stem}.json").read_bytes())


def _table(name: str) -> dict[str, list[str]]:
    lines = files(__package__).joinpath(name).read_text("utf-8").splitlines()
    rows = (line.partition(": ") for line in lines if line and not line.startswith("#"))
    return {key: names.split("; ") for key, _, names in rows}


def _places() -> Part:
    galaxy = _galaxy("country")
    spellings = _table("places.txt")
    for country in galaxy["values"]:
        code, name = country["meta"]["ISO"], country["description"].strip()
        listed = spellings.get(code, [""])
        spellings[code] = list(dict.fromkeys([listed[0] or name, name, *listed[1:]]))
    places = [
        Known("location", name, tuple(aliases), code, PLACES)
        for code, (name, *aliases) in spellings.items()
    ]
    return Part(PLACES, str(galaxy["version"]), names=places)


def _sectors() -> Part:
    sectors = [
        Known("sector", name, tuple(aliases), key, SECTORS)
        for key, (name, *aliases) in _table("sectors.txt").items()
    ]
    return Part(SECTORS, "1", names=sectors)
