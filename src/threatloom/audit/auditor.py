"""The audit's entry points."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from threatloom.audit.ablation import Ablation, ablate
from threatloom.audit.agreement import Agreement, agreement
from threatloom.audit.compare import Comparison, compare
from threatloom.audit.corpus import Uncovered, align
from threatloom.audit.inputs import read_clusters, read_corpus
from threatloom.audit.matchers import DEFAULT_PROTOCOLS, Matchers, TripleJudge
from threatloom.catalog import Catalog
from threatloom.model.errors import InputError, ThreatloomError
from threatloom.model.report import Report, strictest
from threatloom.read import read_bytes

Location = str | Path


class Auditor:
    """`models` is a folder of the protocols' models; `judge` is called if that protocol is run."""

    def __init__(
        self,
        catalog: Catalog,
        *,
        models: Path | None = None,
        judge: Callable[[], TripleJudge] | None = None,
    ) -> None:
        self._catalog = catalog
        self._matchers = Matchers(catalog, models, judge)
        self._defaults = (*DEFAULT_PROTOCOLS, "judge") if judge else DEFAULT_PROTOCOLS

    def compare(
        self,
        gold: Location,
        systems: Sequence[Location],
        protocols: Sequence[str] = (),
        *,
        uncovered: Uncovered = "error",
        merged: Sequence[Location] = (),
        explain: bool = False,
    ) -> Comparison:
        """`merged` holds each system's merged graph; `explain` keeps each triple's decision."""
        labels = read_corpus(Path(gold), gold=True)
        outputs = [replace(read_corpus(path), name=name) for name, path in _named(systems).items()]
        if merged and len(merged) != len(outputs):
            raise ThreatloomError("Give one merged graph for each system, in the same order.")
        for number, path in enumerate(merged):
            clusters = read_clusters(Path(path), outputs[number])
            outputs[number] = replace(outputs[number], clusters=clusters)
        labels, outputs = align(labels, outputs, uncovered)
        if not any(d.triples or d.entities or d.iocs or d.techniques for d in labels.documents):
            raise InputError(str(gold), "holds no labels")
        has_triples = any(document.triples for document in labels.documents)
        matchers, skipped = (
            self._matchers.select(protocols or self._defaults) if has_triples else ([], {})
        )
        return compare(labels, outputs, matchers, skipped, self._catalog, explain=explain)

    def agreement(self, judgements: Location, protocols: Sequence[str] = ()) -> Agreement:
        return agreement(Path(judgements), *self._matchers.select(protocols or self._defaults))

    def ablate(
        self,
        gold: Location,
        drafts: Sequence[Location],
        protocol: str = "three-pass",
        *,
        uncovered: Uncovered = "error",
    ) -> Ablation:
        """Each file of `drafts` is one backbone's unvalidated pass over the gold documents."""
        labels = read_corpus(Path(gold), gold=True)
        if not any(document.triples for document in labels.documents):
            raise InputError(str(gold), "holds no triples")
        (matcher,), _ = self._matchers.select([protocol])
        backbones = {
            name: ablate(labels, path, matcher, self._catalog, uncovered)
            for name, path in _named(drafts).items()
        }
        return Ablation(gold=labels.name, matcher=matcher.label, backbones=backbones)

    @staticmethod
    def reports(gold: Location) -> list[Report]:
        """The gold documents' texts, for an engine to read."""
        documents = read_corpus(Path(gold), gold=True).documents
        if bare := [document.id for document in documents if not document.text.strip()]:
            raise InputError(str(gold), f"holds no text for the document {bare[0]}")
        return [
            report.model_copy(update={"tlp": strictest((report.tlp, document.tlp))})
            for document in documents
            for report in read_bytes(document.text.encode(), f"{document.id}.txt")
        ]


def _named(locations: Sequence[Location]) -> dict[str, Path]:
    """By file stem, or by the path as given where stems collide."""
    paths = [Path(location) for location in locations]
    if repeated := [path for path, times in Counter(paths).items() if times > 1]:
        raise ThreatloomError(f"{repeated[0]} is given twice.")
    stems = Counter(path.stem for path in paths)
    return {path.stem if path.stem and stems[path.stem] == 1 else str(path): path for path in paths}
