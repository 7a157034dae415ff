"""Indicators of compromise: found with their offsets, refanged, and told from benign mentions."""

import re
from collections import defaultdict

from threatloom.extract.indicators.benign import weigh
from threatloom.extract.indicators.context import Context
from threatloom.extract.indicators.known import SYSTEM_FILES
from threatloom.extract.indicators.mention import Mention
from threatloom.extract.indicators.refang import Refanged
from threatloom.extract.indicators.scan import scan
from threatloom.model.defang import defang
from threatloom.model.graph import Indicator, Record
from threatloom.model.ontology import IndicatorType
from threatloom.model.report import Report, Span

__all__ = ["defang_text", "find_indicators", "locate_indicators", "parse_indicator"]

_AFTER_VALUE = re.compile(r"\]?(?::\d{1,5}|/\d{1,2})?[/\\]?[.,;]?")


def find_indicators(report: Report) -> tuple[list[Indicator], list[Record]]:
    """The report's indicators in order of first mention, and a record of each benign value."""
    view = Refanged(report.text)
    mentions = scan(view)
    context = Context(report, view, mentions)
    indicators: list[Indicator] = []
    records: list[Record] = []
    for same in _by_value(mentions):
        kind, value = same[0].type, same[0].value
        spans = sorted(view.origin(mention.start, mention.end) for mention in same)
        evidence = [{"start": start, "end": end} for start, end in spans]
        fields: dict[str, object] = {"type": kind, "value": value, "evidence": evidence}
        confidence, reason = weigh(same, context)
        if reason:
            record = {"rule": "benign_indicator", "kind": "ioc", "reason": reason, "before": fields}
            records.append(Record.model_validate(record))
        else:
            fields |= {"id": f"i{len(indicators) + 1}", "confidence": confidence}
            indicators.append(Indicator.model_validate(fields))
    return indicators, records


def parse_indicator(text: str) -> tuple[IndicatorType, str] | None:
    """The type and canonical value of a text that is one indicator, defanged or not."""
    view = Refanged(text.strip().strip("\"'`"))
    for mention in scan(view):
        is_whole = view.text[: mention.start] in ("", "[")
        if is_whole and _AFTER_VALUE.fullmatch(view.text, mention.end):
            return mention.type, mention.value
    return None


def locate_indicators(text: str) -> list[tuple[Span, IndicatorType, str]]:
    """Everything that has an indicator's shape, benign or not, with its canonical value."""
    view = Refanged(text)
    placed = ((view.origin(mention.start, mention.end), mention) for mention in scan(view))
    return [(Span(start=start, end=end), m.type, m.value) for (start, end), m in placed]


def defang_text(text: str) -> str:
    """Prose with each of its addresses defanged, and the rest as written."""
    view, pieces, done = Refanged(text), [], 0
    for mention in scan(view):
        start, end = view.origin(mention.start, mention.end)
        written = view.text[mention.start : mention.end]
        if start >= done and (safe := defang(mention.type, written)) != written:
            pieces += [text[done:start], safe]
            done = end
    return "".join([*pieces, text[done:]])


def _by_value(mentions: list[Mention]) -> list[list[Mention]]:
    """A file that the report gives one path for is the same file when it is named for short."""
    groups: dict[tuple[str, str], list[Mention]] = defaultdict(list)
    for mention in mentions:
        ignores_case = mention.type == "file_name" or "\\" in mention.value
        groups[mention.type, mention.value.lower() if ignores_case else mention.value].append(
            mention
        )
    paths: dict[str, list[list[Mention]]] = defaultdict(list)
    for (kind, value), group in groups.items():
        if kind == "file_path":
            paths[value.replace("\\", "/").rpartition("/")[2].lower()].append(group)
    for name, (path, *others) in paths.items():
        if not others and name not in SYSTEM_FILES:
            path += groups.pop(("file_name", name), [])
    return list(groups.values())
