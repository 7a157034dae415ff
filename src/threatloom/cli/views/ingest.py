"""What an ingest learnt, and what to try next."""

import shlex
from collections import Counter
from collections.abc import Iterable

from threatloom.cli.terminal import Cell, say, styled, table
from threatloom.cli.views.report import byline
from threatloom.model.merged import ReportInfo
from threatloom.model.ontology import ENTITY_TYPES, INDICATOR_TYPES
from threatloom.model.outcome import IngestSummary
from threatloom.model.plurals import count

_LISTED = 20
_COUNTED = ("entities", "iocs", "techniques", "relations")
_STATUSES = {
    "added": "added",
    "replaced": "replaced",
    "updated": "given new metadata",
    "duplicate": "already stored",
}


def _caption(report: ReportInfo) -> Cell:
    by = byline(report)
    return styled(report.label).append("\n" if by else "").append(styled(by, "dim"))


def print_summary(summary: IngestSummary, db: str | None) -> None:
    statuses = Counter(report.status for report in summary.reports)
    parts = [f"{count(n, 'report')} {_STATUSES[status]}" for status, n in statuses.items()]
    parts += [f"{len(summary.failures)} failed"] if summary.failures else []
    say(styled(", ".join(parts) + ".", "bold"))
    if 0 < len(new := [report for report in summary.reports if report.counts]) <= _LISTED:
        rows: Iterable[tuple[Cell, ...]] = (
            (_caption(r.report), *(str(r.counts[c]) for c in _COUNTED)) for r in new
        )
        table(rows, "", "entities", "indicators", "techniques", "relations")
    entities, indicators = (
        sum(summary.totals.get(kind, 0) for kind in kinds if kind != "other")
        for kinds in (ENTITY_TYPES, INDICATOR_TYPES)
    )
    techniques = count(summary.totals.get("technique", 0), "technique")
    named = count(entities, "entity", "entities")
    say(f"Merged, that is {named}, {count(indicators, 'indicator')} and {techniques}.")
    if summary.leading:
        say("Most reported: ", ", ".join(f"{n.name} ({n.reports})" for n in summary.leading), ".")
    option = f" --db {shlex.quote(db)}" if db else ""
    if summary.doubtful:
        say(
            f"{count(summary.doubtful, 'possible merge')} to look at: ",
            styled(f"threatloom review{option}", "cyan"),
        )
    command = f"show {shlex.quote(summary.leading[0].name)}" if summary.leading else "reports"
    say("Next: ", styled(f"threatloom {command}{option}", "cyan"))
