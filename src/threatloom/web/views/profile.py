"""A node's facts in the sections of its page, its names by vendor, and its timeline."""

from collections import Counter, defaultdict
from typing import NamedTuple

from threatloom.catalog import name_key
from threatloom.loom import Loom
from threatloom.model.merged import Assertion, NodeSummary, Profile, ReportInfo
from threatloom.model.ontology import GENERIC_RELATIONS, INDICATOR_TYPES
from threatloom.store.ties import Sieve, Tie, report_at
from threatloom.web.rendering import FAMILIES, family
from threatloom.web.views.testimony import testimonies

_SECTIONS = {
    "actor": FAMILIES["actor"],
    "malware": FAMILIES["malware"],
    "targets": "Targets",
    "flaw": FAMILIES["flaw"],
    "technique": FAMILIES["technique"],
    "indicator": FAMILIES["indicator"],
    "indirect": "Indicators of its malware",
    "other": "Other facts",
}
_MOST_BARS = 48
_MOST_MALWARE = 6
_ROWS, _QUOTED_SOURCES, _EVENTS, _NEWS = 8, 4, 10, 3


class Row(NamedTuple):
    """`near` is the page's own node or, for an indicator of its malware, that malware."""

    tie: Tie
    near: str

    @property
    def other(self) -> str:
        return self.tie.other(self.near)


class Section(NamedTuple):
    """`rows` are the best attested of `total`."""

    key: str
    title: str
    rows: list[Row]
    total: int


class Event(NamedTuple):
    """A report with the neighbours that it was the first to name, or a fact that a report dates."""

    when: str
    report: ReportInfo
    news: list[Row]
    dated: Assertion | None = None


class Dossier:
    """Only what the page shows is named and quoted. One section, `unfolded`, is shown in full."""

    def __init__(self, loom: Loom, profile: Profile, unfolded: str = "") -> None:
        self.node, graph = profile.node, profile.graph
        self._loom, self.links = loom, graph.links
        self.reports = {report.id: report for report in graph.reports}
        self.own = profile.own_reports()
        own = {report.id for report in self.own}
        # A report that came after the profile was read waits for the next visit.
        ties = loom.ties(self.node.id)
        self.rows = [Row(tie, self.node.id) for tie in ties if tie.reports <= own]
        self._indirect = self._malware_indicators() if family(self.node.type) == "actor" else []
        self.sections = self._sections(unfolded)
        events = self._timeline()
        self.events = events[: None if unfolded == "timeline" else _EVENTS]
        self.event_count = len(events)

        quoted = [
            (row.tie, 1 if section.key == unfolded else _QUOTED_SOURCES)
            for section in self.sections
            for row in section.rows
        ]
        self.testimonies = testimonies(loom, quoted, self.reports)
        shown = [row for section in self.sections for row in section.rows]
        shown += [row for event in self.events for row in event.news[:_NEWS]]
        self.nodes = graph.nodes() | loom.labels(end for r in shown for end in (r.near, r.other))

    def untied(self, limit: int) -> list[NodeSummary]:
        """Its reports' other indicators: an appendix seldom says whose they are."""
        if family(self.node.type) not in ("actor", "malware"):
            return []
        rows = (*self.rows, *self._indirect)
        tied = {row.other for row in rows if family(row.tie.far_type) == "indicator"}
        types = [kind for kind in INDICATOR_TYPES if family(kind) == "indicator"]
        listed = self._loom.beside(self.node.id, types, limit + len(tied))
        return [node for node in listed if node.id not in tied][:limit]

    def vendors(self) -> dict[str, list[str]]:
        """Who uses each name, however they capitalise or space it."""
        names = (self.node.name, *self.node.aliases)
        spelling = {name_key(name): name for name in reversed(names)}
        users: dict[str, dict[str, None]] = {spelling[name_key(name)]: {} for name in names}
        uses = ((member.name, self.reports[member.report].author) for member in self.node.members)
        for name, author in dict.fromkeys(uses):
            users.setdefault(spelling.get(name_key(name), name), {})[author] = None
        return {name: list(authors) for name, authors in users.items()}

    def activity(self) -> dict[str, int]:
        """Reports by month or, over a long time, by year."""
        days = [report.published for report in self.own if report.published]
        months = Counter(day.year * 12 + day.month - 1 for day in days)
        if len(months) < 2:
            return {}
        if max(months) - min(months) < _MOST_BARS:
            every = range(min(months), max(months) + 1)
            return {f"{month // 12}-{month % 12 + 1:02}": months[month] for month in every}
        years = Counter(day.year for day in days)
        return {str(year): years[year] for year in range(min(years), max(years) + 1)}

    def _malware_indicators(self) -> list[Row]:
        """Only from the reports that tie the two: others may use the same malware elsewhere."""
        wielded = [
            row
            for row in self.rows
            if row.tie.far_type == "malware"
            and row.tie.relation not in GENERIC_RELATIONS
            and not row.tie.hedge
        ]
        rows = {}
        for row in wielded[:_MOST_MALWARE]:
            sieve = Sieve(frozenset(map(report_at, row.tie.plain)))
            for tie in self._loom.ties(row.other, sieve=sieve):
                if family(tie.far_type) == "indicator":
                    rows[tie[:3]] = Row(tie, row.other)
        return list(rows.values())

    def _sections(self, unfolded: str) -> list[Section]:
        rows = defaultdict(list, {"indirect": self._indirect})
        for row in self.rows:
            kind = family(row.tie.far_type)
            if row.tie.subject == row.near and row.tie.relation == "targets":
                kind = "targets"
            rows[kind if kind in _SECTIONS else "other"].append(row)
        return [
            Section(key, title, rows[key][: None if key == unfolded else _ROWS], len(rows[key]))
            for key, title in _SECTIONS.items()
            if rows[key]
        ]

    def _timeline(self) -> list[Event]:
        """The latest first, then undated reports."""
        news, met = defaultdict(list), set()
        place = {report: n for n, report in enumerate(self.reports)}
        firsts = [(min(map(place.__getitem__, row.tie.reports)), row) for row in self.rows]
        for first, row in sorted(firsts, key=lambda each: each[0]):
            if row.other not in met and row.tie.far_type != "other":
                met.add(row.other)
                news[first].append(row)
        said = self._loom.assertions(at for row in self.rows for at in row.tie.dated)
        dated: dict[tuple[object, ...], Event] = {}
        for row in self.rows:
            own = (said[at] for at in row.tie.dated if at in said)
            for each in sorted(own, key=lambda each: place[each.report]):
                event = Event(each.time or "", self.reports[each.report], [row], each)
                dated.setdefault((each.time, row.tie[:3]), event)
        published = [Event(str(r.published or ""), r, news[place[r.id]]) for r in self.own]
        return sorted([*published, *dated.values()], key=lambda event: event.when, reverse=True)
