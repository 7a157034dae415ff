"""Executors: worker processes on this machine, or a Dask cluster's.

A new worker imports this before anything heavy, so it imports little itself.
"""

import os
import signal
import sys
from collections.abc import Iterator
from concurrent.futures import Executor
from contextlib import ExitStack, contextmanager, suppress
from multiprocessing import Pipe, current_process, resource_tracker
from multiprocessing.connection import Connection
from threading import Thread
from typing import Any, TypeVar

from threatloom.model.errors import EngineStopped

T = TypeVar("T")

CLUSTER_WAIT_SECONDS = 30
_THREAD_LIMITS = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "RAYON_NUM_THREADS")


def cores() -> int:
    """Those that this process may use, within a container's quota. A daemon may start none."""
    from loky import cpu_count

    return 1 if current_process().daemon else int(cpu_count(only_physical_cores=True))


@contextmanager
def local(workers: int, threads: int) -> Iterator[Executor]:
    """Unlike the standard pool's, these workers do not run the caller's script again."""
    from loky import ProcessPoolExecutor

    limits = dict.fromkeys(_THREAD_LIMITS, str(threads))
    lifeline, held = Pipe(duplex=False)
    with lifeline, held:
        pool = ProcessPoolExecutor(workers, initializer=_follow, initargs=(lifeline,), env=limits)
        try:
            with _deaf_children():
                pool.submit(_same, None)  # the first task starts them all
            yield pool
        finally:
            with suppress(RuntimeError):  # Ctrl-C came while it was starting
                pool.shutdown(kill_workers=True)


@contextmanager
def cluster(address: str, shared: T) -> Iterator[tuple[Executor, int, T]]:
    """Its executor, its threads, and a stand-in that sends `shared` once to each worker."""
    try:
        from distributed import Client
    except ImportError as error:
        raise EngineStopped("--scheduler needs `pip install threatloom[cluster]`") from error
    connect: Any = Client  # Dask's client is not typed
    with ExitStack() as stack:
        try:
            client = connect(address, timeout=CLUSTER_WAIT_SECONDS, set_as_default=False)
            stack.enter_context(client)
            client.wait_for_workers(1, CLUSTER_WAIT_SECONDS)
        except (OSError, ValueError, RuntimeError) as error:
            raise EngineStopped(f"the cluster at {address} cannot be used: {error}") from error
        # Scattered data would die with its worker, but a task's result is made again.
        stand_in = client.submit(_same, shared, pure=False)
        yield client.get_executor(pure=False), sum(client.nthreads().values()), stand_in


@contextmanager
def _deaf_children() -> Iterator[None]:
    """Ctrl-C reaches the whole process group. Those started meanwhile never receive it."""
    if sys.platform == "win32":
        yield
        return
    resource_tracker.ensure_running()  # which would lift the mask if it started later
    before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _same(value: T) -> T:
    return value


def _follow(lifeline: Connection) -> None:
    """Leave Ctrl-C to the parent, and end with it even if it is killed."""

    def wait() -> None:
        with suppress(EOFError, OSError):
            lifeline.recv()
        os._exit(0)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    Thread(target=wait, daemon=True).start()
