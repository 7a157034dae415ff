"""Indicators of compromise: found with their offsets, refanged, and told from benign mentions."""

from threatloom.extract.indicators.benign import weigh
from threatloom.extract.indicators.context import Context
from threatloom.extract.indicators.mention import Mention
from threatloom.extract.indicators.refang import Refanged
from threatloom.extract.indicators.scan import scan
from threatloom.model.graph import Indicator, Record
from threatloom.model.ontology import IndicatorType
from threatloom.model.report import Report, Span

__all__ = ["find_indicators", "parse_indicator"]

_CASELESS = frozenset({"file_name", "registry_key"})


def find_indicators(report: Report) -> tuple[list[Indicator], list[Record]]:
    """The report's indicators in order of first mention, and a record of each benign value."""
    view = Refanged(report.text)
    mentions = scan(view)
    context = Context(report, view.text, mentions)
    values: dict[tuple[str, str], list[Mention]] = {}
    for mention in mentions:
        key = mention.value.lower() if mention.type in _CASELESS else mention.value
        values.setdefault((mention.type, key), []).append(mention)

    indicators: list[Indicator] = []
    records: list[Record] = []
    for same in values.values():
        kind, value = same[0].type, same[0].value
        spans = [view.origin(mention.start, mention.end) for mention in same]
        verdict = weigh(same, context)
        if verdict.benign_because:
            before = {"type": kind, "value": value, "evidence": [{"start": s, "end": e} for s, e in spans]}
            records.append(Record(rule="benign_indicator", kind="ioc", reason=verdict.benign_because, before=before))
        else:
            indicators.append(
                Indicator(
                    id=f"i{len(indicators) + 1}",
                    type=kind,
                    value=value,
                    evidence=tuple(Span(start=start, end=end) for start, end in spans),
                    confidence=verdict.confidence,
                )
            )
    return indicators, records


def parse_indicator(text: str) -> tuple[IndicatorType, str] | None:
    """The type and canonical value of a text that is one indicator, defanged or not."""
    view = Refanged(text.strip().strip("\"'`"))
    for mention in scan(view):
        rest = view.text[: mention.start] + view.text[mention.end :]
        if not rest.strip("[]/\\.,;:0123456789" if mention.host else "/\\.,;"):
            return mention.type, mention.value
    return None
