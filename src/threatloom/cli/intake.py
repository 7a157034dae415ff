"""`ingest`, `extract`, `reextract` and `remove`."""

import sys
from typing import TYPE_CHECKING, Annotated

import typer

from threatloom.cli import options
from threatloom.cli.options import Db, Engine, Json, Marking, Published, Publisher, Title

if TYPE_CHECKING:
    from threatloom.loom import Loom
    from threatloom.model.outcome import IngestSummary

app = typer.Typer()
Paths = Annotated[
    list[str],
    typer.Argument(metavar="PATH...", help="Files, folders, URLs, or - for standard input."),
]
Jobs = Annotated[
    int | None,
    typer.Option("--jobs", "-j", metavar="N", help="The most processes (default: one a core)."),
]
Scheduler = Annotated[
    str | None, typer.Option(metavar="ADDRESS", help="Extract on this Dask scheduler's workers.")
]


@app.command()
def ingest(
    paths: Paths,
    db: Db = None,
    engine: Engine = None,
    replace: Annotated[
        bool,
        typer.Option("--replace", help="Take the place of what is stored from the same path."),
    ] = False,
    replaces: Annotated[
        str | None,
        typer.Option(metavar="REPORT", help="Take the place of this earlier version."),
    ] = None,
    title: Title = None,
    publisher: Publisher = None,
    published: Published = None,
    tlp: Marking = None,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    as_json: Json = False,
) -> None:
    """Read reports into the store and merge them with what it knows."""
    from threatloom.cli import terminal
    from threatloom.loom import Overrides

    overrides = Overrides(title=title, publisher=publisher, published=published, tlp=tlp)
    loom = options.open_loom(db, engine=engine, jobs=jobs, scheduler=scheduler)
    with terminal.progress() as progress:
        summary = loom.ingest(
            paths, overrides, replace=replace, replaces=replaces, progress=progress
        )
    _conclude(loom, summary, db, as_json)


@app.command()
def reextract(
    reports: Annotated[
        list[str] | None,
        typer.Argument(metavar="[REPORT]...", help="Ids, paths or titles (default: all)."),
    ] = None,
    db: Db = None,
    engine: Engine = None,
    imported: Annotated[
        bool, typer.Option("--imported", help="Count graphs imported from .jsonl among all.")
    ] = False,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    as_json: Json = False,
) -> None:
    """Extract stored reports again after a model or catalogue update. Decisions hold."""
    from threatloom.cli import terminal

    loom = options.open_loom(db, engine=engine, jobs=jobs, scheduler=scheduler)
    with terminal.progress() as progress:
        summary = loom.reextract(reports or (), imported=imported, progress=progress)
    if not summary.reports and not summary.failures:
        terminal.warn("no stored report was extracted here; --imported takes imported graphs too")
    _conclude(loom, summary, db, as_json)


@app.command()
def extract(
    paths: Paths,
    engine: Engine = None,
    title: Title = None,
    publisher: Publisher = None,
    published: Published = None,
    tlp: Marking = None,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    as_json: Json = False,
) -> None:
    """Show each report's own graph, without a store."""
    from threatloom.cli import terminal
    from threatloom.cli.views.report import print_report
    from threatloom.loom import Overrides
    from threatloom.model.errors import InputError

    overrides = Overrides(title=title, publisher=publisher, published=published, tlp=tlp)
    done = failed = 0
    loom = options.open_loom(engine=engine, jobs=jobs, scheduler=scheduler)
    # On one terminal, the results are their own sign of progress.
    with terminal.progress(wanted=not sys.stdout.isatty()) as progress:
        for result in loom.extract(paths, overrides, progress):
            if isinstance(result, InputError):
                terminal.warn(str(result), "error")
                failed += 1
                continue
            for warning in result.warnings:
                terminal.warn(f"{result.report.source}: {warning}")
            (terminal.write_json if as_json else print_report)(result)
            done += 1
    _note_kept_back(loom)
    options.finish(done, failed)


@app.command()
def remove(
    report: Annotated[str, typer.Argument(help="Its id, path, file name or title.")],
    db: Db = None,
    as_json: Json = False,
) -> None:
    """Take a report out, with all that it contributed."""
    from threatloom.cli import terminal

    with options.open_loom(db) as loom:
        removed = loom.remove(report)
    if as_json:
        terminal.write_json(removed)
    else:
        terminal.say(f"Removed {removed.label} ({removed.id}).")


def _conclude(loom: "Loom", summary: "IngestSummary", db: str | None, as_json: bool) -> None:
    from threatloom.cli import terminal
    from threatloom.cli.views.ingest import print_summary

    _note_kept_back(loom)
    for report in summary.reports:
        for warning in report.warnings:
            terminal.warn(f"{report.source}: {warning}")
    for failure in summary.failures:
        terminal.warn(f"{failure.source}: {failure.cause}", "error")
    if as_json:
        terminal.write_json(summary)
    elif summary.reports:
        print_summary(summary, db and loom.store.name)
    options.finish(len(summary.reports), len(summary.failures))


def _note_kept_back(loom: "Loom") -> None:
    from threatloom.cli.terminal import warn
    from threatloom.model.plurals import count

    if loom.kept_back:
        reports = count(loom.kept_back, "restricted report")
        warn(f"{reports} stayed on this machine; --send-tlp allows sending them to the cluster")
