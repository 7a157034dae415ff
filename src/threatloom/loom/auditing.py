"""Scoring extractors."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from threatloom.loom.batches import Progress
from threatloom.loom.intake import Intake
from threatloom.model.errors import ThreatloomError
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

    def _triple_judge(self) -> "TripleJudge":
        from threatloom.audit import TripleJudge

        if not isinstance(self.extractor, TripleJudge):
            raise ThreatloomError(f"The {self.settings.engine} engine cannot judge triples.")
        return self.extractor
