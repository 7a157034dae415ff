"""What a report's own words say about names: that two are one, or only that they overlap."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence, Set
from itertools import product
from typing import NamedTuple

from ahocorasick_rs import AhoCorasick

from threatloom.catalog import name_key
from threatloom.consolidate import phrasing
from threatloom.consolidate.forms import CODE_NAMED, as_acronym, initials, split_words
from threatloom.consolidate.names import Verdict
from threatloom.consolidate.wording import vendors
from threatloom.model.graph import Entity, ReportGraph
from threatloom.model.merged import Signal
from threatloom.model.ontology import EntityType
from threatloom.model.references import is_placeholder
from threatloom.model.report import Span
from threatloom.read.sentences import split_sentences

MEANINGS: dict[Signal, tuple[float, str, Verdict]] = {
    "stated": (0.95, "a report says that they are the same", "same"),
    "implied": (0.8, "a report gives one as another name for the other", "same"),
    "extracted": (0.6, "the engine read one as an alias of the other, but is unsure", "doubtful"),
    "overlap": (0.5, "a report says that they overlap, or may be the same", "related"),
}
_SURE_ALIAS = 0.9
_NOT_A_NAME = re.compile(r"(?i)CVE-|[GS]\d{4}$|(?:the|an?|it|in|this|APT|RAT)$")
_OVERLAP_REACH = 80
_LEAD_REACH = 400

Names = dict[EntityType, str]
"""What one spelling in the text stands for: "Black Basta" may be both a gang and its malware."""
Item = Names | str
"""An entity, or a name that only this sentence gives."""
Found = tuple[Item, Item, Signal]


class Statement(NamedTuple):
    type: EntityType
    names: tuple[str, str]
    signal: Signal
    evidence: tuple[Span, ...]


def find_statements(graph: ReportGraph, entities: Sequence[Entity]) -> list[Statement]:
    """From the text, and from `alias_of` relations between names that the text did not settle."""
    found = list(_Reader(graph.report.text, entities).statements()) if entities else []
    read = {frozenset(statement.names) for statement in found}
    by_id = {entity.id: entity for entity in entities}
    for relation in graph.relations:
        a, b = by_id.get(relation.subject), by_id.get(relation.object)
        is_alias = relation.relation == "alias_of"
        if is_alias and a and b and a.type == b.type and frozenset((a.name, b.name)) not in read:
            signal: Signal = "implied" if relation.confidence >= _SURE_ALIAS else "extracted"
            signal = "overlap" if relation.hedge else signal
            found.append(Statement(a.type, (a.name, b.name), signal, relation.evidence))
    return found


class _Reader:
    def __init__(self, text: str, entities: Sequence[Entity]) -> None:
        self._text = text
        spellings: dict[str, Names] = defaultdict(dict)
        for entity in sorted(entities, key=lambda entity: entity.name):
            spellings[_lower(phrasing.DECORATION.sub("", entity.name))][entity.type] = entity.name
        spellings.pop("", None)
        self._names = list(spellings.values())[: phrasing.SLOTS]
        self._finder = AhoCorasick(list(spellings)[: phrasing.SLOTS])
        self._before = ""

    def statements(self) -> Iterator[Statement]:
        spans = [Span(start=start, end=end) for start, end in split_sentences(self._text)]
        for previous, span in zip([None, *spans], spans, strict=False):
            if not phrasing.WORTH_READING.search(self._text, span.start, span.end):
                continue
            line = self._skeleton(span)
            self._before = self._skeleton(previous) if previous else ""
            for pattern in (self._cued, self._bracketed, self._absorbed, self._overlapping):
                for a, b, signal in pattern(line):
                    for kind, names in _typed(a, b):
                        yield Statement(kind, names, signal, (span,))

    def _skeleton(self, span: Span) -> str:
        text = " ".join(phrasing.DECORATION.sub("", self._text[span.start : span.end]).split())
        matches = self._finder.find_matches_as_indexes(_lower(text), overlapping=True)
        pieces, done = [], 0
        for number, start, end in sorted(matches, key=lambda match: (match[1], -match[2])):
            is_whole = not text[start - 1 : start].isalnum() and not text[end : end + 1].isalnum()
            is_spelt = (
                not text[start:end].islower() or text[start:end] in self._names[number].values()
            )
            if start >= done and is_whole and is_spelt:
                pieces += [text[done:start], chr(phrasing.FIRST_SLOT + number)]
                done = end
        return "".join(pieces) + text[done:]

    def _cued(self, line: str) -> Iterator[Found]:
        """ "X, also known as Y and Z", "Microsoft tracks X as Y"."""
        for cue in phrasing.CUE.finditer(line):
            items, end = self._list(line, cue.end())
            lead, listed = line[: cue.start()][-_LEAD_REACH:], line[cue.start() : end]
            another = bool(cue["short"] or cue["other"] or phrasing.IS_ANOTHER.search(cue[0]))
            is_denied = phrasing.NEGATION.search(lead[-12:]) or phrasing.IS_MISTAKEN.search(cue[0])
            if not items or "respectively" in line or is_denied:
                continue
            is_hedged = phrasing.IS_HEDGED.search(lead[-30:] + cue[0])
            signal: Signal = "overlap" if is_hedged else "stated"
            first = next((item for item in items if isinstance(item, dict)), None)
            is_credited = bool(phrasing.BY_VENDOR.search(listed))
            head = self._head(lead, cue, another, is_credited)
            if not head or (first and first.keys().isdisjoint(self._slot(head))):
                bare = self._only(lead, first.keys() if first else CODE_NAMED)
                head = self._head(bare, cue, another, is_credited) or head
            if head:
                before, _, gap = lead.rpartition(head)
                if lead.count("(") <= lead.count(")") and phrasing.IN_A_SERIES.search(before):
                    items = items[:1]
                # "A subgroup of X, also known as Y" may be giving either of them the name.
                if gap.endswith(", ") and phrasing.OFFSHOOT_OF.search(before):
                    signal = "overlap"
                yield from ((self._item(head), item, signal) for item in items)
                continue
            opens = another and phrasing.OPENS_SENTENCE.fullmatch(lead)
            subject = phrasing.LATE_SUBJECT.match(line, end) if opens else None
            if subject and subject["name"]:
                yield from ((self._slot(subject["name"]), item, signal) for item in items)
                continue
            refers_back = cue["object"] or subject or phrasing.REFERS_BACK.match(lead)
            implied: Signal = signal if another or is_hedged else "implied"
            # A plain "and" proves nothing: "ties between the actor known as X and Y".
            is_one_list = another or is_credited or " or " in listed
            if first and is_one_list and (refers_back or opens or phrasing.UNNAMED.search(lead)):
                yield from ((first, item, implied) for item in items)
            is_own_name = not another and re.search(r"(?i)\bwe\b", lead)
            if refers_back and not is_own_name and (meant := self._meant(lead, first)):
                yield meant, items[0], implied

    def _head(self, lead: str, cue: re.Match[str], another: bool, is_credited: bool) -> str | None:
        """The slot of the name that the cue gives other names for."""
        if cue["object"]:
            return next(iter(re.findall(phrasing.ENTITY, cue["object"])), None)
        is_coining = phrasing.IS_COINING.search(cue[0])
        by_vendor = phrasing.ACTIVE_HEAD.search(lead) if cue["active"] or is_coining else None
        match = by_vendor if cue["active"] else phrasing.PASSIVE_HEAD.search(lead) or by_vendor
        if another and not match:
            match = phrasing.SUBJECT.search(lead)
        if not match or phrasing.ENDS_ELSEWHERE.search(lead, match.end("name")):
            return None
        if another:
            return match["name"]
        # Without an "also", the cue may name something else: "a PlugX loader called Y".
        is_set_off = bool(match["gap"].strip())
        is_bare = match.end("name") == match.start("gap")
        is_new = is_coining and not (is_bare and (is_credited or match is by_vendor))
        is_part = phrasing.PART_OF.search(lead[: match.start()])
        return match["name"] if is_set_off and not is_new and not is_part else None

    def _only(self, lead: str, types: Set[EntityType]) -> str:
        """With names of other types as mere words: "X, a China-based group", "X Android trojan"."""
        return re.sub(
            phrasing.ENTITY,
            lambda slot: slot[0] if types & self._slot(slot[0]).keys() else "X",
            lead,
        )

    def _meant(self, lead: str, alias: Names | None) -> Names | None:
        """What "the group" stands for, if the sentence before names just one of its type."""
        if not alias or phrasing.RESEMBLANCE.search(self._before):
            return None
        if any(k in alias and new.search(self._before) for k, new in phrasing.INTRODUCES.items()):
            return None
        slots = re.findall(phrasing.ENTITY, re.sub(r"\([^()]*\)", "", self._before + lead))
        named = [self._item(slot) for slot in dict.fromkeys(slots)]
        fitting = [n for n in named if isinstance(n, dict) and n.keys() & alias.keys() & CODE_NAMED]
        return fitting[0] if len(fitting) == 1 else None

    def _bracketed(self, line: str) -> Iterator[Found]:
        """ "X (Y)" and "X/Y", which say less than a cue does, unless Y is X's initials."""
        for match in phrasing.BRACKET.finditer(line):
            head = self._slot(match["name"])
            items, end = self._list(line, match.end())
            for item in items if line[end : end + 1] == ")" else ():
                for kind, (a, b) in _typed(head, item):
                    words = sorted((split_words(a), split_words(b)), key=len)
                    letters = as_acronym(words[0])
                    is_entity = isinstance(item, dict)
                    if letters in initials(words[1]):
                        yield {kind: a}, {kind: b}, "stated"
                    elif is_entity and (
                        kind in CODE_NAMED
                        or (letters and len(words[1]) > 2 and kind == "organization")
                    ):
                        yield (
                            {kind: a},
                            {kind: b},
                            "implied" if len(items) == 1 or kind == "threat_actor" else "overlap",
                        )
        for match in phrasing.SLASH.finditer(line):
            first, *others = map(self._slot, re.findall(phrasing.ENTITY, match[0]))
            for kind, (a, b) in (typed for other in others for typed in _typed(first, other)):
                # A longer run of programs is more often a list of families.
                if kind == "threat_actor" or (kind == "malware" and len(others) == 1):
                    yield {kind: a}, {kind: b}, "implied"

    def _absorbed(self, line: str) -> Iterator[Found]:
        """ "UNC1 and UNC2, which were merged into APT3", "X and Y are the same group"."""
        for match in phrasing.EQUATED.finditer(line):
            if not phrasing.NEGATION.search(said := line[: match.end()]):
                signal: Signal = "overlap" if phrasing.IS_HEDGED.search(said) else "stated"
                yield self._slot(match["name"]), self._slot(match["other"]), signal
        for match in phrasing.ABSORBED.finditer(line):
            new = self._slot(match["new"] or match["into"])
            if "threat_actor" in new and not phrasing.NEGATION.search(line[: match.end()]):
                olds = re.findall(phrasing.ENTITY, match["old"] or match["olds"])
                yield from ((new, self._slot(old), "stated") for old in olds)

    def _overlapping(self, line: str) -> Iterator[Found]:
        for cue in phrasing.OVERLAP.finditer(line):
            lead = re.sub(r"\([^()]*\)", "", line[: cue.start()])
            if phrasing.NEGATION.search(lead[-30:]):
                continue
            tails = list(
                re.compile(phrasing.ENTITY).finditer(line, cue.end(), cue.end() + _OVERLAP_REACH)
            )
            for slot, tail in product(re.findall(phrasing.ENTITY, lead)[::-1], tails):
                head = self._slot(slot)
                if head.keys() & self._slot(tail[0]).keys() & CODE_NAMED:
                    items, _ = self._list(line, tail.start())
                    yield from ((head, i, "overlap") for i in items if isinstance(i, dict))
                    break

    def _list(self, line: str, position: int) -> tuple[list[Item], int]:
        """The names listed from here on, and where the list ends."""
        items: list[Item] = []
        end, is_last = position, False
        while match := phrasing.ITEM.match(line, position):
            item = self._item(match["name"])
            is_clause = isinstance(item, str) and not phrasing.ITEM_END.match(line, match.end())
            has_own_alias = re.match(r" \(?a\.?k\.?a", line[match.end() : match.end() + 8])
            if items and (is_clause or has_own_alias):
                break
            items.append(item)
            end = match.end()
            separator = phrasing.SEPARATOR.match(line, end)
            if not separator or self._is_code_named(separator[0]):
                break
            # After "Y, and" or a finished "Y and Z", the sentence has gone on to something else.
            if " as " not in separator[0] and (
                is_last or (len(items) == 1 and separator[0].startswith(", and"))
            ):
                break
            is_last = " and " in separator[0] and " as " not in separator[0]
            position = separator.end()
        return items, end

    def _is_code_named(self, words: str) -> bool:
        """In "tracks X as Y and Z as W", Z stands where a vendor might."""
        slots = re.findall(phrasing.ENTITY, words)
        return any(self._slot(slot).keys() & CODE_NAMED for slot in slots)

    def _item(self, name: str) -> Item:
        return self._slot(name) if re.fullmatch(phrasing.ENTITY, name) else name

    def _slot(self, character: str) -> Names:
        return self._names[ord(character) - phrasing.FIRST_SLOT]


def _typed(a: Item, b: Item) -> Iterator[tuple[EntityType, tuple[str, str]]]:
    """The two names under each type that they share. A bare name takes the entity's."""
    if isinstance(a, str):
        a, b = b, a
    if isinstance(a, str):
        return
    if isinstance(b, str):
        is_name = not (_NOT_A_NAME.match(b) or is_placeholder(b) or name_key(b) in vendors())
        b = dict.fromkeys(a, b) if is_name and len(b) > 1 else {}
    yield from (
        (kind, (a[kind], b[kind])) for kind in sorted(a.keys() & b.keys()) if a[kind] != b[kind]
    )


def _lower(text: str) -> str:
    return text.replace("İ", "I").lower()  # the one letter whose lower case is longer
