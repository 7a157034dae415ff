"""What a server needs: files that arrive as bytes, and look-ups that leave neighbours out."""

from threatloom import read
from threatloom.loom.checking import one_report
from threatloom.loom.intake import Intake, Overrides
from threatloom.model.errors import InputError
from threatloom.model.merged import Link, MergedNode, Profile
from threatloom.model.outcome import Failure, IngestSummary
from threatloom.model.report import Report
from threatloom.store import queue, view
from threatloom.store.scope import EVERYTHING, Scope


class Browsing(Intake):
    def ingest_bytes(
        self, data: bytes, name: str, overrides: Overrides | None = None
    ) -> IngestSummary:
        """Like `ingest`, for one file's content. `name` is never opened or fetched."""
        done, errors = [], []
        try:
            is_graphs = read.holds_graphs(name)
            for item in read.read_graphs(name, data) if is_graphs else read.read_bytes(data, name):
                if isinstance(item, InputError):
                    errors.append(item)
                else:
                    done.append(self.add(item, overrides or Overrides()))
        except InputError as error:
            errors.append(error)
        failures = tuple(Failure(source=error.source, cause=error.cause) for error in errors)
        return IngestSummary(reports=tuple(done), failures=failures)

    def read_pending(self, data: bytes, name: str) -> Report:
        """The one report in a file's content, to be verified."""
        return one_report(name, data)

    def profiles(self, name: str, scope: Scope = EVERYTHING) -> list[Profile]:
        """Like `show`, but a name that the store does not know is an error."""
        with self.store.read() as db:
            return self._profiles(db, self._require(db, name, scope), scope)

    def named(self, name: str, scope: Scope = EVERYTHING) -> list[MergedNode]:
        """The nodes that `show` would profile, without their edges."""
        with self.store.read() as db:
            ids = self._find(db, name, scope)
            nodes = view.around(db, ids, scope, neighbours=False).nodes()
        return [nodes[node] for node in ids]

    def links_between(self, first: str, second: str) -> tuple[Link, ...]:
        """Every reason to think two entities, given by id, related or the same."""
        with self.store.read() as db:
            return view.around(db, (first, second), neighbours=False).links

    def doubt_count(self) -> int:
        with self.store.read() as db:
            return len(queue.waiting(db))
