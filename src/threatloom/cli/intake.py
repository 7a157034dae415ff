"""`ingest`, `extract` and `remove`."""

import sys
from typing import Annotated

import typer

from threatloom.cli import options
from threatloom.cli.options import Db, Engine, Json, Marking, Published, Publisher, Title

app = typer.Typer()
Paths = Annotated[
    list[str],
    typer.Argument(metavar="PATH...", help="Files, folders, URLs, or - for standard input."),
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
    as_json: Json = False,
) -> None:
    """Read reports into the store and merge them with what it knows."""
    from threatloom.cli import terminal
    from threatloom.cli.views.ingest import print_summary
    from threatloom.loom import Overrides

    overrides = Overrides(title=title, publisher=publisher, published=published, tlp=tlp)
    with options.open_loom(db, engine=engine) as loom, terminal.progress() as progress:
        summary = loom.ingest(
            paths, overrides, replace=replace, replaces=replaces, progress=progress
        )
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


@app.command()
def extract(
    paths: Paths,
    engine: Engine = None,
    title: Title = None,
    publisher: Publisher = None,
    published: Published = None,
    tlp: Marking = None,
    as_json: Json = False,
) -> None:
    """Show each report's own graph, without a store."""
    from threatloom.cli import terminal
    from threatloom.cli.views.report import print_report
    from threatloom.loom import Overrides
    from threatloom.model.errors import InputError

    overrides = Overrides(title=title, publisher=publisher, published=published, tlp=tlp)
    done = failed = 0
    # On one terminal, the results are their own sign of progress.
    with terminal.progress(wanted=not sys.stdout.isatty()) as progress:
        for result in options.open_loom(engine=engine).extract(paths, overrides, progress):
            if isinstance(result, InputError):
                terminal.warn(str(result), "error")
                failed += 1
                continue
            for warning in result.warnings:
                terminal.warn(f"{result.report.source}: {warning}")
            (terminal.write_json if as_json else print_report)(result)
            done += 1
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
