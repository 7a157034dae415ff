"""The command line's entry point. It loads nothing until it is ready for Ctrl-C."""

import io
import os
import signal
import sys

INTERRUPTED = 130


def main(args: list[str] | None = None) -> None:
    """Without `args` it owns the process."""
    if args is None and sys.getfilesystemencoding() == "ascii":
        # Names and arguments are UTF-8 even where the locale denies it, as under cron.
        os.execv(sys.executable, [sys.executable, "-X", "utf8", *sys.orig_argv[1:]])
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    if args is None and signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        _run_interruptibly()
    else:
        _run(args)


def _run(args: list[str] | None) -> None:
    from threatloom.cli.app import run

    run(args)


def _run_interruptibly() -> None:
    """A library that is loading may turn Ctrl-C into any error, and a finaliser swallows it."""

    def interrupt(*_: object) -> None:
        signal.signal(signal.SIGINT, signal.SIG_DFL)  # so that a second one ends it at once
        sys.unraisablehook = lambda lost: (
            lost.exc_type is KeyboardInterrupt and os._exit(INTERRUPTED)
        )
        if logging := sys.modules.get("logging"):
            logging.disable()  # SQLAlchemy logs a traceback if it is closing a connection
        raise KeyboardInterrupt

    try:
        signal.signal(signal.SIGINT, interrupt)
        _run(None)
    finally:
        if signal.signal(signal.SIGINT, signal.SIG_DFL) is signal.SIG_DFL:
            sys.exit(INTERRUPTED)
