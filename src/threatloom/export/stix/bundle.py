"""The objects of one bundle."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from threatloom.export import wording
from threatloom.export.job import Job
from threatloom.export.stix import common, entities
from threatloom.export.stix.common import fact_object, identifier, stix_object
from threatloom.export.stix.observables import detection, observables
from threatloom.export.stix.verbs import End, relationships
from threatloom.export.streaming import Json, Spool, given
from threatloom.model.merged import Assertion, Link, MergedEdge, MergedNode, ReportInfo, Support
from threatloom.model.ontology import DETECTABLE, INDICATOR_TYPES
from threatloom.model.report import TLP_LEVELS, Tlp, strictest


class Bundle:
    def __init__(self, job: Job, references: Spool) -> None:
        self._job, self._references = job, references
        self._entities = entities.Entities(job)
        self._ends: dict[str, End] = {}
        # Folders and mutexes recur under one id, and must wait for their strictest marking.
        self._recurring: dict[str, tuple[Json, Tlp | None]] = {}

    def objects(self) -> Iterator[Json]:
        reports = self._job.reports.values()
        markings = {report.tlp for report in reports}
        yield from (common.marking_definition(tlp) for tlp in TLP_LEVELS if tlp in markings)
        yield from common.preamble()
        yield from _publishers(reports)
        for node in self._job.nodes():
            yield from self._node(node)
        yield from (_marked(item, tlp) for item, tlp in self._recurring.values())
        for edge in self._job.edges():
            yield from self._edge(edge)
        for link in self._job.stated_links():
            yield from self._link(link)
        yield from map(self._report, reports)

    def _node(self, node: MergedNode) -> Iterator[Json]:
        if node.type in entities.TYPES:
            yield (item := self._entities.convert(node))
            end = End(item["id"])
        elif node.type in DETECTABLE:
            found, indicator = observables(node.type, node.name), identifier("indicator", node.id)
            yield from (_marked(item, node.tlp) for item in found)
            end = End(found[0]["id"] if found else indicator, indicator)
            yield from self._indicator(node, end)
        elif node.type in INDICATOR_TYPES:
            for item in observables(node.type, node.name):
                _, tlp = self._recurring.get(item["id"], (item, None))
                self._recurring[item["id"]] = item, strictest((tlp, node.tlp))
            end = End(item["id"])
        else:
            end = End()
        self._ends[node.id] = end
        if end.ref:
            refs = list(dict.fromkeys(filter(None, end)))
            yield from self._notes(node.id, refs, node.members)

    def _indicator(self, node: MergedNode, end: End) -> Iterator[Json]:
        yield fact_object(
            end.indicator,
            node,
            name=node.name,
            description=wording.citations(node.members[-1:], self._job.reports)[0],
            valid_from=common.timestamp(node.first_reported),
            **detection(node.type, node.name),
        )
        if end.ref == end.indicator:
            return
        link = _relationship(end.indicator, "based-on", end.ref)
        yield (based_on := fact_object(identifier("relationship", node.id), node, **link))
        for member in node.members:
            self._references.add(member.report, [based_on["id"]])

    def _edge(self, edge: MergedEdge) -> Iterator[Json]:
        subject, target = self._ends[edge.subject], self._ends[edge.object]
        # An edge's marking does not cover merged names, so its texts use none.
        firmest = max(reversed(edge.support), key=lambda assertion: not assertion.hedge)
        refs = []
        for triple in relationships(subject, edge.relation, target):
            refs.append(identifier("relationship", edge.id, triple[1]))
            yield fact_object(
                refs[-1],
                edge,
                **_relationship(*triple),
                description=wording.citations([firmest], self._job.reports)[0],
                confidence=common.HEDGED if edge.hedge else common.STATED,
                labels=["hedged"] if edge.hedge else [],
                x_threatloom_hedge=edge.hedge,
                x_threatloom_relation=edge.relation,
            )
        ends = list(dict.fromkeys(end.ref for end in (subject, target) if end.ref))
        yield from self._notes(edge.id, refs or ends or [common.PRODUCER], edge.support)

    def _link(self, link: Link) -> Iterator[Json]:
        source, target = (self._ends[node].ref for node in link.nodes)
        if source and target:
            days = sorted(
                filter(None, (self._job.reports[s.report].published for s in link.support))
            )
            ref = identifier("relationship", link.id)
            yield stix_object(
                ref,
                link.tlp,
                min(days, default=None),
                max(days, default=None),
                **_relationship(source, "related-to", target),
                created_by_ref=common.PRODUCER,
                description=wording.citations(link.support, self._job.reports)[-1],
                confidence=common.HEDGED if link.status == "related" else common.DOUBTFUL,
            )
            yield from self._notes(link.id, [ref], link.support, (source, target))

    def _notes(
        self, fact: str, refs: list[str], supports: Sequence[Support], ends: Iterable[str] = ()
    ) -> Iterator[Json]:
        """Platforms keep one description of a fact, so each report's words get a note."""
        for position, support in _numbered(supports):
            report, hedge = self._job.reports[support.report], wording.hedge_of(support)
            note = identifier("note", fact, report.id, str(position))
            self._references.add(report.id, [*refs, *ends, note])
            yield stix_object(
                note,
                report.tlp,
                report.published,
                created_by_ref=_publisher(report),
                abstract=wording.hedged(wording.title(report), hedge),
                content=wording.quotes(support) or "Added by an analyst.",
                object_refs=refs,
                confidence=common.HEDGED if hedge else common.STATED,
                x_threatloom_hedge=hedge,
                x_threatloom_time=support.time if isinstance(support, Assertion) else None,
            )

    def _report(self, report: ReportInfo) -> Json:
        refs = dict.fromkeys(ref for refs in self._references.of(report.id) for ref in refs)
        source = given(source_name="threatloom", external_id=report.id, url=wording.address(report))
        return stix_object(
            identifier("report", report.id),
            report.tlp,
            report.published,
            created_by_ref=_publisher(report),
            # Reports merge on name and date, and "report.pdf" without a date is a common one.
            name=wording.title(report)
            + ("" if report.title and report.published else f" ({report.id[:8]})"),
            report_types=["threat-report"],
            published=common.timestamp(report.published),
            confidence=common.STATED,
            external_references=[source],
            object_refs=list(refs) or [_publisher(report)],
        )


def _numbered(supports: Iterable[Support]) -> Iterator[tuple[int, Support]]:
    """Counted within each report, so that other reports coming and going change no id."""
    seen: dict[str, int] = defaultdict(int)
    for support in supports:
        seen[support.report] += 1
        yield seen[support.report], support


def _relationship(source: str, verb: str, target: str) -> Json:
    return {"relationship_type": verb, "source_ref": source, "target_ref": target}


def _marked(observable: Json, tlp: Tlp | None) -> Json:
    return observable | given(object_marking_refs=common.marking_refs(tlp))


def _publisher(report: ReportInfo) -> str:
    if not report.publisher:
        return common.PRODUCER
    return identifier("identity", "publisher", report.publisher.casefold())


def _publishers(reports: Iterable[ReportInfo]) -> Iterator[Json]:
    published = defaultdict(list)
    for report in reports:
        if report.publisher:
            published[_publisher(report)].append(report)
    for stix_id, (first, *rest) in published.items():
        tlp = strictest(report.tlp for report in (first, *rest))
        fields = {"name": first.publisher, "identity_class": "organization"}
        yield stix_object(stix_id, tlp, first.published, None, **fields)
