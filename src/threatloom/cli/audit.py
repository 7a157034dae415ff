"""`audit`: score and compare extractors."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from threatloom.cli import options
from threatloom.cli.options import Engine, Json
from threatloom.model.errors import ThreatloomError

if TYPE_CHECKING:
    from threatloom.audit.tables import Result, Table

app = typer.Typer(
    help="Score and compare extractors under every matcher.",
    no_args_is_help=True,
    rich_markup_mode=None,
)
Gold = Annotated[Path, typer.Option(help="The gold labels: a file or a folder.")]
Protocols = Annotated[
    list[str] | None,
    typer.Option("--protocol", "-p", metavar="NAME", help="See `audit protocols`. Repeatable."),
]
Uncovered = Annotated[
    Literal["error", "empty", "skip"],
    typer.Option(help="What to make of a gold document that a system lacks."),
]
Models = Annotated[
    Path | None,
    typer.Option(
        envvar="THREATLOOM_AUDIT_MODELS", help="A folder of the matchers' models: no download."
    ),
]
Html = Annotated[Path | None, typer.Option(help="Also write a self-contained page here.")]

_WIDEST_COLUMN = 30


@app.command()
def compare(
    systems: Annotated[list[Path], typer.Argument(help="Each system's output: a file or folder.")],
    gold: Gold,
    protocol: Protocols = None,
    detailed: Annotated[bool, typer.Option("--detailed", help="Show every score.")] = False,
    records: Annotated[
        Path | None, typer.Option(help="Write what each triple matched and why, as JSON lines.")
    ] = None,
    merged: Annotated[
        list[Path] | None,
        typer.Option(help="Each system's `export --format json`, for merge-link scores."),
    ] = None,
    uncovered: Uncovered = "error",
    models: Models = None,
    engine: Engine = None,
    html: Html = None,
    as_json: Json = False,
) -> None:
    """Score one or more systems, and show which orderings depend on the matcher."""
    from threatloom.cli import terminal

    _spare_inputs([html, records], [gold, *systems, *(merged or ())])
    auditor = options.open_loom(engine=engine).auditor(models)
    with terminal.console(stderr=True).status("Matching triples"):
        result = auditor.compare(
            gold,
            systems,
            options.listed(protocol),
            uncovered=uncovered,
            merged=merged or (),
            explain=records is not None,
        )
    _show(result, html, as_json, detailed=detailed)
    if records:
        _write(records, "".join(f"{d.model_dump_json()}\n" for d in result.decisions))


@app.command()
def agreement(
    judgements: Annotated[Path, typer.Argument(help="A CSV of triple pairs that people judged.")],
    protocol: Protocols = None,
    models: Models = None,
    engine: Engine = None,
    html: Html = None,
    as_json: Json = False,
) -> None:
    """Measure how often each matcher agrees with people."""
    _spare_inputs([html], [judgements])
    auditor = options.open_loom(engine=engine).auditor(models)
    _show(auditor.agreement(judgements, options.listed(protocol)), html, as_json)


@app.command()
def ablate(
    drafts: Annotated[list[Path], typer.Argument(help="Each backbone's `audit extract --draft`.")],
    gold: Gold,
    protocol: Annotated[str, typer.Option("--protocol", "-p", metavar="NAME")] = "three-pass",
    uncovered: Uncovered = "error",
    models: Models = None,
    engine: Engine = None,
    html: Html = None,
    as_json: Json = False,
) -> None:
    """Show what validation, and each of its rules, does to a stored pass of extraction."""
    _spare_inputs([html], [gold, *drafts])
    auditor = options.open_loom(engine=engine).auditor(models)
    _show(auditor.ablate(gold, drafts, protocol, uncovered=uncovered), html, as_json)


@app.command()
def extract(
    gold: Gold,
    draft: Annotated[bool, typer.Option("--draft", help="Skip validation, for ablate.")] = False,
    engine: Engine = None,
) -> None:
    """Run our own engine on a benchmark's texts, and write its graphs as JSON lines."""
    from threatloom.cli import terminal

    with options.open_loom(engine=engine) as loom, terminal.progress() as progress:
        for graph in loom.extract_gold(gold, draft=draft, progress=progress):
            terminal.write_json(graph)


@app.command()
def protocols() -> None:
    """List the matchers."""
    from threatloom.audit.matchers import PROTOCOLS
    from threatloom.cli import terminal

    rows = ((name, str(version), rule) for name, (version, rule) in PROTOCOLS.items())
    terminal.table(rows, "Protocol", "Version", "A match needs", indent=0)


def _spare_inputs(outputs: list[Path | None], inputs: list[Path]) -> None:
    for output in filter(None, outputs):
        if output.resolve() in {path.resolve() for path in inputs}:
            raise ThreatloomError(f"{output} is one of the inputs, and would be overwritten.")


def _show(result: "Result", html: Path | None, as_json: bool, *, detailed: bool = False) -> None:
    from threatloom.audit import page, tables
    from threatloom.cli import terminal

    for name, cause in getattr(result, "skipped", {}).items():
        terminal.warn(f"{name} was skipped: {cause}")
    if as_json:
        terminal.write_json(result)
    else:
        for table in tables.tables(result, detailed=detailed):
            print_table(table)
    if html:
        _write(html, page.render(result))


def print_table(table: "Table") -> None:
    """A table too wide for the terminal goes in several parts, each with the first column."""
    from threatloom.cli import terminal

    rows = [table.columns, *table.rows]
    widths = [min(max(map(len, column)), _WIDEST_COLUMN) + 2 for column in zip(*rows, strict=True)]
    parts = [[0]]
    for column in range(1, len(widths)):
        if sum(widths[n] for n in (*parts[-1], column)) > terminal.console().width:
            parts.append([0])
        parts[-1].append(column)
    terminal.say(terminal.styled(table.title, "bold"))
    for part in (part for part in parts if len(part) > 1):
        headers, *cells = ([row[n] for n in part] for row in rows)
        terminal.table(cells, *headers)
        terminal.say()
    if table.note:
        terminal.say(table.note, indent=2)
        terminal.say()


def _write(path: Path, text: str) -> None:
    try:
        path.write_text(text, encoding="utf-8", errors="replace")
    except OSError as error:
        raise ThreatloomError(f"{path}: {error.strerror}") from error
