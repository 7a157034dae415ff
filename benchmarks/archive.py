"""The commands, the API and the web views on stores of 1,000 and of 10,000 short reports.

    python -m benchmarks.archive FOLDER [--sizes SMALL LARGE] [--only PART...]
    .ci/with-postgres python -m benchmarks.archive FOLDER --postgres

The stores are made in FOLDER, by importing the graphs of `benchmarks.synthetic`, and are used
again if they are there. `--postgres` copies them to the server. The two stores take turns.
"""

import argparse
import os
import shutil
from collections.abc import Callable, Iterable, Sequence
from contextlib import ExitStack, closing
from functools import partial
from itertools import islice
from operator import truediv
from pathlib import Path
from typing import Any

from sqlalchemy import create_engine, make_url

from benchmarks.clocks import command, database_processes, medians, milliseconds
from benchmarks.synthetic import coined, invented_reports
from benchmarks.web import print_table
from threatloom import Loom
from threatloom.catalog import Catalog
from threatloom.model.report import Report
from threatloom.store import Store, schema

NEW_REPORTS, REPEATS, VERIFIED = 40, 9, 12
HUB, RARE = coined("actor", 1), coined("actor", 300)
Stores = dict[int, str]


def _claim(rank: int) -> str:
    """About the most reported actor, then the next. How much the judge reads varies by claim."""
    actor, malware, victim = (coined(kind, rank or 1) for kind in ("actor", "malware", "victim"))
    return f"{actor} sent {malware} to staff of {victim}."


def _pending(rank: int) -> Report:
    text = f"{_claim(rank)} In March 2025, {coined('actor', 300 + rank)} attacked banks in Chile."
    return Report(source="pending", text=text)


def row(name: str, times: Iterable[float], peaks: Sequence[float] = ()) -> None:
    small, large = times
    memory = f"{peaks[-1]:,.0f} MB" if peaks else ""
    print(f"| {name} | {small:,.2f} | {large:,.2f} | {large / small:.2f} | {memory} |", flush=True)


def build(stores: Stores) -> None:
    graphs, stored, runs, previous = invented_reports(Catalog.load()), 0, [], None
    for size, store in stores.items():
        with Path(store).with_suffix(".jsonl").open("w", encoding="utf-8") as file:
            file.writelines(f"{g.model_dump_json()}\n" for g in islice(graphs, size - stored))
        if previous:
            shutil.copy(previous, store)
        time, peak = command("ingest", file.name, "--db", store)
        runs.append((time / (size - stored), peak))
        stored, previous = size, store
    row("`ingest` of all the graphs, per report", *zip(*runs, strict=True))


def copy_to_postgres(store: str, name: str) -> str:
    server = make_url(os.environ["TEST_POSTGRES_URL"]).set(drivername="postgresql+psycopg")
    with create_engine(server, isolation_level="AUTOCOMMIT").connect() as admin:
        admin.exec_driver_sql(f"CREATE DATABASE {name}")
    url = server.set(database=name).render_as_string(hide_password=False)
    with (
        closing(Store(store)) as old,
        closing(Store(url, create=True)) as new,
        old.read() as source,
        new.write() as target,
    ):
        for table in schema.metadata.sorted_tables:
            with target.connection.cursor().copy(f"COPY {table.name} FROM STDIN") as copy:
                for values in source.execute(table.select()):
                    copy.write_row(values)
        target.exec_driver_sql("ANALYZE")
    return url


def commands(stores: Stores, pending: Path) -> None:
    for name, arguments in {
        "`show`, the most reported actor": ("show", HUB),
        "`show`, a rare actor": ("show", RARE),
        "`search`, the most reported actor": ("search", HUB),
        "`verify`, a report": ("verify", pending),
    }.items():
        row(name, *zip(*(command(*arguments, "--db", s) for s in stores.values()), strict=True))


def exports(stores: Stores, _: Path) -> None:
    for format in ("json", "stix"):
        runs = [command("export", "--format", format, "--db", s) for s in stores.values()]
        each = [time / size for (time, _), size in zip(runs, stores, strict=True)]
        row(f"`export --format {format}`, per report", each, [peak for _, peak in runs])


def api(stores: Stores, _: Path) -> None:
    new = list(islice(invented_reports(Catalog.load(), seed=1), NEW_REPORTS))
    addresses = [graph.iocs[0].value for graph in islice(invented_reports(Catalog.load()), 40)]
    with ExitStack() as stack:
        looms = [stack.enter_context(Loom(store)) for store in stores.values()]

        def timed(job: Callable[[Loom, Any], object], cases: Iterable[object]) -> list[float]:
            def once(loom: Loom, case: object) -> float:
                processes = [os.getpid(), *database_processes(loom)]
                return milliseconds(partial(job, loom, case), processes)[0]

            # The first run loads the model and fills the caches.
            return medians([[once(loom, case) for loom in looms] for case in cases][1:])

        for name, job, cases in (
            ("`loom.add`, a text to extract", Loom.add, [graph.report for graph in new]),
            ("`loom.remove`", Loom.remove, [graph.report.id for graph in new]),
            ("`loom.show`, an indicator", Loom.show, addresses),
            ("`loom.show`, a rare actor", Loom.show, [RARE] * REPEATS),
            ("`loom.search`, an indicator", Loom.search, addresses),
            ("`loom.search`, the most reported actor", Loom.search, [HUB] * REPEATS),
            ("`loom.search`, common words", Loom.search, ["responders found"] * REPEATS),
            ("`loom.verify`, a report", Loom.verify, [_pending(n) for n in range(VERIFIED)]),
            ("`loom.verify_claim`", Loom.verify_claim, [_claim(n) for n in range(VERIFIED)]),
        ):
            row(name, timed(job, cases))
        times = timed(Loom.show, [HUB] * REPEATS)
        row("`loom.show`, the most reported actor", times)
        naming = [len(loom.show(HUB)[0].graph.reports) for loom in looms]
        row("The same, per report that it quotes", map(truediv, times, naming))


PARTS = {part.__name__: part for part in (api, commands, exports)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--sizes", type=int, nargs=2, default=(1000, 10_000))
    parser.add_argument("--only", nargs="*", choices=[*PARTS, "web"], default=[*PARTS, "web"])
    parser.add_argument("--postgres", action="store_true", help="time the API and the views on it")
    options = parser.parse_args()
    os.environ["OMP_NUM_THREADS"] = "1"
    options.folder.mkdir(parents=True, exist_ok=True)
    stores = {size: str(options.folder / f"{size}.db") for size in options.sizes}
    print("| CPU milliseconds | {:,} reports | {:,} reports | Ratio | Peak |".format(*stores))
    print("|---|---|---|---|---|", flush=True)
    if not all(Path(store).exists() for store in stores.values()):
        build(stores)
    if options.postgres:
        stores = {
            size: copy_to_postgres(store, f"archive_{size}") for size, store in stores.items()
        }
    pending = options.folder / "pending.txt"
    pending.write_text(_pending(1).text, "utf-8")
    for name, part in PARTS.items():
        # A command's share of a database server's time ends with its connection, unmeasured.
        if name in options.only and (part is api or not options.postgres):
            part(stores, pending)
    if "web" in options.only:
        print()
        print_table(list(stores.values()))


if __name__ == "__main__":
    main()
