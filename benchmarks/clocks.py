"""CPU time, which other work on the machine disturbs least. Linux only."""

import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterable
from contextlib import suppress

from threatloom import Loom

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


def milliseconds(work: Callable[[], object], *groups: Iterable[int]) -> list[float]:
    """What each group of process ids spent meanwhile."""
    before = [_spent(group) for group in groups]
    work()
    return [1000 * sum(now - then[pid] for pid, now in _spent(then).items()) for then in before]


def database_processes(loom: Loom) -> list[int]:
    """Those of a PostgreSQL server on this machine that work on the store."""
    with loom.store.read() as db:
        query = "SELECT pid FROM pg_stat_activity WHERE datname = current_database()"
        return list(db.exec_driver_sql(query).scalars()) if db.dialect.name != "sqlite" else []


def medians(runs: Iterable[Iterable[float]]) -> list[float]:
    return [statistics.median(column) for column in zip(*runs, strict=True)]


def _spent(pids: Iterable[int]) -> dict[int, float]:
    spent = {}
    for pid in pids:
        with suppress(OSError):  # it has ended
            spent[pid] = time.clock_gettime(~pid << 3 | 2)  # as clock_getcpuclockid(3) names it
    return spent
