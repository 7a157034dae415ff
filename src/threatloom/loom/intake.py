"""Getting one report in or out of the store."""

from collections.abc import Collection, Iterator
from datetime import date
from typing import Any, NamedTuple, TypeVar, cast

from sqlalchemy import Connection

from threatloom.consolidate.origins import origin
from threatloom.extract import extract
from threatloom.loom.lookup import Lookup
from threatloom.model.errors import InputError
from threatloom.model.facts import KINDS
from threatloom.model.graph import ReportGraph
from threatloom.model.merged import ReportInfo
from threatloom.model.outcome import Ingested
from threatloom.model.report import Frozen, Report, Tlp, marking, strictest
from threatloom.store import copies, decisions, reports, search, vectors
from threatloom.validate import validate

Item = TypeVar("Item", bound=Report | ReportGraph)


class Overrides(Frozen):
    """Metadata that a user gives. It wins over what is found, now and in later ingests."""

    title: str | None = None
    publisher: str | None = None
    published: date | None = None
    tlp: Tlp | None = None

    def given(self) -> dict[str, Any]:
        return self.model_dump(exclude_none=True)

    def applied(self, item: Item) -> Item:
        report = report_of(item).model_copy(update=self.given())
        changes = {"report": report} if isinstance(item, ReportGraph) else self.given()
        return cast(Item, item.model_copy(update=changes))


NO_OVERRIDES = Overrides()


class Extraction(NamedTuple):
    graph: ReportGraph
    vectors: vectors.SentenceVectors | None


class Intake(Lookup):
    def graph_of(self, item: Report | ReportGraph) -> ReportGraph:
        """The validated graph of a report, or an imported graph validated."""
        if isinstance(item, ReportGraph):
            return validate(item, self.catalog, imported=True)
        graph = validate(self.draft_of(item), self.embedded.catalog)
        return graph.model_copy(update={"warnings": (*graph.warnings, *_unread(item))})

    def draft_of(self, report: Report) -> ReportGraph:
        return extract(report, self.extractor, self.embedded.catalog)

    def extraction_of(self, item: Report | ReportGraph, *, vectors: bool = True) -> Extraction:
        """Straight after extraction the vectors are free. An imported graph's wait until needed."""
        graph = self.graph_of(item)
        is_free = vectors and isinstance(item, Report)
        return Extraction(graph, self.sentence_vectors(graph.report.text) if is_free else None)

    def awaiting(self, item: Item, overrides: Overrides, replacing: Collection[str]) -> Item | None:
        """It as the engine is to see it, or None if its text is stored and stays."""
        item = overrides.applied(item)
        report = report_of(item)
        with self.open(create=True).read() as db:
            if report.id not in replacing and reports.row(db, report.id):
                return None
            earlier = (row["tlp"] for old in replacing if (row := reports.row(db, old)))
            tlp = overrides.tlp or strictest((report.tlp, *earlier))
        # A revision inherits its marking, which must be known before any of it is sent anywhere.
        return Overrides(tlp=tlp).applied(item)

    def add(
        self,
        item: Report | ReportGraph,
        overrides: Overrides = NO_OVERRIDES,
        *,
        replacing: Collection[str] = (),
        made: Extraction | None = None,
        anew: bool = True,
    ) -> Ingested:
        """Store one report, or import one graph, in one transaction.

        `made` is its extraction, if a worker did that. Without `anew` it must still be stored.
        """
        found, report = report_of(item), overrides.applied(report_of(item))
        if not made and (awaiting := self.awaiting(item, overrides, replacing)):
            made = self.extraction_of(awaiting)
        graph, embedded = made or (None, None)
        warnings = list(graph.warnings if graph else ())
        with self.open(create=True).write() as db:
            row = reports.row(db, report.id)
            if row and report.id not in replacing:
                status = (
                    "updated" if self._take_metadata(db, row, report, overrides) else "duplicate"
                )
                if replacing:
                    self._retire(db, set(replacing), report.id)
                    self.consolidator.weave(db, report.id)
                graph = None
            elif graph and (row or anew):
                imported = isinstance(item, ReportGraph)
                status = self._insert(db, graph, overrides, replacing, imported)
                if embedded:
                    vectors.write(db, report.id, embedded)
                if (
                    status == "added"
                    and isinstance(item, Report)
                    and report.source != "-"
                    and len(reports.from_source(db, report.source)) > 1
                ):
                    warnings.append(
                        "another text from this source is stored; --replace takes its place"
                    )
            else:
                raise InputError(report.source, "it was removed meanwhile; ingest it again")
            info = reports.infos(db, [report.id])[report.id]
        if overrides.tlp and info.tlp != overrides.tlp:
            warnings.append(f"it stays {marking(info.tlp)}; only --replace lowers a stored marking")
        elif strictest((found.tlp, info.tlp)) != info.tlp:
            warnings.append(f"its text is marked {marking(found.tlp)}, which was overridden")
        counts = {field: len(getattr(graph, field)) for _, field in KINDS.values()} if graph else {}
        if graph:
            counts["entities"] = sum(entity.type != "other" for entity in graph.entities)
        return Ingested.model_validate(
            {
                "source": report.source,
                "status": status,
                "report": info,
                "counts": counts,
                "warnings": warnings,
            }
        )

    def remove(self, report: str) -> ReportInfo:
        """Take a report out, with exactly what it contributed."""
        with self.store.write() as db:
            report_id = reports.find(db, report)
            info = reports.infos(db, [report_id])[report_id]
            self.consolidator.remove(db, report_id)
        return info

    def _insert(
        self,
        db: Connection,
        graph: ReportGraph,
        overrides: Overrides,
        replacing: Collection[str],
        imported: bool,
    ) -> str:
        report = graph.report
        earlier = [row for old in sorted(replacing) if (row := reports.row(db, old))]
        self._retire(db, {row["id"] for row in earlier}, report.id)
        if any(row["id"] == report.id for row in earlier):
            self.consolidator.remove(db, report.id)
        # A revision keeps what a user set for its earlier version, and is marked no less strictly.
        kept = {field: row[field] for row in earlier for field in row["pinned"].split()}
        kept["tlp"] = strictest((report.tlp, *(row["tlp"] for row in earlier)))
        fields = (
            {field: getattr(report, field) for field in reports.METADATA} | kept | overrides.given()
        )
        reports.add(db, graph, imported=imported)
        _describe(db, report, fields, {*kept, *overrides.given()})
        search.index(db, report)
        copies.index(db, report)
        self.consolidator.weave(db, report.id)
        return "replaced" if earlier else "added"

    def _retire(self, db: Connection, earlier: set[str], successor: str) -> None:
        for old in sorted(earlier - {successor}):
            decisions.hand_over(db, old, successor)
            self.consolidator.remove(db, old)

    def _take_metadata(
        self, db: Connection, row: dict[str, Any], report: Report, overrides: Overrides
    ) -> bool:
        """A copy from elsewhere only fills gaps; the same source may also correct itself."""
        pinned = set(row["pinned"].split())
        fields = {field: row[field] for field in reports.METADATA}
        for field, stored in fields.items():
            may_correct = report.source == row["source"] and field not in pinned
            if (value := getattr(report, field)) and (stored is None or may_correct):
                fields[field] = value
        fields |= overrides.given() | {"tlp": strictest((row["tlp"], report.tlp))}
        _describe(
            db,
            report.model_copy(update={"source": row["source"]}),
            fields,
            {*pinned, *overrides.given()},
        )
        if fields["tlp"] != row["tlp"]:
            self.consolidator.weave(db, report.id)
        return any(fields[field] != row[field] for field in fields)


def _unread(report: Report) -> Iterator[str]:
    if pages := ", ".join(map(str, report.scanned_pages)):
        yield f"pages with only pictures were not read ({pages}); run OCR if they hold text"


def _describe(db: Connection, report: Report, fields: dict[str, Any], pinned: set[str]) -> None:
    derived = {
        "origin": origin(fields["publisher"], report.source),
        "pinned": " ".join(sorted(pinned - {"tlp"})),
    }
    reports.update(db, report.id, fields | derived)


def report_of(item: Report | ReportGraph) -> Report:
    return item.report if isinstance(item, ReportGraph) else item
