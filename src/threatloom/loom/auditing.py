"""Scoring extractors, and keeping the catalogue up to date."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from threatloom.catalog import SourceInfo
from threatloom.loom.batches import Progress
from threatloom.loom.intake import Intake
from threatloom.model.errors import InputError, ThreatloomError
from threatloom.model.graph import ReportGraph

if TYPE_CHECKING:
    from threatloom.audit import Auditor, TripleJudge


class Auditing(Intake):
    def auditor(self, models: Path | None = None) -> "Auditor":
        """Its `compare`, `agreement` and `ablate` are the audit commands."""
        from threatloom.audit import Auditor

        judge = None if self.settings.engine == "embedded" else self._triple_judge
        return Auditor(self.catalog, models=models, judge=judge)

    def extract_gold(
        self, gold: str | Path, *, draft: bool = False, progress: Progress | None = None
    ) -> Iterator[ReportGraph]:
        """Our engine's graphs of a benchmark's texts; with `draft`, before validation."""
        reports = self.auditor().reports(gold)
        for done, report in enumerate(reports):
            if progress:
                progress(done, len(reports), report.source)
            yield self.draft_of(report) if draft else self.graph_of(report)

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

    def _triple_judge(self) -> "TripleJudge":
        from threatloom.audit import TripleJudge

        if not isinstance(self.extractor, TripleJudge):
            raise ThreatloomError(f"The {self.settings.engine} engine cannot judge triples.")
        return self.extractor
