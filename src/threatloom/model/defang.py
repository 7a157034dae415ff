"""Indicators made safe to show: nothing a terminal, mail client or chat would turn into a link."""

import re

from threatloom.model.ontology import IndicatorType

_URL = re.compile(r"(?:([A-Za-z][\w+.-]*)://)?([^/?#]*)(.*)", re.DOTALL)
_SAFE_SCHEMES = {"http": "hxxp", "https": "hxxps", "ftp": "fxp"}


def defang(type: IndicatorType | str, value: str) -> str:
    """Types that nothing can follow, such as hashes and paths, are returned as they are."""
    if type in ("ipv4", "domain", "email"):
        return value.replace(".", "[.]").replace("@", "[@]")
    if type == "ipv6":
        return value.replace(":", "[:]")
    if type == "url":
        scheme, host, rest = _URL.findall(value)[0]
        prefix = f"{_SAFE_SCHEMES.get(scheme, scheme)}[://]" if scheme else ""
        # A redirector's query can hold a second link.
        return f"{prefix}{host.replace('.', '[.]')}{rest.replace('://', '[://]')}"
    return value
