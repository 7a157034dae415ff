"""`verify`, `ask` and `sources`."""

from typing import Annotated

import typer

from threatloom.cli import options
from threatloom.cli.options import (
    Db,
    Engine,
    Json,
    Limit,
    Marking,
    MaxTlp,
    Published,
    Publisher,
    Reports,
)

app = typer.Typer()


@app.command()
def verify(
    path: Annotated[
        str | None, typer.Argument(metavar="[PATH]", help="A file, a URL, or - for standard input.")
    ] = None,
    claim: Annotated[
        str | None, typer.Option(metavar="TEXT", help="Check this instead of a report.")
    ] = None,
    db: Db = None,
    engine: Engine = None,
    report: Reports = None,
    max_tlp: MaxTlp = None,
    publisher: Publisher = None,
    published: Published = None,
    tlp: Marking = None,
    as_json: Json = False,
) -> None:
    """Check a report's claims against the store, without adding it."""
    from threatloom.cli import terminal
    from threatloom.cli.views.assessment import print_assessment
    from threatloom.loom import Overrides

    if (path is None) == (claim is None):
        raise typer.BadParameter("give either a PATH or --claim TEXT")
    with options.open_loom(db, engine=engine) as loom:
        scope = loom.scope(report or (), max_tlp)
        if path is not None:
            overrides = Overrides(publisher=publisher, published=published, tlp=tlp)
            assessment = loom.verify(path, scope, overrides)
        else:
            assessment = loom.verify_claim(claim or "", scope, published, tlp)
    for warning in assessment.warnings:
        terminal.warn(f"{assessment.report.source}: {warning}")
    if as_json:
        terminal.write_json(assessment)
    else:
        print_assessment(assessment, is_claim=path is None)


@app.command()
def ask(
    words: Annotated[list[str], typer.Argument(metavar="QUESTION...", help="In plain English.")],
    db: Db = None,
    engine: Engine = None,
    report: Reports = None,
    max_tlp: MaxTlp = None,
    limit: Limit = 5,
    as_json: Json = False,
) -> None:
    """Answer a question from the store, with citations."""
    from threatloom.cli import terminal
    from threatloom.cli.views.assessment import print_answer

    with options.open_loom(db, engine=engine) as loom:
        answer = loom.ask(" ".join(words), loom.scope(report or (), max_tlp), limit)
    (terminal.write_json if as_json else print_answer)(answer)


@app.command()
def sources(
    source: Annotated[
        str | None, typer.Argument(help="The publisher to grade, or one of its reports.")
    ] = None,
    grade: Annotated[
        str | None,
        typer.Option(metavar="A-F", help="A: completely reliable. E: unreliable. F: unknown."),
    ] = None,
    db: Db = None,
    as_json: Json = False,
) -> None:
    """List the store's sources, or grade one's reliability."""
    from threatloom.cli import terminal

    if (source is None) != (grade is None):
        raise typer.BadParameter("to grade a source, give both SOURCE and --grade")
    with options.open_loom(db) as loom:
        listed = [loom.grade_source(source, grade)] if source and grade else loom.sources()
    if as_json:
        terminal.write_json(listed)
    else:
        rows = ((own.grade, own.name, str(own.reports)) for own in listed)
        terminal.table(rows, "grade", "source", "reports", indent=0)
