"""KGV's first three stages by rule, from the pending report's own graph."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence

from threatloom.model.assessment import Dimension, Triple
from threatloom.model.facts import edge_parts
from threatloom.model.graph import Attachment, Entity, Node, Relation, ReportGraph
from threatloom.model.report import Span
from threatloom.read.sentences import split_sentences
from threatloom.store.search import terms
from threatloom.verify.names import AGENT_TYPES, SUBJECT_TYPES, capitalised, spelling_pattern
from threatloom.verify.periods import find_periods
from threatloom.verify.splitting import split

BRIEF = 20
"""In a text of no more sentences than this, every statement is a point."""
FEWEST_WORDS = 3
_BOILERPLATE = re.compile(
    r"^(?:fig(?:ure|\.)|table|image|source:|by:|note:|tags?:|TLP\b|copyright|©|disclaimer"
    r"|see |read |learn |click |visit |contact |subscribe|sign up|follow us|thanks? "
    r"|(?:do not|ensure|enable|enforce|apply|patch|update|block|monitor|review|implement|use"
    r"|disable|restrict|keep|consider|install|train|reset|hunt|check|search|report) )"
    r"|\b(?:we|is|are) (?:\w+ly )?(?:recommend|advise|urge|encourage)|\bshould\b"
    r"|\b(?:in )?this (?:blog|post|article|report|advisory|section)\b[^.]{0,12}"
    r" (?:we|will|provides?|describes?|details?|covers?|discuss)|all rights reserved"
    r"|\bcustomers (?:are|receive|remain) protect|\b(?:our|the) newsletter|\bprivacy policy"
    r"|\b(?:we|researchers) (?:expect|anticipate|will)\b|\b(?:screenshot|figure) (?:below|above)\b"
    r"|\bfor more (?:information|details)",
    re.IGNORECASE,
)
_SOURCE = re.compile(
    r"\b(?:attribut\w+|behind|work of|(?:run|operated|developed|backed|sponsored|controlled) by"
    r"|(?:linked|tied|connected) to|ties to|known as|aka|alias\w*|another name|tracked as"
    r"|motivat\w+|state-sponsored|based in|operates? (?:from|out of|for)|on behalf of"
    r"|responsib\w+|culprit"
    r"|\w+-(?:speaking|based|nexus|linked) (?:\w+ )?(?:group|actor|crew|gang)|operator of"
    r"|is an? (?:[\w-]+,? ){0,4}(?:group|actor|crew|gang|outfit))\b",
    re.IGNORECASE,
)
_TIMING = re.compile(
    r"\b(?:since|first|earliest|beg[aiu]n\w*|start\w*|emerg\w+|appear\w*|debut|active|return\w*"
    r"|resurfac\w+|resum\w+|ended|ceased|until|discover\w+|disclos\w+|announc\w+|by)\b",
    re.IGNORECASE,
)
_ACTOR_WORDS = r"(?:threat )?(?:group|actors?|attackers?|adversary|gang|operators|crew|hackers)"
_MALWARE_WORDS = r"(?:malware|ransomware|backdoor|trojan|implant|loader|stealer|botnet|RAT|worm)"
_REFERENCE = re.compile(
    r"(?:^|(?<=, ))(?:(?P<it>[Ii]t(?! (?:is|was|seems|appears|remains) (?:\w+ ){0,2}(?:that|to)\b)"
    r"|[Tt]hey)\b(?P<is>'s)?|(?P<its>[Ii]ts|[Tt]heir)\b)"
    rf"|\b(?:[Tt]he|[Tt]his) (?:(?P<threat_actor>{_ACTOR_WORDS})|(?P<malware>{_MALWARE_WORDS})"
    r"|(?P<vulnerability>vulnerability|flaw|bug))\b"
    r"(?! (?:that|which|who|known|tracked|behind|[A-Z]))"
)
_LEADS_TO_SUBJECT = re.compile(r"(?:[^,]{2,40}, )?(?:[Tt]he )?")
_SINGULAR = {"have": " has", "are": " is", "were": " was"}
_STANDS_FOR = {
    "threat_actor": {"threat_actor"},
    "malware": {"malware", "tool"},
    "vulnerability": {"vulnerability", "cve"},
    None: SUBJECT_TYPES,
}


class _Mentions:
    """A report's nodes by where it mentions them."""

    def __init__(self, nodes: Iterable[Node]) -> None:
        placed = ((span.start, node) for node in nodes for span in node.evidence)
        self._placed = sorted(placed, key=lambda entry: entry[0])
        self._starts = [start for start, _ in self._placed]

    def within(self, start: int, end: int) -> list[Node]:
        inside = self._placed[bisect_left(self._starts, start) : bisect_left(self._starts, end)]
        return [node for _, node in inside]


class RuleReader:
    def key_points(self, pending: ReportGraph, sentences: Sequence[Span]) -> list[Dimension | None]:
        report, mentions = pending.report, _Mentions(pending.nodes().values())
        starts = [block.start for block in report.blocks]

        def dimension(span: Span) -> Dimension | None:
            text, block = report.quote(span), bisect_right(starts, span.start)
            kind = report.blocks[block - 1].kind if block else "paragraph"
            if kind in ("table", "code") or not _is_statement(text, len(sentences) == 1):
                return None
            types = {node.type for node in mentions.within(span.start, span.end)}
            is_about_threat = bool(types & SUBJECT_TYPES or _REFERENCE.search(text))
            has_detail = len(types - {"other"}) > 1 or "technique" in types or find_periods(text)
            if len(sentences) > BRIEF and not (
                is_about_threat and (has_detail or _SOURCE.search(text))
            ):
                return None
            return dimension_of(text)

        return list(map(dimension, sentences))

    def split_claims(self, pending: ReportGraph, points: Sequence[Span]) -> list[list[str]]:
        mentions = _Mentions((*pending.entities, *pending.iocs))
        claims = []
        for point in points:
            text = _resolved(pending, point, mentions)
            names = [" ".join(words) for _, words in capitalised(text)]
            names += [
                node.name
                for node in mentions.within(point.start, point.end)
                if node.type != "other"
            ]
            claims.append(split(text, names))
        return claims

    def claim_triples(self, pending: ReportGraph, claims: Sequence[str]) -> list[list[Triple]]:
        """The edges of the report's graph that come from the claim's sentence and that it keeps."""
        nodes, report = pending.nodes(), pending.report
        every: tuple[Relation | Attachment, ...] = (*pending.relations, *pending.attachments)
        stated = [
            (set(terms(report.quote(span))), edge_parts(edge))
            for edge in every
            for span in edge.evidence
        ]
        found = []
        for claim in claims:
            words = set(terms(claim))
            triples = [
                Triple(
                    subject=nodes[a].name, relation=relation, object=b if is_step else nodes[b].name
                )
                for sentence, (a, relation, b) in stated
                if len(words - sentence) <= min(2, len(words) // 3)
                for is_step in [nodes[b].type == "technique"]
                if all(
                    words.issuperset(terms(nodes[end].name)) for end in ([a] if is_step else [a, b])
                )
            ]
            found.append(list(dict.fromkeys(triples)))
        return found


def dimension_of(sentence: str) -> Dimension:
    periods = find_periods(sentence)
    ends_with_date = periods and len(sentence) - periods[-1].end < 3
    if periods and (ends_with_date or _TIMING.search(sentence)) and not _SOURCE.search(sentence):
        return "time"
    return "source" if _SOURCE.search(sentence) else "method"


def _is_statement(text: str, is_alone: bool) -> bool:
    is_finished = is_alone or text.rstrip("\"'”’)]0123456789[").endswith((".", "!"))
    return is_finished and len(text.split()) >= FEWEST_WORDS and not _BOILERPLATE.search(text)


def _resolved(pending: ReportGraph, point: Span, mentions: _Mentions) -> str:
    """With a name for its first "it" or "the group", unless it has named such a thing by then."""
    text = pending.report.quote(point)
    if not (reference := _REFERENCE.search(text)):
        return text
    kind = next((kind for kind in _STANDS_FOR if kind and reference[kind]), None)
    end = point.end if kind else point.start + reference.start()

    def fitting(start: int, end: int) -> list[Node]:
        found = mentions.within(start, end)
        return [n for n in found if n.type in _STANDS_FOR[kind] and not n.name.islower()]

    earlier = fitting(0, point.start)
    if fitting(point.start, end) or not earlier:
        return text
    if not (name := _antecedent(pending, earlier, point.start, is_pronoun=kind is None)):
        return text
    name += "'s" if reference["its"] else ""
    rest = text[reference.end() :]
    rest = re.sub(r"^ (have|are|were)\b", lambda verb: _SINGULAR[verb[1]], rest)
    return text[: reference.start()] + name + (" is" if reference["is"] else "") + rest


def _antecedent(pending: ReportGraph, earlier: Sequence[Node], start: int, is_pronoun: bool) -> str:
    """The last named subject of a sentence. A pronoun looks past no other subject."""
    before = pending.report.text[max(start - 2000, 0) : start]
    names = spelling_pattern(tuple(sorted({node.name for node in earlier[-40:]})))
    for first, last in reversed(split_sentences(before)):
        found = names.search(before, first, last)
        if found and _LEADS_TO_SUBJECT.fullmatch(before, first, found.start()):
            return found[0]
        if is_pronoun and not _REFERENCE.match(before[first:last]):
            return ""
    agents = [node for node in earlier if isinstance(node, Entity) and node.type in AGENT_TYPES]
    return max(agents or earlier, key=lambda node: len(node.evidence)).name
