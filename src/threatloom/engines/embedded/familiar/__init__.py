"""Well-known names, which a small network cannot tell apart by their spelling.

The lists are model-written. They are hints: the calibration decides how much they count.
"""

import re
from functools import cache
from importlib.resources import files

from threatloom.extract.draft import fold

KINDS = ("organization", "software", "tool", "jargon")
_CMDLET = re.compile(r"(?:Add|Get|Invoke|New|Remove|Set|Start|Stop)-[A-Z]\w+")


def listed(kind: str) -> list[str]:
    lines = files(__package__).joinpath(f"{kind}.txt").read_text("utf-8").splitlines()
    return [name for line in lines if not line.startswith("#") for name in line.split("; ") if name]


def kind_of(name: str) -> str | None:
    return _kinds().get(fold(name), "jargon" if _CMDLET.fullmatch(name) else None)


@cache
def _kinds() -> dict[str, str]:
    return {fold(name): kind for kind in KINDS for name in listed(kind)}
