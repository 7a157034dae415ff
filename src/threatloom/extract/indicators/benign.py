"""Whether a value is an indicator or only a benign mention."""

import ipaddress
from typing import NamedTuple

from threatloom.extract.indicators.mention import Mention
from threatloom.extract.indicators.refang import Refanged
from threatloom.model.report import Report


class Verdict(NamedTuple):
    confidence: float
    reason: str = ""

    @property
    def is_benign(self) -> bool:
        return bool(self.reason)


class Judge:
    def __init__(self, report: Report, view: Refanged, mentions: list[Mention]) -> None:
        self._defangs = any(m.defanged for m in mentions)

    def weigh(self, mentions: list[Mention]) -> Verdict:
        first = mentions[0]
        if all(m.lookalike for m in mentions):
            return Verdict(0, first.lookalike)
        if first.type in ("ipv4", "ipv6"):
            is_public = ipaddress.ip_address(first.value).is_global
            return Verdict(0.9) if is_public else Verdict(0, "a private or reserved address")
        if first.host and self._defangs and not any(m.defanged for m in mentions):
            return Verdict(0, "left live in a report that defangs its indicators")
        return Verdict(0.9)
