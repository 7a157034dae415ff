"""An ATT&CK Navigator layer (format 4.5), scored by independent sources."""

import re
from collections import defaultdict
from typing import IO

from pydantic_core import to_json

from threatloom.catalog import Catalog
from threatloom.catalog.entries import Domain, domain_of
from threatloom.export import wording
from threatloom.export.job import Job
from threatloom.export.streaming import Json
from threatloom.model.merged import MergedNode
from threatloom.model.report import Tlp, marking, strictest

QUOTED_REPORTS = 5
_BUILT_IN_ATTACK = "18"


def write(job: Job, out: IO[bytes]) -> None:
    hedges: dict[str, set[str | None]] = defaultdict(set)
    for edge in job.graph.attachments:
        hedges[edge.object].add(edge.hedge)
    cells: dict[Domain, dict[str, Json]] = defaultdict(dict)
    markings: dict[Domain, set[Tlp | None]] = defaultdict(set)
    for node in job.graph.techniques:
        known = job.catalog.technique(node.id)
        domain = known.domain if known else domain_of(node.id)
        cells[domain][node.id] = _cell(node, hedges[node.id], job)
        markings[domain].add(node.tlp)

    matrices: tuple[Domain, ...] = ("enterprise", *cells)
    domain = job.filters.domain or max(matrices, key=lambda matrix: len(cells.get(matrix, ())))
    shown = cells.pop(domain, {})
    job.warnings += [
        f"a layer shows one matrix; --domain {other} exports the {len(rest)} left out"
        for other, rest in cells.items()
    ]
    highest = max((cell["score"] for cell in shown.values()), default=1)
    for parent in {technique[:5] for technique in shown if "." in technique}:
        shown.setdefault(parent, {"techniqueID": parent})["showSubtechniques"] = True
    tlp = marking(strictest(markings[domain]))
    layer = {
        "name": f"{tlp} {job.title}".strip(),
        "domain": f"{domain}-attack",
        "versions": {"layer": "4.5", "navigator": "5.1.0", "attack": _release(job.catalog)},
        "description": "A score is the number of independent sources that report the technique.",
        "metadata": _metadata(marking=tlp),
        "gradient": {"colors": ["#fff3d6", "#d9480f"], "minValue": 0, "maxValue": highest},
        "techniques": [shown[technique] for technique in sorted(shown)],
    }
    out.write(to_json(layer, indent=1) + b"\n")


def _cell(node: MergedNode, hedges: set[str | None], job: Job) -> Json:
    latest = node.members[::-1][:QUOTED_REPORTS]
    hedge = None if None in hedges else ", ".join(sorted(map(str, hedges)))
    addresses = {wording.address(job.reports[m.report]): job.reports[m.report] for m in latest}
    return {
        "techniqueID": node.id,
        "score": node.sources,
        "comment": wording.hedged("\n\n".join(wording.citations(latest, job.reports)), hedge),
        "metadata": _metadata(
            reports=len({member.report for member in node.members}),
            confidence=round(node.confidence, 2),
            hedge=hedge,
            marking=marking(node.tlp),
            first_reported=node.first_reported,
            last_reported=node.last_reported,
        ),
        "links": [{"label": wording.title(r), "url": url} for url, r in addresses.items() if url],
    }


def _metadata(**fields: object) -> list[Json]:
    return [{"name": k.replace("_", " "), "value": str(v)} for k, v in fields.items() if v]


def _release(catalog: Catalog) -> str:
    """The major version of ATT&CK whose ids the catalogue holds."""
    updates = (s.version for s in catalog.sources if s.name.startswith("ATT&CK enterprise"))
    numbered = (version for version in updates if re.fullmatch(r"\d+\.\d+", version))
    return next(numbered, _BUILT_IN_ATTACK).partition(".")[0]
