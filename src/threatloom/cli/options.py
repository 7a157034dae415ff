"""The options that commands share. Nothing heavy is imported until a command runs."""

import os
from contextvars import ContextVar
from datetime import date
from typing import TYPE_CHECKING, Annotated, Any, NamedTuple

import typer

if TYPE_CHECKING:
    from threatloom.loom import Loom

SOME_FAILED, NOTHING_DONE = 1, 2


def parse_marking(text: str) -> str:
    from threatloom.model.report import TLP_LEVELS

    level = text.lower().removeprefix("tlp:").strip().replace("white", "clear")
    if level not in TLP_LEVELS:
        raise typer.BadParameter(f"choose from {', '.join(TLP_LEVELS)}")
    return level


def _day(text: str) -> date:
    try:
        return date.fromisoformat(text)
    except ValueError:
        raise typer.BadParameter("write it as YYYY-MM-DD") from None


def _option(*names: str, metavar: str, help: str, **more: Any) -> Any:
    return typer.Option(*names, metavar=metavar, help=help, show_default=False, **more)


Db = Annotated[
    str | None,
    _option(
        "--db", metavar="PATH|URL", help="The store (default: $THREATLOOM_DB or threatloom.db)."
    ),
]
Engine = Annotated[
    str | None, _option("--engine", metavar="NAME", help="embedded (default), llm or hybrid.")
]
Json = Annotated[bool, typer.Option("--json", help="Write JSON instead of text for people.")]
Title = Annotated[str | None, _option("--title", metavar="TEXT", help="Override the title.")]
Publisher = Annotated[
    str | None, _option("--publisher", metavar="NAME", help="Override the publisher.")
]
Published = Annotated[
    date | None,
    _option("--published", metavar="YYYY-MM-DD", help="Override the date.", parser=_day),
]
# A marking is typed Any because naming its Literal would import pydantic for `--help`.
Marking = Annotated[
    Any, _option("--tlp", metavar="LEVEL", help="Override the TLP marking.", parser=parse_marking)
]
MaxTlp = Annotated[
    Any,
    _option(
        "--max-tlp",
        metavar="LEVEL",
        help="Leave out all that stricter reports contributed.",
        parser=parse_marking,
    ),
]
Reports = Annotated[
    list[str] | None,
    _option(
        "--report", metavar="REPORT", help="Only this report: its id, path or title. Repeatable."
    ),
]
Note = Annotated[str | None, _option("--note", metavar="TEXT", help="Why, for the log.")]
Limit = Annotated[int, typer.Option("--limit", "-n", min=1, help="How many to list.")]


class Invocation(NamedTuple):
    """The language model's flags of the command in hand, and the looms opened with them."""

    settings: dict[str, Any]
    looms: list["Loom"]


INVOCATION: ContextVar[Invocation] = ContextVar("invocation")


def open_loom(db: str | None = None, **settings: Any) -> "Loom":
    from threatloom.loom import Loom

    flags, looms = INVOCATION.get(Invocation({}, []))
    if flags.get("model") and not settings.get("engine"):
        settings["engine"] = "hybrid" if os.environ.get("THREATLOOM_ENGINE") == "hybrid" else "llm"
    looms.append(Loom(db, **flags | settings))
    return looms[-1]


def listed(given: list[str] | None) -> list[str]:
    """The words of a flag that may be repeated, or divided by commas."""
    return [word for each in given or () for word in each.lower().replace(",", " ").split()]


def finish(done: int, failed: int) -> None:
    """Exit with 1 if some inputs failed, and with 2 if all did."""
    if failed:
        raise typer.Exit(SOME_FAILED if done else NOTHING_DONE)
