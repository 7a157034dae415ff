"""Our own matcher: it knows that Cozy Bear is APT29, and that it is not Fancy Bear."""

import re
from functools import cache

from threatloom.audit.corpus import Triple
from threatloom.audit.lexical import normalise, stem
from threatloom.audit.vocabulary import relation_of
from threatloom.catalog import Catalog, name_key
from threatloom.catalog.entries import ATTACK
from threatloom.model.ontology import GENERIC_RELATIONS

_WORD = re.compile(r"[^\W\d_]+|\d+(?:\.\d+)*")
_FILLER = frozenset("the a an of to in on for and or with by s its their".split())
_DESCRIPTORS = frozenset(
    "actor apt attack backdoor botnet campaign cve family flaw gang group hack loader malware "
    "operate operation ransomware rat sector stealer team threat tool trojan variant vulnerability"
    .split()
)  # fmt: skip
_NEAR_RELATIONS = ({"uses", "drops", "delivers"}, {"exploits", "targets"}, {"exploits", "uses"})
_ACTIONS = frozenset({"uses", "targets", "exploits", "delivers", "drops"})


class AliasTest:
    def __init__(self, catalog: Catalog) -> None:
        self._catalog = catalog
        self._entries = cache(self._look_up)

    def __call__(self, a: Triple, b: Triple) -> str | None:
        relations = {relation_of(a), relation_of(b)}
        is_vague = bool(relations & GENERIC_RELATIONS)
        if not (is_vague or len(relations) == 1 or any(relations <= n for n in _NEAR_RELATIONS)):
            return None
        ours, theirs = _doer_first(a), _doer_first(b)
        for ends in (theirs, theirs[::-1]) if is_vague else (theirs,):
            subject = self.same_name(ours[0], ends[0])
            if subject and (target := self.same_name(ours[1], ends[1])):
                return f"subject: {subject}; object: {target}; {' and '.join(sorted(relations))}"
        return None

    def same_name(self, first: str, second: str) -> str | None:
        if _words(first) and _words(first) == _words(second):
            return "the same name"
        ours, theirs = self._entries(first), self._entries(second)
        if ours and theirs:
            shared = min(ours & theirs, default=None)
            by_attack = [{e for e in entries if e[0] == ATTACK} for entries in (ours, theirs)]
            is_disputed = all(by_attack) and not by_attack[0] & by_attack[1]
            return f"{shared[1]} in {shared[0]}" if shared and not is_disputed else None
        shorter, longer = sorted(
            (set(_words(name)) - _DESCRIPTORS for name in (first, second)), key=len
        )
        is_worded = any(word.isalpha() for word in shorter)
        if shorter and (shorter == longer if not is_worded else shorter <= longer):
            return "one name holds the other" if 3 * len(shorter) >= len(longer) else None
        return None

    def _look_up(self, name: str) -> frozenset[tuple[str, str]]:
        """ "The LockBit ransomware" is looked up as LockBit."""
        words = normalise(name).split()
        entries = self._catalog.lookup(" ".join(words))
        while not entries and len(words) > 1 and stem(name_key(words.pop())) in _DESCRIPTORS:
            entries = self._catalog.lookup(" ".join(words))
        return frozenset((known.source, known.name) for known in entries)


def _words(name: str) -> list[str]:
    return [stem(word) for word in _WORD.findall(name.lower()) if word not in _FILLER]


def _doer_first(triple: Triple) -> tuple[str, str]:
    is_passive = triple.schema_relation is None and triple.relation.lower().endswith((" by", "_by"))
    if is_passive and relation_of(triple) in _ACTIONS:
        return triple.object, triple.subject
    return triple.subject, triple.object
