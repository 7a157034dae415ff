"""Extracting a batch's reports ahead of their turn, on other cores or other machines."""

import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import BrokenExecutor, CancelledError, Future
from contextlib import ExitStack
from importlib.metadata import version
from itertools import islice
from pathlib import Path
from typing import Generic, NamedTuple, TypeVar

from threatloom import processes
from threatloom.catalog import Catalog
from threatloom.loom.intake import Extraction, Intake
from threatloom.model.errors import EngineError, EngineStopped, ThreatloomError
from threatloom.model.report import Report, strictest

T = TypeVar("T")

CHARACTERS_PER_WORKER = 100_000  # below this, a worker gains less time than it takes to start
CHARACTERS_PER_REPORT = 400  # what a report costs before its first sentence
AHEAD_PER_WORKER = 8  # so that one long report leaves no worker idle
_MOST_SURVEYED = 2000


class Workers(Generic[T]):
    """`wanted` gives the report that an input needs extracted, if any."""

    def __init__(self, loom: Intake, wanted: Callable[[T], Report | None], vectors: bool) -> None:
        self._loom, self._wanted, self._vectors = loom, wanted, vectors
        self._submit: Callable[[Report], Future[Extraction]] | None = None
        self._room = 0
        self.kept_back = 0
        if loom.settings.scheduler and loom.settings.engine != "embedded":
            raise ThreatloomError("--scheduler is for the embedded engine; try --concurrency")

    def ahead(self, inputs: Iterable[T]) -> Generator[tuple[T, Future[Extraction] | None]]:
        """The inputs in their order. One with no future is left to the caller."""
        settings = self._loom.settings
        # A language model's budget and rate limit are kept by one client, in this process.
        if settings.engine != "embedded" or (settings.jobs == 1 and not settings.scheduler):
            yield from ((each, None) for each in inputs)
            return
        tasks = ((each, self._wanted(each)) for each in inputs)
        under_way: deque[tuple[T, Future[Extraction] | None]] = deque()
        with ExitStack() as stack:
            for first in tasks:
                group = [first]
                if first[1] and not self._submit:
                    group = self._survey(first, tasks, stack)
                for each, report in group:
                    under_way.append((each, self._send(report) if report else None))
                    if len(under_way) > self._room:
                        yield under_way.popleft()
            while under_way:
                yield under_way.popleft()

    def result(self, future: Future[Extraction] | None) -> Extraction | None:
        """None leaves it to the caller, as when the system killed a worker for its memory."""
        try:
            return future.result() if future else None
        except BrokenExecutor:
            return None
        except ThreatloomError:
            raise
        except Exception as error:
            if not self._loom.settings.scheduler:
                raise
            if isinstance(error, CancelledError | OSError):
                raise EngineStopped("the connection to the cluster was lost") from error
            raise EngineError(f"it failed on the cluster: {error!r}") from error

    def _survey(
        self,
        first: tuple[T, Report | None],
        rest: Iterator[tuple[T, Report | None]],
        stack: ExitStack,
    ) -> list[tuple[T, Report | None]]:
        """Read on until it is plain how many workers would pay, and start those."""
        settings, group = self._loom.settings, [first]
        if settings.scheduler:
            recipe = _Recipe(_identity(self._loom), catalog=self._loom.catalog)
            pool, count, recipe = stack.enter_context(processes.cluster(settings.scheduler, recipe))
        else:
            sizes, count, most = [_size(first[1])], 0, settings.jobs
            for task in islice(rest, _MOST_SURVEYED):
                group.append(task)
                sizes += [_size(task[1])] if task[1] else []
                # However many workers there are, the longest report is read by one.
                count = min(len(sizes), (sum(sizes) - max(sizes)) // CHARACTERS_PER_WORKER)
                if count > 1 and count >= (most := most or processes.cores()):
                    break
            if not most or (count := min(count, most)) < 2:
                return group
            recipe = _Recipe(_identity(self._loom), settings.weights)
            try:
                pool = stack.enter_context(processes.local(count, threads=most // count))
            except (OSError, NotImplementedError):  # a sandbox without shared semaphores
                return group
        self._submit = lambda report: pool.submit(_extract, recipe, self._vectors, report)
        self._room = AHEAD_PER_WORKER * count
        return group

    def _send(self, report: Report) -> Future[Extraction] | None:
        settings = self._loom.settings
        # Even a scheduler on this machine may have its workers elsewhere.
        if settings.scheduler and strictest((report.tlp, settings.send_tlp)) != settings.send_tlp:
            self.kept_back += 1
            return None
        try:
            return self._submit(report) if self._submit else None
        except BrokenExecutor:
            return None
        except (OSError, CancelledError) as error:
            failed: Future[Extraction] = Future()
            failed.set_exception(error)
            return failed


def _size(report: Report | None) -> int:
    return len(report.text) + CHARACTERS_PER_REPORT if report else 0


class _Recipe(NamedTuple):
    """A worker uses its own weights and catalogue where these name none."""

    identity: tuple[str, str]
    weights: Path | None = None
    catalog: Catalog | None = None


def _identity(loom: Intake) -> tuple[str, str]:
    """What a worker must have installed, and the catalogue that it is to use."""
    return f"{version('threatloom')} with weights {loom.embedded.fingerprint}", loom.catalog.stamp


_own = threading.local()


def _extract(recipe: _Recipe, vectors: bool, report: Report) -> Extraction:
    """Runs in a worker. An engine remembers its last report, so each thread keeps its own."""
    if getattr(_own, "identity", None) != recipe.identity:
        loom = Intake(engine="embedded", weights=recipe.weights)
        if recipe.catalog:
            loom.catalog = recipe.catalog
        if (found := _identity(loom)[0]) != recipe.identity[0]:
            raise EngineStopped(f"a worker has Threatloom {found}, not {recipe.identity[0]}")
        _own.loom, _own.identity = loom, recipe.identity
    extraction: Extraction = _own.loom.extraction_of(report, vectors=vectors)
    return extraction
