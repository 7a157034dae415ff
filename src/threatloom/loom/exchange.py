"""Exports."""

import io
from collections.abc import Iterable
from pathlib import Path
from typing import IO, Any

from pydantic import ValidationError

from threatloom.export import FORMATS, Filters, Graph, Job, write
from threatloom.export.wording import title
from threatloom.files import whole_file, whole_stream
from threatloom.loom.lookup import Lookup
from threatloom.model.errors import ThreatloomError, first_fault
from threatloom.store.scope import EVERYTHING, Scope
from threatloom.store.stream import Stream


class Exchange(Lookup):
    """`format` is one of `export.FORMATS`; `filters` are the fields of `export.Filters`."""

    def export(
        self, format: str, scope: Scope = EVERYTHING, *, around: Iterable[str] = (), **filters: Any
    ) -> bytes:
        """The merged graph, or the part around some named nodes."""
        out = io.BytesIO()
        self._export(out, format, scope, list(around), _checked(format, filters))
        return out.getvalue()

    def export_to(
        self,
        target: str | Path | IO[bytes],
        format: str,
        scope: Scope = EVERYTHING,
        *,
        around: Iterable[str] = (),
        **filters: Any,
    ) -> list[str]:
        """The same in little memory, whole or not at all. Returns warnings of what was left out."""
        checked = _checked(format, filters)
        path = Path(target) if isinstance(target, str | Path) else None
        if path and path.resolve() == Path(self.store.name).resolve():
            raise ThreatloomError(f"{path} is the store itself")
        saving = (
            whole_file(Path(target)) if isinstance(target, str | Path) else whole_stream(target)
        )
        try:
            with saving as out:
                return self._export(out, format, scope, list(around), checked)
        except BrokenPipeError:
            raise
        except OSError as error:
            raise ThreatloomError(f"{path or 'cannot export'}: {error.strerror}") from error

    def _export(
        self, out: IO[bytes], format: str, scope: Scope, around: list[str], filters: Filters
    ) -> list[str]:
        part = self.graph(scope, around=around) if around else None
        with self.store.read() as db:
            graph: Graph = part or Stream(db, scope)
            named = around or [title(report) for report in graph.reports if scope.reports]
            job = Job(graph, self.catalog, filters, ", ".join(named) or "All reports")
            write(job, format, out)
        if not job.reports:
            job.warnings.append("no report is in scope, so the export is empty")
        return job.warnings


def _checked(format: str, filters: dict[str, Any]) -> Filters:
    if format not in FORMATS:
        raise ThreatloomError(f"there is no format {format}; choose from {', '.join(FORMATS)}")
    given = {key: value for key, value in filters.items() if value not in (None, (), [])}
    if unused := sorted(given.keys() - FORMATS[format].filters):
        raise ThreatloomError(f"the {format} format cannot be filtered by {', '.join(unused)}")
    try:
        return Filters(**given)
    except ValidationError as error:
        raise ThreatloomError(first_fault(error)) from error
