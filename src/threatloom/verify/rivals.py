"""Refutation by substitution: the claim is true of another date, number or name than its own."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from threatloom.verify.exact import Comparison
from threatloom.verify.exclusion import identified, is_of_one_event
from threatloom.verify.library import Library
from threatloom.verify.names import AGENT_TYPES, Name, capitalised, subjects
from threatloom.verify.retrieval import Hit, Query

SENTENCES, NAMES_EACH = 3, 2


@dataclass(frozen=True)
class Rival:
    """If `hit` supports this other `query`, it refutes the claim."""

    query: Query
    hit: Hit
    reason: str


def rivals(query: Query, hits: Sequence[Hit], library: Library) -> Iterator[Rival]:
    for hit in hits[:SENTENCES]:
        for claimed, stated in _swaps(query, hit, library):
            text = query.text.replace(claimed, stated)
            names = tuple(library.names_in(text))
            if not subjects(names):
                names = (*(n for n in subjects(query.names) if n.text not in claimed), *names)
            other = replace(query, text=text, names=names, triples=())
            if Comparison(other, [hit], library.catalog).mismatch() is None:
                yield Rival(other, hit, f"it says {stated}, not {claimed}")


def _swaps(query: Query, hit: Hit, library: Library) -> Iterator[tuple[str, str]]:
    if is_of_one_event(query.text):
        mismatch = Comparison(query, [hit], library.catalog).mismatch()
        if mismatch and mismatch.values:
            yield mismatch.values
    if not (text := identified(query.text)):
        return
    claimed = next((n for n in query.names if n.text in text), Name(text, "other"))
    if claimed.is_in(hit.text):
        return
    names = library.names_in(hit.text)
    if claimed.type in AGENT_TYPES:
        others = [name.text for name in names if name.type in AGENT_TYPES]
        others += [hit.document.excerpt(hit.number, None).topic]
    else:
        others = [" ".join(words) for start, words in capitalised(hit.text) if start]
    unclaimed = [o for o in others if o and not any(name.is_in(o) for name in query.names)]
    yield from ((text, other) for other in list(dict.fromkeys(unclaimed))[:NAMES_EACH])
