"""A report that discusses something refutes any claim that it first appeared afterwards."""

import re
from collections.abc import Iterator

from threatloom.verify.library import Library
from threatloom.verify.periods import NO_YEAR
from threatloom.verify.retrieval import Hit, Query
from threatloom.verify.verdicts import Finding

CONFIDENCE = 0.99
_KIND = r"(?: (?:group|gang|malware|ransomware|loader|trojan|botnet|backdoor|exploit kit))?"
_SEEN = r"(?:seen|observed|spotted|detected|discovered|identified|reported|documented)"
_BEGAN = (
    rf"(?:(?:first )?(?:emerged|appeared|surfaced)|was (?:first|originally) {_SEEN}|was founded"
    r"|(?:began|started) (?:operating|operations)|made its (?:debut|first appearance)|debuted)"
    r"(?: in the wild| by (?:security )?researchers)? (?:in|on|around|during) "
)


def predating(query: Query, library: Library) -> Iterator[Finding]:
    if not (subject := query.subject) or not query.periods:
        return
    opening = rf"(?:The )?{re.escape(subject.text)}{_KIND} {_BEGAN}"
    period = query.periods[0]
    if period.last.year == NO_YEAR or not re.fullmatch(opening, query.text[: period.start]):
        return
    for report in library.latest(library.reports_on(subject), 1, before=period.first):
        document = library.document(report)
        if True in (spelt := document.spelling(subject)):
            reason = f"it was published on {document.info.published}, before the claimed date"
            yield Finding((Hit(document, spelt.index(True), 0),), "refutes", CONFIDENCE, reason)
