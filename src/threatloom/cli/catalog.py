"""`catalog`: show and update ATT&CK and the other catalogues."""

from typing import TYPE_CHECKING, Annotated

import typer

from threatloom.cli import options
from threatloom.cli.options import Json
from threatloom.model.errors import InputError, ThreatloomError
from threatloom.model.plurals import count

if TYPE_CHECKING:
    from threatloom.catalog import Catalog

app = typer.Typer(rich_markup_mode=None)


@app.callback(invoke_without_command=True)
def catalog(context: typer.Context, as_json: Json = False) -> None:
    """Show and update ATT&CK and the other catalogues."""
    if context.invoked_subcommand:
        context.default_map = {context.invoked_subcommand: {"as_json": as_json}}
    else:
        show(None, as_json)


@app.command()
def show(
    name: Annotated[
        list[str] | None, typer.Argument(help="A name, or an ATT&CK, CVE, CWE or CAPEC id.")
    ] = None,
    as_json: Json = False,
) -> None:
    """List what is loaded, or look something up."""
    loaded = options.open_loom().catalog
    if name:
        _look_up(loaded, " ".join(name).strip(), as_json)
    else:
        _list_sources(loaded, as_json)


@app.command()
def update(
    sources: Annotated[
        list[str] | None,
        typer.Argument(
            help="Files, folders, URLs, or official sources: enterprise, mobile, ics, capec, cwe, "
            "kev, actors, microsoft, malpedia, ransomware. Default: all the official ones."
        ),
    ] = None,
    as_json: Json = False,
) -> None:
    """Download newer catalogues, or load them from files."""
    from threatloom.cli import terminal

    with terminal.console(stderr=True).status("Updating the catalogue"):
        results = options.open_loom().update_catalog(sources or ())
    added = [result for result in results if not isinstance(result, InputError)]
    failed = [result for result in results if isinstance(result, InputError)]
    for error in failed:
        terminal.warn(str(error), "error")
    if as_json:
        terminal.write_json({"updated": [source._asdict() for source in added]})
    else:
        for source in added:
            entries = count(source.entries, "entry", "entries")
            terminal.say(f"Updated {f'{source.name} {source.version}'.strip()}: {entries}")
    options.finish(len(added), len(failed))


@app.command()
def reset() -> None:
    """Delete the updates, leaving the built-in catalogue."""
    from threatloom.cli import terminal

    terminal.say(f"Deleted {count(options.open_loom().reset_catalog(), 'update')}.")


def _list_sources(loaded: "Catalog", as_json: bool) -> None:
    from threatloom.catalog.index import updates_folder
    from threatloom.cli import terminal

    if as_json:
        sources = [source._asdict() for source in loaded.sources]
        terminal.write_json({"techniques": len(loaded.techniques), "sources": sources})
        return
    rows = ((s.name, s.version, f"{s.entries:,}", s.origin) for s in loaded.sources)
    terminal.table(rows, "Source", "Version", "Entries", "From", indent=0)
    terminal.say()
    terminal.say(f"{len(loaded.techniques):,} current techniques. Updates: {updates_folder()}")


def _look_up(loaded: "Catalog", name: str, as_json: bool) -> None:
    from threatloom.cli import terminal

    technique = loaded.technique(name.upper()) or loaded.technique_named(name)
    title, entries = loaded.title(name.upper()), loaded.lookup(name)
    if not (technique or title or entries):
        raise ThreatloomError(
            f"The catalogue has no {name}. `threatloom catalog update` adds more."
        )
    if as_json:
        names = [known._asdict() for known in entries]
        found = {"technique": technique and technique._asdict(), "title": title, "names": names}
        terminal.write_json(found)
        return
    if title:
        terminal.say(terminal.styled(name.upper(), "bold"), f" {title}")
    if technique:
        facts = [technique.domain, *technique.tactics, *["deprecated"] * technique.deprecated]
        heading = terminal.styled(f"{technique.id} {technique.name}", "bold")
        terminal.say(heading, f" ({', '.join(facts)})")
        terminal.say(technique.definition.partition("\n")[0], indent=2)
    # Malpedia lists a family once for each platform.
    for known in {(known.source, known.name): known for known in entries}.values():
        terminal.say(
            terminal.styled(known.name, "bold"), f" ({known.type}; {known.source} {known.id})"
        )
        if known.aliases:
            terminal.say(", ".join(known.aliases), indent=2)
