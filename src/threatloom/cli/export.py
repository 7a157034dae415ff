"""`export`."""

import os
import sys
from pathlib import Path
from typing import Annotated

import typer

from threatloom.cli import options
from threatloom.cli.options import Db, MaxTlp, Reports
from threatloom.model.errors import ThreatloomError

app = typer.Typer()


@app.command()
def export(
    format: Annotated[str, typer.Option("--format", "-f", metavar="F", help="json")] = "json",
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
) -> None:
    """Write the merged graph for other tools."""
    with options.open_loom(db) as loom:
        content = loom.export(format, loom.scope(report or (), max_tlp), around=entity or ())
        if output and output.resolve() == Path(loom.store.name).resolve():
            raise ThreatloomError(f"{output} is the store itself")
    if output is None:
        sys.stdout.buffer.write(content)
        return
    partial = output.with_name(f".{output.name}.{os.getpid()}")
    try:
        partial.write_bytes(content)
        partial.replace(output)
    except OSError as error:
        raise ThreatloomError(f"{output}: {error.strerror}") from error
    finally:
        partial.unlink(missing_ok=True)
