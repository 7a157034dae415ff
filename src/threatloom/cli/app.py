"""The commands. A module adds its commands through a Typer `app`, and imports lazily."""

import sys

import typer

from threatloom.cli import (
    audit,
    catalog,
    export,
    intake,
    language_model,
    lookup,
    review,
    servers,
    verify,
)
from threatloom.cli.options import NOTHING_DONE
from threatloom.model.errors import ThreatloomError

app = typer.Typer(
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
app.add_typer(intake.app)
app.add_typer(lookup.app)
app.add_typer(verify.app)
app.add_typer(export.app)
app.add_typer(servers.app)
app.add_typer(review.app, name="review")
app.add_typer(audit.app, name="audit")
app.add_typer(catalog.app, name="catalog")
language_model.add_flags(app)


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"threatloom {version('threatloom')}")
        raise typer.Exit


@app.callback()
def _root(
    version: bool = typer.Option(
        False, "--version", callback=_print_version, is_eager=True, help="Show the version."
    ),
) -> None:
    """Weave threat reports into one knowledge graph in which every fact cites its sentence."""


def run(args: list[str] | None) -> None:
    try:
        app(args, prog_name="threatloom")
    except (ThreatloomError, OSError) as error:
        from threatloom.cli.terminal import warn

        warn(str(error), "error")
        sys.exit(NOTHING_DONE)
