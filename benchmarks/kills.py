"""Stop an ingest at random moments, and check the store after each and after a rerun.

    python -m benchmarks.kills [TRIALS]

Every table must equal that of a store which took the same first reports undisturbed.
"""

import multiprocessing
import os
import random
import signal
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from pathlib import Path

from benchmarks.synthetic import invented_reports
from threatloom import Loom, cli
from threatloom.catalog import Catalog
from threatloom.model.errors import StoreError
from threatloom.store.schema import metadata

Tables = dict[str, Counter[tuple[object, ...]]]


def tables(db: str | Path) -> Tables:
    """Every row; none if the ingest had not yet made a store."""
    try:
        with Loom(db) as loom, loom.store.read() as connection:
            rows = {n: connection.execute(t.select()).all() for n, t in metadata.tables.items()}
    except StoreError as error:
        if "there is no store" not in str(error):
            raise
        return {}
    return {name: Counter(map(tuple, own)) for name, own in rows.items() if own}


def write_graphs(path: Path, count: int, seed: int = 0) -> Path:
    graphs = islice(invented_reports(Catalog.load(), seed), count)
    path.write_text("".join(f"{graph.model_dump_json()}\n" for graph in graphs), "utf-8")
    return path


def start(*arguments: object, file_limit: int | None = None) -> BaseProcess:
    """The command line in a process of its own, past its imports."""
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(
        ["benchmarks.synthetic", "alembic.command", "threatloom.cli.app"]
    )
    heard, told = context.Pipe(duplex=False)
    child = context.Process(target=_run, args=(list(map(str, arguments)), told, file_limit))
    child.start()
    heard.recv()
    return child


def _run(arguments: list[str], told: Connection, file_limit: int | None) -> None:
    import resource

    if file_limit:
        resource.setrlimit(resource.RLIMIT_FSIZE, (file_limit, file_limit))
    sys.stdout = Path(os.devnull).open("w")  # noqa: SIM115
    signal.signal(signal.SIGINT, signal.default_int_handler)
    told.send(None)
    sys.argv[1:] = arguments
    cli.main()


def trials(folder: Path, reports: int, seed: int = 0) -> Iterator[tuple[str, int, bool, bool]]:
    """Endless: the signal, the reports stored by then, if they were whole, if a rerun agreed."""
    graphs, chance = write_graphs(folder / "graphs.jsonl", reports), random.Random(seed)
    stages: list[Tables] = []
    with Loom(calm := folder / "calm.db") as loom:
        loom.ingest(graphs, progress=lambda *_: stages.append(tables(calm)))
        stages.append(tables(calm))
    longest = None
    for number in range(sys.maxsize):
        child = start("ingest", graphs, "--db", db := folder / f"{number}.db")
        while child.is_alive() and not db.exists():  # until then there is nothing to harm
            time.sleep(0.001)
        started, sent = time.monotonic(), (signal.SIGKILL, signal.SIGINT)[number % 2]
        child.join(longest and chance.uniform(0, longest))
        if child.exitcode is not None:
            if child.exitcode:
                raise RuntimeError(f"an undisturbed ingest ended with {child.exitcode}")
            longest = time.monotonic() - started
            continue
        longest *= 1.05  # so that the end of a run stays in reach when the machine slows
        os.kill(child.pid, sent)
        child.join()
        left = tables(db)
        stored = len(left.get("reports", ()))
        with Loom(db) as again:
            again.catalog, again.consolidator = loom.catalog, loom.consolidator  # loaded once
            again.ingest(graphs)
        yield sent.name, stored, left == stages[stored], tables(db) == stages[-1]


def main(count: int = 100, reports: int = 25) -> None:
    with tempfile.TemporaryDirectory() as folder:
        signals, stored, whole, same = zip(
            *islice(trials(Path(folder), reports), count), strict=True
        )
    print(f"signals: {dict(Counter(signals))}")
    print(f"reports stored by then: {dict(sorted(Counter(stored).items()))}")
    print(f"only whole reports: {sum(whole)} of {count}; the same after a rerun: {sum(same)}")
    sys.exit(not all(whole + same))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
