"""What a report's layout and wording say about the values in it."""

import re
from bisect import bisect_right
from functools import cached_property

from threatloom.extract.indicators.known import site_of
from threatloom.extract.indicators.mention import Mention, before
from threatloom.extract.indicators.refang import Refanged
from threatloom.model.report import Report

_SHORT_LINE = re.compile(r"\n([^\n]{3,90}+)(?=\n)")
_HEADING = re.compile(
    r"""[#*=\d.\ ]{0,12}+(?:(?:appendix|annex|table)\ ?\w{0,3}\W{1,4})?(?:
        (?P<indicators>(?:[\w&/-]{1,20}+\ ){0,3}
                (?:iocs?|indicators?(?!\ removal)|observables)\b[^.]*
            |(?:c2s?|c&c|command.and.control|network|malicious)
                (?:\ (?:servers?|domains?|urls?|ips?))?
            |domains|urls|ip\ addresses|hashes)
      | (?P<references>references?|sources|bibliography|(?:foot|end)notes|works\ cited|see\ also
            |(?:further|related|recommended)\ (?:reading|posts|articles|content|links|research)
            |(?:additional\ )?resources|about\ [^.]{2,50}
            |contact(?:\ us|\ information)?|acknowledge?ments?|disclaimer)
      | (?P<body>conclusions?|(?:executive\ )?summary|introduction|overview|background|attribution
            |mitigations?|recommendations?|(?:mitre\ )?att&ck[^.]{0,30}|detections?|yara[^.]{0,20}
            |(?:technical\ )?(?:analysis|details))
    )[:*\ ]{0,4}""",
    re.VERBOSE,
)
_SENTENCE_END = re.compile(r"[.!?][ \n](?=[A-Z])|(?<!:)\n\n")
_HOSTILE = re.compile(
    r"""\b(?:c2s?\b|c&c|cnc|command.and.control|beacon|call(?:s|ed|ing)?.?(?:back|home)|exfiltrat
    |download(?:s|ed|ing|string|file)|payload|(?:second|next).stage|(?:attacker|actor).controlled
    |(?:phishing|malicious|fake|rogue|lookalike)\ (?:page|site|website|domain|link|url|server|host)
    |connect(?:s|ed|ing|ions?)?\ (?:back\ )?to|contact(?:s|ed|ing)|communicat|resolv[ei]|redirect
    |register(?:ed|ing)|host(?:ed|ing|s)\b|retriev|fetch|upload(?:s|ed|ing)|sen[dt]s?\ |checks?\ in
    |reach(?:es|ed)\ out|dead.drop|wget|curl|ransom\ note|implant|backdoor|loader|dropper|stealer
    |(?:attacker|actor|operator|intruder|malware)s?\ (?:also\ |then\ |later\ )?us(?:e|ing))""",
    re.VERBOSE,
)
_CITING = re.compile(
    r"""\b(?:refer\ to|follow\ us|inquiries|questions|(?:read|learn|find\ out)\ more|here(?=:)
      |(?:more|further|additional)\ (?:information|details)|report\ (?:it|incidents?)
      |contact\ (?:us|our|your)|(?:e-?mail|reach)\ us|(?<!we\ )(?<!can\ )see(?!\ (?:fig|tab)))
        \b[^\n]{0,70}\n?$
    |(?:\b(?:according\ to|available\ (?:at|on|from)|(?:published|reported)\ (?:at|by|on))
      |(?:^|,\ |please\ )visit)\b[^\n,]{0,25}\n?$
    |\b(?:source|references?|ref|author|credit):\W{1,4}$
    |(?:^|\n)\[\d{1,3}\][^\n]*$""",
    re.VERBOSE,
)
_LINK_TARGET = ("](", "mailto:", "]\n(")
_INNOCENT = re.compile(
    r"""\b(?:(?:legitimate|benign|genuine|official)
        (?:(?:\ [\w’'-]+){0,4}\ (?:domain|site|website|page|portal|service|url|host))?
        (?:\ of(?:\ \w+){1,3})?(?:,\ which\ is|\ at)?
      |(?:impersonat\w+|mimic\w*|spoof(?:s|ing)|imitat\w+|typosquat(?:s|ting)(?:\ on|\ of)?
        |(?:masquerad\w+|pos(?:es?|ing))\ as|resembl\w+)(?:\ the)?(?:\ domain|\ site|\ website)?
    )[\s:,(<“"']+$""",
    re.VERBOSE,
)
_COMPROMISED = re.compile(r"compromis|hijack|hacked|abus|hosted on")
_PUBLIC_MAILBOX = re.compile(r"(?:press|media|pr|marketing|privacy|soc|cert|csirt|psirt)@")
_ARTICLE = re.compile(r"/(?:[a-z0-9]{1,20}+-){3}[a-z0-9-]{1,150}+(?:/|\.html?)?$|/blogs?/[^.]+$")
_ITEM_OPENING = re.compile(r"(?:^|[\n|\t])[*•`\- ]{0,4}$")
_ITEM_CLOSING = re.compile(r"[*` ]{0,3}(?:[\n|\t]|$)")
_MASTHEAD = 400


class Context:
    def __init__(self, report: Report, view: Refanged, mentions: list[Mention]) -> None:
        self._report = report
        self._view = view
        self._text = view.text
        self._sites = [mention for mention in mentions if mention.type in ("domain", "url")]

    def is_listed(self, mention: Mention) -> bool:
        """Whether it stands under a heading that announces indicators."""
        return self._section(mention) == "indicators"

    def is_bare_item(self, mention: Mention) -> bool:
        """A host that fills a list item or a table cell is data: a link would have a scheme."""
        return bool(
            mention.type == "domain"
            and not mention.host.startswith("www.")
            and _ITEM_OPENING.search(before(self._text, mention.start, 6))
            and _ITEM_CLOSING.match(self._text, mention.end)
        )

    def is_hostile(self, mention: Mention) -> bool:
        """Whether its sentence speaks of what attackers do with a host."""
        tail = _SENTENCE_END.split(self._text[mention.end : mention.end + 100])[0]
        return bool(_HOSTILE.search(f"{self._lead(mention)} {tail.lower()}"))

    def is_cited(self, mention: Mention) -> bool:
        """Whether the reader is sent there."""
        lead = self._lead(mention)
        if lead.endswith(_LINK_TARGET) or self._text.startswith("](", mention.end):
            return True
        if _PUBLIC_MAILBOX.match(mention.value):
            return not self.is_listed(mention) and not self.is_hostile(mention)
        if self._section(mention) == "references":
            # Titles in a bibliography are full of hostile words; their links have a scheme.
            return "://" in mention.value or not self.is_hostile(mention)
        is_home_page = mention.type == "url" and mention.is_whole_site and lead.endswith("(")
        if (is_home_page or _ARTICLE.search(mention.value[-200:])) and not self.is_hostile(mention):
            return True
        citing = _CITING.search(lead)
        return bool(citing and (citing[0].lstrip()[0] == "[" or not _HOSTILE.search(citing[0])))

    def is_called_innocent(self, mention: Mention) -> bool:
        lead = self._lead(mention)[-90:]
        return bool(_INNOCENT.search(lead)) and not _COMPROMISED.search(lead)

    def is_publishers(self, host: str) -> bool:
        site = site_of(host)
        return site in self._own_sites or site.partition(".")[0].replace("-", "") in self._own_names

    @cached_property
    def defangs(self) -> bool:
        """Whether the author's habit is to defang, so that a live link means a harmless one."""
        return len({mention.host for mention in self._sites if mention.defanged}) >= 2

    def _lead(self, mention: Mention) -> str:
        return _SENTENCE_END.split(before(self._text, mention.start, 200))[-1].lower()

    def _section(self, mention: Mention) -> str:
        starts, sections = self._sections
        position, _ = self._view.origin(mention.start, mention.end)
        return sections[bisect_right(starts, position) - 1]

    @cached_property
    def _sections(self) -> tuple[list[int], list[str]]:
        """Any heading ends the references; indicators have subheadings of every kind."""
        marked = {block.start for block in self._report.blocks if block.kind == "heading"}
        starts, sections = [0], ["body"]
        for line in _SHORT_LINE.finditer(f"\n{self._report.text}"):
            heading = _HEADING.fullmatch(line[1].lower())
            if heading or (line.start() in marked and sections[-1] == "references"):
                starts.append(line.start())
                sections.append((heading and heading.lastgroup) or "body")
        return starts, sections

    @cached_property
    def _own_sites(self) -> set[str]:
        """Where the report came from, and the address that a saved page has under its title."""
        hosts = re.findall(r"^https?://([^/:?#]+)", self._report.source.lower())
        hosts += [first.host for first in self._sites[:1] if self._is_masthead(first)]
        return set(map(site_of, hosts))

    def _is_masthead(self, mention: Mention) -> bool:
        if not 0 < mention.start < _MASTHEAD < len(self._text) // 3 or mention.defanged:
            return False
        if self.is_listed(mention) or len(self._sites) * 100 > len(self._text):  # A mere list.
            return False
        if self._text.endswith(("\n", "\nurl: ", "\nURL: "), 0, mention.start):
            return not self._lead(mention).rstrip().endswith(":") or mention.type == "url"
        is_article = mention.type == "url" and mention.value.count("-") > 1
        return is_article or (mention.type == "url" and not self.is_hostile(mention))

    @cached_property
    def _own_names(self) -> set[str]:
        words = re.findall(r"[a-z0-9]+", (self._report.publisher or "").lower())
        return {"".join(words[:count]) for count in range(1, len(words) + 1)}
