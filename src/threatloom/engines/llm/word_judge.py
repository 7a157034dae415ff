"""In place of a model that agrees to everything: the least that the words themselves show."""

from collections.abc import Sequence

from threatloom.catalog import Catalog
from threatloom.engines.llm.replies import ACCEPTED
from threatloom.extract.engine import AttachmentQuestion
from threatloom.extract.locator import Locator
from threatloom.model.graph import Entity, Indicator
from threatloom.model.report import Report, Span
from threatloom.store.search import terms


class WordJudge:
    def __init__(self, catalog: Catalog, report: Report) -> None:
        self._catalog, self._report = catalog, report
        self.locator = Locator(report)

    def entities(self, entities: Sequence[Entity]) -> list[float]:
        return [ACCEPTED] * len(entities)

    def indicators(self, indicators: Sequence[Indicator]) -> list[float]:
        return [indicator.confidence for indicator in indicators]

    def techniques(self, sightings: Sequence[tuple[str, Sequence[Span]]]) -> list[float]:
        """Such a model guesses ids, so the passage must hold a word of the technique's name."""
        return [ACCEPTED * self._echoes(*sighting) for sighting in sightings]

    def attachments(self, asked: Sequence[AttachmentQuestion]) -> list[float]:
        return [0 if question.central else ACCEPTED for question in asked]

    def _echoes(self, technique: str, spans: Sequence[Span]) -> bool:
        known, text = self._catalog.technique(technique), " ".join(map(self._report.quote, spans))
        return bool(known and set(terms(known.name)).intersection(terms(text)))
