"""How reports, quotes, hedges and markings are put in formats that have only text for them."""

import re
from collections.abc import Iterable, Mapping
from pathlib import PureWindowsPath
from urllib.parse import quote as percent_encode

from threatloom.model.merged import Assertion, ReportInfo, Support
from threatloom.model.report import marking

# Line breaks, and all that XML forbids or a terminal obeys.
_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ufffe\uffff]+")
_WEB_ADDRESS = re.compile(r"(https?://)(?:[^/?#]*@)?(.+)", re.IGNORECASE)
_URL = re.compile(r"(?:([A-Za-z][A-Za-z0-9+.-]*)://)?([^/?#]*)([^#]*)#?(.*)", re.DOTALL)
_LEGAL = "%/:?&=@+,;~!$'()*"
_STRAY_PERCENT = re.compile("%(?![0-9A-Fa-f]{2})")


def flat(text: str) -> str:
    return _UNPRINTABLE.sub(" ", text)


def address(report: ReportInfo) -> str | None:
    """Where a report from the web is, without any password."""
    found = _WEB_ADDRESS.fullmatch(report.source)
    return uri(found[1] + found[2]) if found else None


def uri(url: str) -> str:
    """As RFC 3986 wants it. Reports leave out schemes, and write `/<victim id>/` in paths."""
    scheme, host, rest, fragment = _URL.findall(url)[0]
    host = percent_encode(host, safe=_LEGAL + ("[]" if host.startswith("[") else ""))
    rest, fragment = (percent_encode(part, safe=_LEGAL) for part in (rest, fragment))
    return _STRAY_PERCENT.sub(
        "%25", f"{scheme or 'http'}://{host}{rest}{fragment and '#'}{fragment}"
    )


def title(report: ReportInfo) -> str:
    """The folders of the analyst's machine are nobody else's business."""
    name = report.title or address(report) or PureWindowsPath(report.source).name
    return flat(name) or report.id


def quotes(support: Support) -> str:
    return " … ".join(quote.text for quote in support.evidence)


def hedge_of(support: Support) -> str | None:
    return support.hedge if isinstance(support, Assertion) else None


def hedged(text: str, hedge: str | None) -> str:
    return f"[hedged: {hedge}] {text}" if hedge else text


def statement(subject: str, relation: str, target: str, hedge: str | None = None) -> str:
    return hedged(f"{subject} {relation.replace('_', ' ')} {target}", hedge)


def citations(supports: Iterable[Support], reports: Mapping[str, ReportInfo]) -> list[str]:
    """A line for each report's words, with who said so, when, and under which marking."""
    lines = []
    for support in supports:
        report = reports[support.report]
        facts = (report.publisher, title(report), report.published, marking(report.tlp))
        cited = f"“{quotes(support)}” ({', '.join(str(fact) for fact in facts if fact)})"
        lines.append(flat(hedged(cited, hedge_of(support))))
    return list(dict.fromkeys(lines))


def attack_url(attack_id: str) -> str:
    section = {"T": "techniques", "G": "groups", "S": "software", "C": "campaigns"}[attack_id[0]]
    return f"https://attack.mitre.org/{section}/{attack_id.replace('.', '/')}"
