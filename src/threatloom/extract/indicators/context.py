"""What a report's layout and wording say about the values in it."""

import re
from bisect import bisect_right
from functools import cached_property
from typing import Literal

from threatloom.extract.indicators.known import site_of
from threatloom.extract.indicators.mention import Mention, before
from threatloom.model.report import Report

Section = Literal["indicators", "references", "body"]

_HEADING = re.compile(
    r"""\n[#*=\d.\ ]{0,12}+(?i:(?:(?:appendix|annex|table)\ ?\w{0,3}\W{1,4})?(?:
        (?P<indicators>(?:[\w&/-]{1,20}\ ){0,3}(?:iocs?|indicators?|observables)\b[^\n.]{0,50}
            |(?:c2s?|c&c|command.and.control|network|malicious)(?:\ (?:servers?|domains?|urls?|ips?))?
            |domains|urls|ip\ addresses|hashes)
      | (?P<references>references?|sources|bibliography|(?:foot|end)notes|works\ cited|see\ also
            |(?:further|related|recommended)\ \w+|(?:additional\ )?resources|about\ [^\n.]{2,50}
            |contact(?:\ us|\ information)?|acknowledge?ments?|disclaimer)
      | (?P<body>conclusions?|summary|mitigations?|recommendations?|(?:mitre\ )?att&ck[^\n.]{0,30}
            |(?:technical\ )?(?:analysis|details)|detections?|yara[^\n.]{0,20}|attribution)
    ))[:*\ ]{0,4}(?=\n)""",
    re.VERBOSE,
)
_SENTENCE_END = re.compile(r"[.!?] (?=[A-Z])|\n\n")
_HOSTILE = re.compile(
    r"\b(?:c2s?|c&c|cnc|command.and.control|beacon|call(?:s|ed|ing)?.?(?:back|home)|exfiltrat"
    r"|download(?:s|ed|ing|string|file)|payload|(?:second|next).stage|phishing (?:page|site|domain|link|url)"
    r"|malicious (?:domain|url|site|server|link|host)|(?:attacker|actor).controlled|resolv(?:e|ing)"
    r"|connect(?:s|ed|ing|ions?)? (?:back )?to|contact(?:s|ed|ing)|communicat|redirect|register(?:ed|ing)"
    r"|host(?:ed|ing|s)\b|retriev|fetch|upload(?:s|ed|ing)|sen[dt]s? |checks? in|dead.drop|wget|curl|ransom)"
)
_CITING = re.compile(
    r"(?:\b(?:see|refer to|according to|visit|follow us|(?:read|learn|find out) more|available (?:at|on|from|here)"
    r"|(?:more|further|additional) (?:information|details)|(?:published|documented|described|reported) (?:at|by|in|on)"
    r"|contact (?:us|our|the)|e-?mail us|reach (?:us|out)|report (?:it|incidents?)|questions|inquiries)\b[^\n]{0,70}"
    r"|(?:source|references?|ref|author|credit)\W{1,5}|\]\(|(?:^|\n)\[\d{1,3}\][^\n]{0,200})$"
)
_INNOCENT = re.compile(
    r"\b(?:legitimate|benign|genuine|official|clean|impersonat\w+|mimic\w*|spoof(?:s|ing)|imitat\w+"
    r"|typosquat(?:s|ting)(?: on| of)?|(?:masquerad\w+|pos(?:es?|ing)) as|resembl\w+)"
    r"(?: (?:the|a|an|real|web|domain|site|website|url|name|portal|of|service|address|is))*[ :(“\"']+$"
)
_PRESS_MAILBOX = re.compile(r"(?:press|media|pr|sales|marketing|privacy|soc|cert|csirt|psirt)@")
_MASTHEAD = 400


class Context:
    def __init__(self, report: Report, text: str, mentions: list[Mention]) -> None:
        self._report = report
        self._text = text
        self._hosts = [mention for mention in mentions if mention.type in ("domain", "url")]

    def section(self, mention: Mention) -> Section:
        starts, sections = self._sections
        return sections[bisect_right(starts, mention.start) - 1]

    def is_hostile(self, mention: Mention) -> bool:
        """Whether its sentence speaks of what attackers do with a host."""
        tail = _SENTENCE_END.split(self._text[mention.end : mention.end + 100])[0]
        return bool(_HOSTILE.search(f"{self._lead(mention)} {tail.lower()}"))

    def is_cited(self, mention: Mention) -> bool:
        """Whether the reader is sent there."""
        lead = self._lead(mention)
        citing = _CITING.search(lead)
        is_link = lead.endswith("](")
        return is_link or bool(citing and not _HOSTILE.search(lead[citing.start() :])) or bool(_PRESS_MAILBOX.match(mention.value))

    def is_called_innocent(self, mention: Mention) -> bool:
        return bool(_INNOCENT.search(before(self._text, mention.start, 50).lower()))

    def is_listed(self, mention: Mention) -> bool:
        """Whether it stands in a list or table of indicators."""
        return self.section(mention) == "indicators" and not self.is_cited(mention)

    def is_publishers(self, host: str) -> bool:
        site = site_of(host)
        return site in self._own_sites or site.partition(".")[0].replace("-", "") in self._own_names

    @cached_property
    def defangs(self) -> bool:
        """Whether the author's habit is to defang, so that a live link means a harmless one."""
        return len({mention.host for mention in self._hosts if mention.defanged}) >= 2

    def _lead(self, mention: Mention) -> str:
        return _SENTENCE_END.split(before(self._text, mention.start, 200))[-1].lower()

    @cached_property
    def _sections(self) -> tuple[list[int], list[Section]]:
        starts: list[int] = [0]
        sections: list[Section] = ["body"]
        for heading in _HEADING.finditer(f"\n{self._text}"):
            starts.append(heading.start())
            sections.append("indicators" if heading["indicators"] else "references" if heading["references"] else "body")
        return starts, sections

    @cached_property
    def _own_sites(self) -> set[str]:
        """Where the report came from, and the address that a printed page has under its title."""
        sites = {site_of(host) for host in re.findall(r"^https?://([^/:?#]+)", self._report.source.lower())}
        for mention in self._hosts[:1]:
            is_masthead = 0 < mention.start < _MASTHEAD < len(self._text) // 3
            if is_masthead and not mention.defanged and self.section(mention) == "body" and not self.is_hostile(mention):
                is_alone = self._text[mention.start - 1] == "\n"
                if is_alone or not mention.value.startswith("http") and mention.type == "url":
                    sites.add(site_of(mention.host))
        return sites

    @cached_property
    def _own_names(self) -> set[str]:
        words = re.findall(r"[a-z0-9]+", (self._report.publisher or "").lower())
        return {"".join(words[:count]) for count in range(1, len(words) + 1)}
