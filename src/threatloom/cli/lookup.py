"""`show`, `search` and `reports`."""

import sys
from typing import Annotated

import typer

from threatloom.cli import options
from threatloom.cli.options import Db, Json, Limit, MaxTlp, Reports

app = typer.Typer()


@app.command()
def show(
    names: Annotated[
        list[str],
        typer.Argument(
            metavar="NAME...",
            help="Any alias, indicator or ATT&CK id; or - for a list on standard input.",
        ),
    ],
    db: Db = None,
    max_tlp: MaxTlp = None,
    limit: Annotated[int, typer.Option("--limit", "-n", min=1, help="Rows in each section.")] = 12,
    as_json: Json = False,
) -> None:
    """Profile an entity, or look up a list of indicators."""
    from threatloom.cli import terminal
    from threatloom.cli.views.profile import print_profile, print_sightings
    from threatloom.read import decode

    texts = [decode(sys.stdin.buffer.read()) if name == "-" else name for name in names]
    with options.open_loom(db) as loom:
        scope = loom.scope(max_tlp=max_tlp)
        found = loom.show_each(texts, scope)
        # `show Cozy Bear`, without its quotation marks.
        if len(names) > 1 and not all(found.values()) and not any(map(loom.is_indicator, found)):
            whole = " ".join(names)
            found = {whole: profiles} if (profiles := loom.show(whole, scope)) else found
        if as_json:
            terminal.write_json([{"query": query, "profiles": found[query]} for query in found])
        elif len(found) > 1 and any(map(loom.is_indicator, found)):
            print_sightings(found)
        else:
            for query, profiles in found.items():
                for profile in profiles:
                    print_profile(profile, limit)
                if not profiles:
                    near = " or ".join(loom.suggest(query, scope))
                    hint = f" Did you mean {near}?" if near else ""
                    terminal.say(terminal.quoted(f"The store knows nothing called {query}.{hint}"))


@app.command()
def search(
    words: Annotated[list[str], typer.Argument(metavar="TEXT...", help="Words to find together.")],
    db: Db = None,
    report: Reports = None,
    max_tlp: MaxTlp = None,
    limit: Limit = 10,
    as_json: Json = False,
) -> None:
    """Find passages, under any name of an entity."""
    from threatloom.cli import terminal
    from threatloom.cli.views.report import print_passages

    text = " ".join(words)
    with options.open_loom(db) as loom:
        passages = loom.search(text, loom.scope(report or (), max_tlp), limit=limit)
    if as_json:
        terminal.write_json(passages)
    else:
        print_passages(passages, text)


@app.command()
def reports(
    report: Annotated[
        str | None, typer.Argument(help="Show this one's facts and their ids.")
    ] = None,
    db: Db = None,
    as_json: Json = False,
) -> None:
    """List the stored reports, or show one."""
    from threatloom.cli import terminal
    from threatloom.cli.views.report import print_report, print_reports

    with options.open_loom(db) as loom:
        if as_json:
            terminal.write_json(loom.report_graph(report) if report else loom.reports())
        elif report:
            print_report(loom.report_graph(report), with_ids=True)
        else:
            print_reports(loom.reports())
