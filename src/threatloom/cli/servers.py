"""`serve` and `mcp`."""

import os
from typing import Annotated

import typer

from threatloom.cli import options
from threatloom.cli.options import Db, Engine, MaxTlp
from threatloom.model.errors import ThreatloomError

app = typer.Typer()


@app.command()
def serve(
    db: Db = None,
    engine: Engine = None,
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 picks a free one.")] = 8471,
    host: Annotated[
        str,
        typer.Option(
            metavar="ADDRESS",
            help="Off loopback a token is needed: $THREATLOOM_TOKEN, or a new one that is shown.",
        ),
    ] = "127.0.0.1",
    allow_host: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="Another name that users reach it by. Repeatable."),
    ] = None,
) -> None:
    """Open the web workbench and its REST API."""
    import socket

    import uvicorn

    from threatloom.cli.terminal import warn
    from threatloom.web import Access, create_app, warm_up

    token = os.environ.get("THREATLOOM_TOKEN", "").strip()
    access = Access.for_address(host, token, allow_host or ())
    is_v6 = ":" in host
    try:
        listener = socket.create_server(
            (host, port), family=socket.AF_INET6 if is_v6 else socket.AF_INET
        )
    except OSError as error:
        raise ThreatloomError(f"cannot listen on {host}, port {port}: {error.strerror}") from error
    with listener, options.open_loom(db, engine=engine) as loom:
        workbench = create_app(loom, access)
        warm_up(workbench)
        # The access log would hold what analysts search for.
        config = uvicorn.Config(workbench, log_level="warning", access_log=False)
        address = f"{f'[{host}]' if is_v6 else host}:{listener.getsockname()[1]}"
        print(f"Threatloom is serving {loom.store.name} at http://{address}/", flush=True)
        if access.token and not token:
            print(f"Token: {access.token}", flush=True)
        if access.names:
            warn("traffic is not encrypted unless a proxy with TLS is in front")
        uvicorn.Server(config).run([listener])


@app.command()
def mcp(db: Db = None, engine: Engine = None, max_tlp: MaxTlp = None) -> None:
    """Give an assistant read-only tools, over standard input and output.

    Reports marked TLP:AMBER or stricter stay hidden unless --max-tlp allows them.
    """
    from threatloom.mcp import create_server

    with options.open_loom(db, engine=engine) as loom:
        loom.open()
        create_server(loom, max_tlp or "green").run()
