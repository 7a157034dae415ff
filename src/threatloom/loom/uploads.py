"""Files that arrive as bytes, as a server gets them."""

from threatloom import read
from threatloom.loom.checking import one_report
from threatloom.loom.intake import NO_OVERRIDES, Intake, Overrides
from threatloom.model.errors import InputError
from threatloom.model.outcome import Failure, IngestSummary
from threatloom.model.report import Report


class Uploads(Intake):
    def ingest_bytes(
        self, data: bytes, name: str, overrides: Overrides = NO_OVERRIDES
    ) -> IngestSummary:
        """Like `ingest`, for one file's content. `name` is never opened or fetched."""
        done, errors = [], []
        try:
            is_graphs = read.holds_graphs(name)
            for item in read.read_graphs(name, data) if is_graphs else read.read_bytes(data, name):
                if isinstance(item, InputError):
                    errors.append(item)
                else:
                    done.append(self.add(item, overrides))
        except InputError as error:
            errors.append(error)
        return IngestSummary(reports=tuple(done), failures=tuple(map(Failure.of, errors)))

    def read_pending(self, data: bytes, name: str) -> Report:
        """The one report in a file's content, to be verified."""
        return one_report(name, data)
