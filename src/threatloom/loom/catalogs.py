"""Keeping the catalogue up to date."""

from collections.abc import Iterable

from threatloom.catalog import SourceInfo
from threatloom.loom.wiring import Wiring
from threatloom.model.errors import InputError


class Catalogs(Wiring):
    def update_catalog(self, sources: Iterable[str] = ()) -> list[SourceInfo | InputError]:
        """From official sources by name, files, folders or URLs; by default, all official ones."""
        from threatloom.catalog.update import update

        results = list(update(sources))
        self._forget_catalog()
        return results

    def reset_catalog(self) -> int:
        """Goes back to the built-in catalogue, and returns how many updates were deleted."""
        from threatloom.catalog.update import reset

        self._forget_catalog()
        return reset()

    def _forget_catalog(self) -> None:
        for part in ("catalog", "embedded", "extractor", "merge_judge", "consolidator"):
            vars(self).pop(part, None)
