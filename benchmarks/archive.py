"""The commands, the API and the web views on stores of 1,000 and of 10,000 short reports.

    python -m benchmarks.archive FOLDER [--sizes SMALL LARGE] [--only PART...]

The stores are made in FOLDER, by importing the graphs of `benchmarks.growth`, and are used again
if they are there. Times are CPU times, and the two stores take turns.
"""

import argparse
import os
import shutil
import statistics
import subprocess
import sys
from collections.abc import Iterable, Sequence
from contextlib import ExitStack
from functools import partial
from itertools import islice
from pathlib import Path

from benchmarks.growth import coined, invented_reports, milliseconds
from threatloom import Loom
from threatloom.catalog import Catalog

NEW_REPORTS = 40
HUB, RARE = coined("actor", 1), coined("actor", 300)
CLAIM = f"{HUB} sent {coined('malware', 1)} to staff of {coined('victim', 1)}."
# Linux counts a parent's memory in a child's `ru_maxrss`, so a small process stands between.
_MEASURE = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
used = resource.getrusage(resource.RUSAGE_CHILDREN)
print(1000 * (used.ru_utime + used.ru_stime), used.ru_maxrss / 1024)
"""
THREATLOOM = [sys.executable, "-m", "threatloom.cli"]


def command(*arguments: object) -> tuple[float, float]:
    """Its CPU milliseconds and its peak megabytes."""
    line = [sys.executable, "-S", "-c", _MEASURE, *THREATLOOM, *map(str, arguments)]
    time, peak = map(float, subprocess.check_output(line).split())
    return time, peak


def row(name: str, times: Iterable[float], peaks: Sequence[float] = ()) -> None:
    small, large = times
    memory = f"{peaks[-1]:,.0f} MB" if peaks else ""
    print(f"| {name} | {small:,.1f} | {large:,.1f} | {large / small:.2f} | {memory} |", flush=True)


def build(stores: dict[int, Path]) -> None:
    graphs, stored, runs, previous = invented_reports(Catalog.load()), 0, [], None
    for size, store in stores.items():
        with store.with_suffix(".jsonl").open("w", encoding="utf-8") as file:
            file.writelines(f"{g.model_dump_json()}\n" for g in islice(graphs, size - stored))
        if previous:
            shutil.copy(previous, store)
        time, peak = command("ingest", file.name, "--db", store)
        runs.append((time / (size - stored), peak))
        stored, previous = size, store
    row("`ingest` of all the graphs, per report", *zip(*runs, strict=True))


def commands(stores: dict[int, Path], pending: Path) -> None:
    for name, arguments in {
        "`show`, the most reported actor": ("show", HUB),
        "`show`, a rare actor": ("show", RARE),
        "`search`, the most reported actor": ("search", HUB),
        "`verify`, a report": ("verify", pending),
    }.items():
        row(name, *zip(*(command(*arguments, "--db", s) for s in stores.values()), strict=True))


def exports(stores: dict[int, Path], _: Path) -> None:
    for format in ("json", "stix"):
        runs = [command("export", "--format", format, "--db", s) for s in stores.values()]
        each = [time / size for (time, _), size in zip(runs, stores, strict=True)]
        row(f"`export --format {format}`, per report", each, [peak for _, peak in runs])


def api(stores: dict[int, Path], pending: Path) -> None:
    new = list(islice(invented_reports(Catalog.load(), seed=1), NEW_REPORTS))
    with ExitStack() as stack:
        looms = [stack.enter_context(Loom(store)) for store in stores.values()]

        def timed(name: str, job: object, cases: Iterable[object]) -> None:
            runs = [[milliseconds(partial(job, loom, case)) for loom in looms] for case in cases]
            # The first run loads the model and fills the caches.
            row(name, map(statistics.median, zip(*runs[1:], strict=True)))

        timed("`loom.add`, a text to extract", Loom.add, [graph.report for graph in new])
        timed("`loom.remove`", Loom.remove, [graph.report.id for graph in new])
        timed("`loom.show`, the most reported actor", Loom.show, [HUB] * 3)
        timed("`loom.show`, a rare actor", Loom.show, [RARE] * 4)
        timed("`loom.search`, the most reported actor", Loom.search, [HUB] * 4)
        timed("`loom.search`, common words", Loom.search, ["responders found"] * 4)
        timed("`loom.verify`, a report", Loom.verify, [pending] * 3)
        timed("`loom.verify_claim`", Loom.verify_claim, [CLAIM] * 3)


def web(stores: dict[int, Path], _: Path) -> None:
    from fastapi.testclient import TestClient

    from benchmarks import web as views
    from threatloom.web import create_app, warm_up

    with ExitStack() as stack:
        sites = []
        for store in stores.values():
            app = create_app(loom := stack.enter_context(Loom(store)))
            warm_up(app)
            client = stack.enter_context(TestClient(app, base_url="http://localhost"))
            sites.append((client, views.cases(loom)))
        for view in sites[0][1]:
            slowest = (max(views.milliseconds(c, a) for a in cases[view]) for c, cases in sites)
            row(f"Web: {view}", slowest)


PARTS = {part.__name__: part for part in (api, commands, exports, web)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--sizes", type=int, nargs=2, default=(1000, 10_000))
    parser.add_argument("--only", nargs="*", choices=PARTS, default=PARTS)
    options = parser.parse_args()
    os.environ["OMP_NUM_THREADS"] = "1"
    options.folder.mkdir(parents=True, exist_ok=True)
    stores = {size: options.folder / f"{size}.db" for size in options.sizes}
    print("| CPU milliseconds | {:,} reports | {:,} reports | Ratio | Peak |".format(*stores))
    print("|---|---|---|---|---|", flush=True)
    if not all(store.exists() for store in stores.values()):
        build(stores)
    pending = options.folder / "pending.txt"
    pending.write_text(f"{CLAIM} In March 2025, {RARE} attacked banks in Chile.", "utf-8")
    for part in options.only:
        PARTS[part](stores, pending)


if __name__ == "__main__":
    main()
