"""The language model's flags, which every command with `--engine` takes, and its bill."""

import functools
import inspect
from collections.abc import Callable
from typing import TYPE_CHECKING, Annotated, Any

import typer

from threatloom.cli import options

if TYPE_CHECKING:
    from threatloom.engines.llm.meter import Usage


def _flags(
    model: Annotated[
        str | None,
        typer.Option(
            metavar="PROVIDER:NAME", help="PROVIDER is openai, anthropic, google or ollama."
        ),
    ] = None,
    send_tlp: Annotated[
        Any,
        typer.Option(
            metavar="LEVEL",
            parser=options.parse_marking,
            help="The strictest marking that may leave this machine (default: green).",
        ),
    ] = None,
    token_budget: Annotated[
        int | None, typer.Option(metavar="N", help="Stop after this many tokens.")
    ] = None,
    cost_budget: Annotated[
        float | None, typer.Option(metavar="USD", help="Stop after spending this much.")
    ] = None,
    concurrency: Annotated[
        int | None, typer.Option(metavar="N", help="Requests at a time (default: 4).")
    ] = None,
    replay: Annotated[
        bool, typer.Option("--replay", help="Use only the model's cached replies.")
    ] = False,
) -> None:
    """Each is the setting of the same name."""


def add_flags(app: typer.Typer) -> None:
    for command in app.registered_commands:
        if command.callback and "engine" in inspect.signature(command.callback).parameters:
            command.callback = _with_flags(command.callback)
    for group in app.registered_groups:
        if group.typer_instance:
            add_flags(group.typer_instance)


def _with_flags(command: Callable[..., None]) -> Callable[..., None]:
    own, flags = inspect.signature(command), inspect.signature(_flags).parameters

    @functools.wraps(command)
    def run(**arguments: Any) -> None:
        settings = {name: arguments.pop(name) for name in flags}
        settings["replay"] = settings["replay"] or None
        invocation = options.Invocation(settings, [])
        token = options.INVOCATION.set(invocation)
        try:
            command(**arguments)
        finally:
            options.INVOCATION.reset(token)
            for loom in invocation.looms:
                if loom.usage:
                    _print_usage(loom.usage)
                loom.close()

    signature = own.replace(parameters=[*own.parameters.values(), *flags.values()])
    run.__annotations__ = command.__annotations__ | _flags.__annotations__
    vars(run)["__signature__"] = signature
    return run


def _print_usage(usage: "Usage") -> None:
    from threatloom.cli.terminal import console, safe, warn
    from threatloom.model.plurals import count

    if usage.withheld:
        withheld = count(
            usage.withheld, "restricted passage or merge", "restricted passages or merges"
        )
        warn(f"{withheld} stayed on this machine; --send-tlp allows sending them")
    if usage.calls or usage.cached_calls:
        cost = "price unknown" if usage.cost is None else f"${usage.cost:.4f}"
        parts = [count(usage.calls, "call")]
        if usage.calls:
            parts += [f"{usage.input_tokens:,} tokens in, {usage.output_tokens:,} out", cost]
        if usage.cached_calls:
            parts.append(f"{usage.cached_calls:,} from the cache")
        line = safe(f"{usage.model}: {', '.join(parts)}")
        console(stderr=True).print(line, style="dim", soft_wrap=True)
