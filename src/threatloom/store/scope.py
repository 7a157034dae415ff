"""Which reports a view may draw on."""

from dataclasses import dataclass
from typing import Any

from sqlalchemy import ColumnElement, Select, bindparam, or_, select

from threatloom.model.report import TLP_LEVELS, Tlp
from threatloom.store.schema import reports


@dataclass(frozen=True)
class Scope:
    """A view is what the store would show if it held only these reports. Unmarked ones pass."""

    reports: frozenset[str] | None = None
    max_tlp: Tlp | None = None

    def restrict(
        self, query: Select[*tuple[Any, ...]], report_id: ColumnElement[str]
    ) -> Select[*tuple[Any, ...]]:
        if self.reports is not None:
            # Written into the statement, as there may be more than a database will bind.
            ids: Any = bindparam(None, sorted(self.reports), expanding=True, literal_execute=True)
            query = query.where(report_id.in_(ids))
        if self.max_tlp:
            marked = reports.alias()
            allowed = TLP_LEVELS[: TLP_LEVELS.index(self.max_tlp) + 1]
            passes = or_(marked.c.tlp.is_(None), marked.c.tlp.in_(allowed))
            query = query.where(select(marked).where(marked.c.id == report_id, passes).exists())
        return query


EVERYTHING = Scope()
