"""Many reports at a time: extract, ingest, and extract again."""

import os
from collections.abc import Callable, Iterable, Iterator, Set
from contextlib import closing
from itertools import islice
from typing import NamedTuple

from threatloom import read
from threatloom.loom.intake import NO_OVERRIDES, Intake, Overrides, report_of
from threatloom.loom.workers import Workers
from threatloom.model.errors import (
    EngineError,
    EngineStopped,
    InputError,
    StoreError,
    ThreatloomError,
)
from threatloom.model.graph import ReportGraph
from threatloom.model.outcome import Failure, Ingested, IngestSummary
from threatloom.model.report import Report
from threatloom.store import Scope, census, queue, reports

Paths = Iterable[str | os.PathLike[str]] | str | os.PathLike[str]
Progress = Callable[[int, int, str], None]
"""Told how many inputs are done, how many there are, and which is in hand."""

_LEADING_TYPES = ("threat_actor", "campaign", "malware")


class _Input(NamedTuple):
    """`place` is what `Progress` is told; `siblings` are the ids of the reports in its file."""

    item: Report | ReportGraph | InputError
    place: tuple[int, int, str]
    siblings: Set[str] = frozenset()


class Batches(Intake):
    kept_back = 0
    """How many reports of the last batch were too strictly marked to go to the cluster."""

    def extract(
        self, paths: Paths, overrides: Overrides = NO_OVERRIDES, progress: Progress | None = None
    ) -> Iterator[ReportGraph | InputError]:
        """One result for each input, in order, duplicates too. No store is opened."""

        def wanted(each: _Input) -> Report | None:
            return overrides.applied(each.item) if isinstance(each.item, Report) else None

        workers = Workers(self, wanted, vectors=False)
        with closing(workers.ahead(_inputs(paths))) as turns:
            for (item, place, _), future in turns:
                self.kept_back = workers.kept_back
                if progress:
                    progress(*place)
                if isinstance(item, InputError):
                    yield item
                    continue
                try:
                    made = workers.result(future)
                    yield made.graph if made else self.graph_of(overrides.applied(item))
                except (InputError, EngineError) as error:
                    yield _failed(item, error)
                    if isinstance(error, EngineStopped):
                        return

    def ingest(
        self,
        paths: Paths,
        overrides: Overrides = NO_OVERRIDES,
        *,
        replace: bool = False,
        replaces: str | None = None,
        progress: Progress | None = None,
    ) -> IngestSummary:
        """Read, extract, store and merge. A failed input is listed, and the batch goes on.

        With `replace`, a report takes the place of those stored from the same source, and one
        already stored is extracted again. `replaces` names an earlier version from elsewhere.
        """
        named = [self.report(replaces).id] if replaces else []

        def earlier(report: Report, siblings: Set[str]) -> list[str]:
            if not replace or report.source == "-":
                return named
            with self.open(create=True).read() as db:
                stored = reports.from_source(db, report.source)
            return named + [old for old in stored if old not in siblings or old == report.id]

        inputs: Iterable[_Input] = _inputs(paths, with_siblings=replace)
        # Either would be applied to every report of a folder, and could not be undone.
        if (replaces or overrides.title) and len(inputs := list(islice(inputs, 2))) > 1:
            flag = "--replaces" if replaces else "--title"
            raise ThreatloomError(f"{flag} is for one report, and several were given")
        return self._add_all(inputs, overrides, earlier, progress)

    def reextract(
        self,
        names: Iterable[str] | str = (),
        *,
        imported: bool = False,
        progress: Progress | None = None,
    ) -> IngestSummary:
        """Extract stored texts again, as after a model or catalogue update. Decisions hold.

        With no names it takes all, but passes over `imported` graphs unless told otherwise.
        """
        with self.store.read() as db:
            named = [
                reports.find(db, name) for name in ([names] if isinstance(names, str) else names)
            ]
            ids = list(dict.fromkeys(named)) or reports.ids(db, with_imported=imported)

        def stored() -> Iterator[_Input]:
            for number, report_id in enumerate(ids):
                with self.store.read() as db:
                    if not reports.row(db, report_id):
                        continue
                    report = reports.extracted_graph(db, report_id).report
                yield _Input(report, (number, len(ids), report.source))

        return self._add_all(stored(), NO_OVERRIDES, lambda r, _: [r.id], progress, anew=False)

    def _add_all(
        self,
        inputs: Iterable[_Input],
        overrides: Overrides,
        earlier: Callable[[Report, Set[str]], list[str]],
        progress: Progress | None,
        anew: bool = True,
    ) -> IngestSummary:
        done: list[Ingested] = []
        failures: list[InputError] = []
        seen: set[str] = set()

        def wanted(each: _Input) -> Report | None:
            if isinstance(each.item, InputError):
                return None
            is_repeat = (report_id := report_of(each.item).id) in seen
            seen.add(report_id)
            if is_repeat or isinstance(each.item, ReportGraph):
                return None
            return self.awaiting(each.item, overrides, earlier(each.item, each.siblings))

        workers = Workers(self, wanted, vectors=True)
        with closing(workers.ahead(inputs)) as turns:
            for (item, place, siblings), future in turns:
                if progress:
                    progress(*place)
                if isinstance(item, InputError):
                    failures.append(item)
                    continue
                try:
                    made, replacing = workers.result(future), earlier(report_of(item), siblings)
                    done.append(
                        self.add(item, overrides, replacing=replacing, made=made, anew=anew)
                    )
                except (InputError, EngineError, StoreError) as error:
                    if isinstance(error, StoreError) and not done:
                        raise
                    failures.append(_failed(item, error))
                    if isinstance(error, EngineStopped | StoreError):
                        break
        self.kept_back = workers.kept_back
        return self._summary(done, failures)

    def _summary(self, done: list[Ingested], errors: list[InputError]) -> IngestSummary:
        failures = tuple(map(Failure.of, errors))
        if not done:
            return IngestSummary(failures=failures)
        batch = Scope(frozenset(item.report.id for item in done))
        with self.store.read() as db:
            return IngestSummary(
                reports=tuple(done),
                failures=failures,
                totals=census.counts(db, batch),
                leading=tuple(census.summaries(db, batch, types=_LEADING_TYPES, limit=5)),
                doubtful=len(queue.waiting(db)),
            )


def _failed(item: Report | ReportGraph, error: Exception) -> InputError:
    if isinstance(error, InputError):
        return error
    ends = isinstance(error, EngineStopped | StoreError)
    stopped = " (any later inputs were not read)" if ends else ""
    return InputError(report_of(item).source, f"{error}{stopped}")


def _inputs(paths: Paths, *, with_siblings: bool = False) -> Iterator[_Input]:
    sources = list(read.expand([paths] if isinstance(paths, str | os.PathLike) else paths))
    for number, source in enumerate(sources):
        items: Iterable[Report | ReportGraph | InputError]
        siblings: set[str] = set()
        try:
            items = (read.read_graphs if read.holds_graphs(source) else read.read_source)(source)
        except InputError as error:
            items = [error]
        if with_siblings:
            items = list(items)
            siblings = {report_of(item).id for item in items if not isinstance(item, InputError)}
        for line, item in enumerate(items):
            label = f"{source}: {line:,} done" if line else source
            yield _Input(item, (number, len(sources), label), siblings)
