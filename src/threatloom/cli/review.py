"""`review`: the merge queue, and decisions on names and facts."""

from typing import TYPE_CHECKING, Annotated

import typer

from threatloom.cli import options
from threatloom.cli.options import Db, Engine, Json, Limit, Note

if TYPE_CHECKING:
    from threatloom.model.decision import Decision

app = typer.Typer(rich_markup_mode=None)
Name = Annotated[str, typer.Argument(help="A name or an id.")]
Report = Annotated[str, typer.Argument(help="Its id, path, file name or title.")]
Fact = Annotated[str, typer.Argument(help="A name, or an id as `threatloom reports REPORT` shows.")]
Subject = Annotated[
    str, typer.Argument(metavar="PAIR|REPORT", help="A waiting pair's id, or a report.")
]
FactOfReport = Annotated[str | None, typer.Argument(help="With a report: a name or a fact's id.")]


@app.callback(invoke_without_command=True)
def queue(context: typer.Context, db: Db = None, limit: Limit = 10, as_json: Json = False) -> None:
    """List doubtful merges; accept, reject, merge, split and undo."""
    if context.invoked_subcommand:
        context.default_map = {context.invoked_subcommand: {"db": db, "as_json": as_json}}
        return
    from threatloom.cli import terminal
    from threatloom.cli.views.review import print_doubts

    with options.open_loom(db) as loom:
        doubts = loom.doubts(limit)
    if as_json:
        terminal.write_json([doubt._asdict() for doubt in doubts])
    else:
        print_doubts(doubts)


@app.command()
def accept(
    subject: Subject,
    fact: FactOfReport = None,
    db: Db = None,
    note: Note = None,
    as_json: Json = False,
) -> None:
    """Merge a waiting pair, or vouch for a report's fact."""
    with options.open_loom(db) as loom:
        _tell(
            loom.accept(subject, fact, note)
            if fact
            else loom.merge(*loom.doubt(subject).nodes, note),
            as_json,
        )


@app.command()
def reject(
    subject: Subject,
    fact: FactOfReport = None,
    db: Db = None,
    note: Note = None,
    as_json: Json = False,
) -> None:
    """Keep a waiting pair apart, or remove a report's fact."""
    with options.open_loom(db) as loom:
        _tell(
            loom.reject(subject, fact, note)
            if fact
            else loom.keep_apart(*loom.doubt(subject).nodes, note),
            as_json,
        )


@app.command()
def merge(
    first: Name, second: Name, db: Db = None, note: Note = None, as_json: Json = False
) -> None:
    """Make two entities one."""
    with options.open_loom(db) as loom:
        _tell(loom.merge(first, second, note), as_json)


@app.command()
def split(
    names: Annotated[list[str], typer.Argument(metavar="NAME...")],
    db: Db = None,
    note: Note = None,
    as_json: Json = False,
) -> None:
    """Take these names, together, out of their entity."""
    with options.open_loom(db) as loom:
        _tell(loom.split(names, note), as_json)


@app.command()
def detach(
    report: Report, fact: Fact, db: Db = None, note: Note = None, as_json: Json = False
) -> None:
    """Say that one report means something else by a name."""
    with options.open_loom(db) as loom:
        _tell(loom.detach(report, fact, note), as_json)


@app.command()
def correct(
    report: Report,
    fact: Fact,
    changes: Annotated[
        list[str], typer.Argument(metavar="FIELD=VALUE...", help="Such as type=tool.")
    ],
    db: Db = None,
    note: Note = None,
    as_json: Json = False,
) -> None:
    """Change a report's fact."""
    if not all("=" in change for change in changes):
        raise typer.BadParameter("write each change as FIELD=VALUE, such as type=tool")
    fields = {field: value or None for field, _, value in (c.partition("=") for c in changes)}
    with options.open_loom(db) as loom:
        _tell(loom.correct(report, fact, fields, note), as_json)


@app.command()
def add(
    report: Report,
    kind: Annotated[
        str, typer.Argument(metavar="TYPE", help="Such as malware, domain, technique or uses.")
    ],
    names: Annotated[
        list[str],
        typer.Argument(metavar="NAME...", help="One name, or a relation's subject and object."),
    ],
    quote: Annotated[
        str | None,
        typer.Option(metavar="TEXT", help="Words of the sentence that states it, if need be."),
    ] = None,
    db: Db = None,
    note: Note = None,
    as_json: Json = False,
) -> None:
    """Add a fact that extraction missed."""
    with options.open_loom(db) as loom:
        _tell(loom.add_fact(report, loom.worded_fact(report, kind, names, quote), note), as_json)


@app.command()
def rejected(report: Report, db: Db = None, as_json: Json = False) -> None:
    """List what rules and analysts took out of a report, and why."""
    from threatloom.cli import terminal
    from threatloom.cli.views.review import print_rejected

    with options.open_loom(db) as loom:
        graph = loom.report_graph(report)
    if as_json:
        terminal.write_json(graph.rejected)
    else:
        print_rejected(graph)


@app.command()
def restore(
    report: Report,
    number: Annotated[int, typer.Argument(help="As `review rejected REPORT` shows it.")],
    db: Db = None,
    note: Note = None,
    as_json: Json = False,
) -> None:
    """Bring back a rejected fact."""
    with options.open_loom(db) as loom:
        decision = loom.restore(report, number, note)
    _tell(decision, as_json, "Decision" if decision.action == "restore" else "Undid decision")


@app.command()
def undo(
    decision: Annotated[
        int | None, typer.Argument(help="Its number; by default the latest.")
    ] = None,
    db: Db = None,
    as_json: Json = False,
) -> None:
    """Withdraw a decision."""
    with options.open_loom(db) as loom:
        _tell(loom.undo(decision), as_json, "Undid decision")


@app.command()
def log(db: Db = None, as_json: Json = False) -> None:
    """List the decisions in force."""
    from threatloom.cli import terminal

    with options.open_loom(db) as loom:
        decisions = loom.decisions()
    if as_json:
        terminal.write_json(decisions)
    elif not decisions:
        terminal.say("No decisions have been made.")
    else:
        rows = (
            (str(d.id), str(d.made.date()), d.report or "", d.summary, d.note or "")
            for d in decisions
        )
        terminal.table(rows, "no.", "date", "report", "decision", "note", indent=0)


@app.command()
def remerge(db: Db = None, engine: Engine = None) -> None:
    """Work out every merge anew, as after a catalogue update. Decisions hold."""
    with options.open_loom(db, engine=engine) as loom:
        loom.remerge()


def _tell(decision: "Decision", as_json: bool, label: str = "Decision") -> None:
    from threatloom.cli import terminal

    if as_json:
        terminal.write_json(decision)
    else:
        terminal.say(f"{label} {decision.id}: {decision.summary}.")
