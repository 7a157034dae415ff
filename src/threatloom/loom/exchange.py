"""Exports."""

from collections.abc import Iterable

from threatloom import export
from threatloom.loom.lookup import Lookup
from threatloom.store.scope import EVERYTHING, Scope


class Exchange(Lookup):
    def export(
        self, format: str, scope: Scope = EVERYTHING, *, around: Iterable[str] = ()
    ) -> bytes:
        """The merged graph, or the part around some named nodes, in one of `export.FORMATS`."""
        return export.render(self.graph(scope, around=around), format, self.catalog)
