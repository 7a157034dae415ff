"""Getting reports in and out: extract, ingest, remove."""

import os
from collections.abc import Callable, Collection, Iterable, Iterator
from datetime import date
from pathlib import PurePath
from typing import Any

from sqlalchemy import Connection

from threatloom import read
from threatloom.consolidate.origins import origin
from threatloom.extract import extract
from threatloom.loom.lookup import Lookup
from threatloom.model.errors import EngineError, EngineStopped, InputError
from threatloom.model.graph import ReportGraph
from threatloom.model.merged import ReportInfo
from threatloom.model.outcome import Failure, Ingested, IngestSummary
from threatloom.model.report import Frozen, Report, Tlp, strictest
from threatloom.store import Scope, census, copies, decisions, queue, reports, search, vectors
from threatloom.validate import validate

Paths = Iterable[str | os.PathLike[str]] | str | os.PathLike[str]
Progress = Callable[[int, int, str], None]
"""Told how many inputs are done, how many there are, and which is in hand."""

_LEADING_TYPES = ("threat_actor", "campaign", "malware")


class Overrides(Frozen):
    """Metadata that a user gives. It wins over what is found, now and in later ingests."""

    title: str | None = None
    publisher: str | None = None
    published: date | None = None
    tlp: Tlp | None = None

    def given(self) -> dict[str, Any]:
        return self.model_dump(exclude_none=True)


_NONE = Overrides()


class Intake(Lookup):
    def extract(
        self, paths: Paths, overrides: Overrides = _NONE, progress: Progress | None = None
    ) -> Iterator[ReportGraph | InputError]:
        """One result for each input, duplicates too. No store is opened."""
        for item, _ in _inputs(paths, progress):
            try:
                if isinstance(item, InputError):
                    raise item
                yield self.graph_of(_overridden(item, overrides))
            except InputError as error:
                yield error
            except EngineError as error:
                yield InputError(*_failure(item, error))
                if isinstance(error, EngineStopped):
                    return

    def graph_of(self, item: Report | ReportGraph) -> ReportGraph:
        """The validated graph of a report, or an imported graph validated."""
        if isinstance(item, ReportGraph):
            return validate(item, self.catalog, imported=True)
        return validate(self.draft_of(item), self.embedded.catalog)

    def draft_of(self, report: Report) -> ReportGraph:
        return extract(report, self.extractor, self.embedded.catalog)

    def ingest(
        self,
        paths: Paths,
        overrides: Overrides = _NONE,
        *,
        replace: bool = False,
        replaces: str | None = None,
        progress: Progress | None = None,
    ) -> IngestSummary:
        """Read, extract, store and merge. A failed input is listed, and the batch goes on.

        With `replace`, a report takes the place of those stored from the same source, and one
        already stored is extracted again. `replaces` names an earlier version from elsewhere.
        """
        done: list[Ingested] = []
        failures = []
        named = [self.report(replaces).id] if replaces else []
        for item, siblings in _inputs(paths, progress, look_ahead=replace):
            try:
                if isinstance(item, InputError):
                    raise item
                earlier = [*named]
                if replace and _report(item).source != "-":
                    with self.open(create=True).read() as db:
                        stored = reports.from_source(db, _report(item).source)
                    earlier += [
                        old for old in stored if old not in siblings or old == _report(item).id
                    ]
                done.append(self.add(item, overrides, replacing=earlier))
            except InputError as error:
                failures.append(Failure(source=error.source, cause=error.cause))
            except EngineError as error:
                source, cause = _failure(item, error)
                failures.append(Failure(source=source, cause=cause))
                if isinstance(error, EngineStopped):
                    break
        if not done:
            return IngestSummary(failures=tuple(failures))
        batch = Scope(frozenset(item.report.id for item in done))
        with self.store.read() as db:
            return IngestSummary(
                reports=tuple(done),
                failures=tuple(failures),
                totals=census.counts(db, batch),
                leading=tuple(census.summaries(db, batch, types=_LEADING_TYPES, limit=5)),
                doubtful=len(queue.waiting(db)),
            )

    def add(
        self,
        item: Report | ReportGraph,
        overrides: Overrides = _NONE,
        *,
        replacing: Collection[str] = (),
        extracted: bool = False,
    ) -> Ingested:
        """Store one report, or import one graph, in one transaction.

        `extracted` says that the graph is what `graph_of` made of its report, perhaps elsewhere.
        """
        found, item = _report(item), _overridden(item, overrides)
        report, store = _report(item), self.open(create=True)
        with store.read() as db:
            is_stored = reports.row(db, report.id) is not None and report.id not in replacing
            earlier = (row["tlp"] for old in replacing if (row := reports.row(db, old)))
            marking = overrides.tlp or strictest((report.tlp, *earlier))
        if isinstance(item, Report):
            # The engine must know that a revision inherits its marking before it sends any of it.
            item = item.model_copy(update={"tlp": marking})
        graph = item if extracted and isinstance(item, ReportGraph) else None
        if not is_stored:
            graph = graph or self.graph_of(item)
        # Straight after extraction the vectors are free. An imported graph's wait until needed.
        embedded = (
            self.sentence_vectors(report.text) if graph and isinstance(item, Report) else None
        )
        warnings = list(graph.warnings if graph else ())
        if strictest((found.tlp, report.tlp)) != report.tlp:
            warnings.append(
                f"its text is marked TLP:{str(found.tlp).upper()}, which was overridden"
            )
        with store.write() as db:
            row = reports.row(db, report.id)
            if row and report.id not in replacing:
                status = (
                    "updated" if self._take_metadata(db, row, report, overrides) else "duplicate"
                )
                if replacing:
                    self._retire(db, set(replacing), report.id)
                    self.consolidator.weave(db, report.id)
                graph = None
            elif graph:
                imported = isinstance(item, ReportGraph) and not extracted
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
        fields = ("entities", "iocs", "techniques", "attachments", "relations")
        counts = {field: len(getattr(graph, field)) for field in fields} if graph else {}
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

    def reextract(self, report: str) -> Ingested:
        """Extract a stored text again, as after a model or catalogue update. Decisions hold."""
        with self.store.read() as db:
            stored = reports.extracted_graph(db, reports.find(db, report)).report
        return self.add(stored, replacing=[stored.id])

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


def _describe(db: Connection, report: Report, fields: dict[str, Any], pinned: set[str]) -> None:
    derived = {
        "origin": origin(fields["publisher"], report.source),
        "pinned": " ".join(sorted(pinned - {"tlp"})),
    }
    reports.update(db, report.id, fields | derived)


def _report(item: Report | ReportGraph) -> Report:
    return item.report if isinstance(item, ReportGraph) else item


def _failure(item: Report | ReportGraph | InputError, error: EngineError) -> tuple[str, str]:
    source = item.source if isinstance(item, InputError) else _report(item).source
    stopped = " (any later inputs were not read)" if isinstance(error, EngineStopped) else ""
    return source, f"{error}{stopped}"


def _overridden(item: Report | ReportGraph, overrides: Overrides) -> Report | ReportGraph:
    report = _report(item).model_copy(update=overrides.given())
    return item.model_copy(update={"report": report}) if isinstance(item, ReportGraph) else report


def _inputs(
    paths: Paths, progress: Progress | None, *, look_ahead: bool = False
) -> Iterator[tuple[Report | ReportGraph | InputError, set[str]]]:
    """Each report, graph or error; with `look_ahead`, also the ids of all reports in its file."""
    sources = list(read.expand([paths] if isinstance(paths, str | os.PathLike) else paths))
    for number, source in enumerate(sources):
        items: Iterable[Report | ReportGraph | InputError]
        siblings: set[str] = set()
        if progress:
            progress(number, len(sources), source)
        try:
            is_import = PurePath(source).suffix.lower() == ".jsonl"
            items = read.read_graphs(source) if is_import else read.read_source(source)
        except InputError as error:
            items = [error]
        if look_ahead:
            items = list(items)
            siblings = {_report(item).id for item in items if not isinstance(item, InputError)}
        for line, item in enumerate(items):
            if progress and line:
                progress(number, len(sources), f"{source}: {line:,} done")
            yield item, siblings
