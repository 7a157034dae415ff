"""What each independent source says for an edge."""

from collections import defaultdict
from collections.abc import Iterable, Mapping

from threatloom.loom import Loom
from threatloom.model.merged import Assertion, ReportInfo, independent_sources
from threatloom.store.ties import Tie, report_at

Testimony = list[list[Assertion]]
"""By source, the earliest first."""


def testimonies(
    loom: Loom, wanted: Iterable[tuple[Tie, int | None]], reports: Mapping[str, ReportInfo]
) -> dict[str, Testimony]:
    """By edge id. With a number, the first word of that many sources. `reports` are by date."""
    age = {report: n for n, report in enumerate(reports)}
    chosen = {}
    for tie, most in wanted:
        groups = independent_sources(reports[report] for report in tie.reports if report in reports)
        source_of = {report: n for n, group in enumerate(groups) for report in group}
        said = defaultdict(list)
        dated = ((age[report_at(at)], at) for at in tie.places if report_at(at) in age)
        for _, at in sorted(dated):
            said[source_of[report_at(at)]].append(at)
        chosen[tie.id] = [places[: most and 1] for places in list(said.values())[:most]]
    read = loom.assertions(at for sources in chosen.values() for places in sources for at in places)
    return {
        edge: [[read[at] for at in places if at in read] for places in sources]
        for edge, sources in chosen.items()
    }
