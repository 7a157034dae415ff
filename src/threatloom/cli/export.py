"""`export`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from threatloom.cli import options
from threatloom.cli.options import Db, MaxTlp, Reports
from threatloom.model.errors import ThreatloomError

app = typer.Typer()

_FORMATS = (
    "json, stix, misp, navigator, csv, blocklist, graphml or neo4j (default: by the output's "
    "name, or json)."
)


@app.command()
def export(
    format: Annotated[
        str | None, typer.Option("--format", "-f", metavar="F", help=_FORMATS)
    ] = None,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="Write here, not to standard output.")
    ] = None,
    db: Db = None,
    report: Reports = None,
    entity: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="Only this entity and its neighbours. Repeatable."),
    ] = None,
    max_tlp: MaxTlp = None,
    types: Annotated[
        list[str] | None,
        typer.Option(
            "--type",
            metavar="TYPE",
            help="blocklist: only these indicators, such as domain,ipv4 (default: addresses "
            "and hashes).",
        ),
    ] = None,
    max_age: Annotated[
        int | None,
        typer.Option(metavar="DAYS", min=0, help="blocklist: only those reported this recently."),
    ] = None,
    min_sources: Annotated[
        int | None,
        typer.Option(metavar="N", min=1, help="blocklist: only those with N independent sources."),
    ] = None,
    domain: Annotated[
        str | None,
        typer.Option(
            metavar="MATRIX", help="navigator: enterprise, mobile or ics (default: the fullest)."
        ),
    ] = None,
) -> None:
    """Write the merged graph for other tools."""
    from threatloom.cli.terminal import warn
    from threatloom.export.formats import format_of

    path = None if output == Path("-") else output
    format = format.lower() if format else format_of(path.name if path else "")
    if format == "neo4j" and not path and sys.stdout.isatty():
        raise ThreatloomError("the neo4j format is a zip archive; name a file with -o")
    with options.open_loom(db) as loom:
        warnings = loom.export_to(
            path or sys.stdout.buffer,
            format,
            loom.scope(report or (), max_tlp),
            around=entity or (),
            types=options.listed(types),
            max_age=max_age,
            min_sources=min_sources,
            domain=domain,
        )
    for warning in warnings:
        warn(warning)
