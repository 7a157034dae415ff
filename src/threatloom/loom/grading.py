"""The store's sources, and how reliable users hold them to be."""

from threatloom.consolidate.origins import origin
from threatloom.loom.lookup import Lookup
from threatloom.model.assessment import SOURCE_GRADES, GradedSource
from threatloom.model.errors import NotFoundError, ThreatloomError
from threatloom.store import grades
from threatloom.store.scope import EVERYTHING, Scope


class Grading(Lookup):
    def sources(self, scope: Scope = EVERYTHING) -> list[GradedSource]:
        return sorted(self._sources(scope).values(), key=lambda s: (s.grade, s.name.casefold()))

    def grade_source(self, source: str, grade: str) -> GradedSource:
        """Set the Admiralty reliability, A to F, of a publisher or of a report's publisher."""
        chosen = next((known for known in SOURCE_GRADES if known == grade.strip().upper()), None)
        if chosen is None:
            raise ThreatloomError(f"a source's grade is a letter from A to F, not {grade}")
        known = self._sources(EVERYTHING)
        key = next(filter(known.__contains__, (origin(source, source), source.lower())), None)
        try:
            key = key or grades.source_of(self.report(source))
        except NotFoundError as error:
            raise NotFoundError(f"no publisher is called {source}, and {error}") from None
        with self.store.write() as db:
            grades.write(db, key, chosen)
        return known[key].model_copy(update={"grade": chosen})

    def _sources(self, scope: Scope) -> dict[str, GradedSource]:
        with self.store.read() as db:
            return grades.sources(db, scope)
