"""Answer a question from the merged graph's paths and the paragraph graph's sentences."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace

from threatloom.model.assessment import Answer, CitedFact
from threatloom.model.report import Tlp, strictest
from threatloom.store.search import terms
from threatloom.verify.document import Document
from threatloom.verify.engine import Answerer, Unanswered
from threatloom.verify.library import Library
from threatloom.verify.names import AGENT_TYPES, Name, capitalised, spelling_pattern
from threatloom.verify.paths import walk
from threatloom.verify.periods import find_periods
from threatloom.verify.quantities import find_quantities
from threatloom.verify.retrieval import Hit, Method, Query, Retriever

UNKNOWN = "The store does not say."
TELLS = 0.95
"""The retrieval score at which a sentence answers a question."""
# How far below the best a sentence is still quoted in the answer, and still listed under it.
AS_GOOD, RELEVANT = 0.1, 0.3
OF_THE_KIND_ASKED = 0.2
_ASKING = re.compile(
    r"\b(?:what|which|who|whom|whose|where|when|why|how(?: many| much| long)?|do|does|did)\b ?|\?",
    re.IGNORECASE,
)
_WHEN = re.compile(r"^(?:since |until )?when\b|\b(?:what|which) (?:year|month|date)", re.IGNORECASE)
_HOW_MANY = re.compile(r"\bhow (?:many|much|long)\b", re.IGNORECASE)
_TIME_UNIT = re.compile(r"\b(?:long|time|minutes|hours|days|weeks|months|years)\b", re.IGNORECASE)
_IN_WORDS = {
    "attributed_to": "is attributed to", "variant_of": "is a variant of", "located_in": "is in",
    "mitigated_by": "is mitigated by", "associated_with": "is associated with",
    "related_to": "is related to", "alias_of": "is", "communicates_with": "communicates with",
}  # fmt: skip


def answer(question: str, library: Library, answerer: Answerer | None, limit: int) -> Answer:
    names = tuple(library.names_in(question))
    query = Query(_ASKING.sub("", question).strip(), names)
    if stranger := _stranger(question, query, library):
        return Answer(question=question, known=False, text=f"No stored report mentions {stranger}.")
    found = walk(question, names, library)
    # A question about "the group behind X" is put again about each group that the graph finds.
    restated = [_ASKING.sub("", text).strip() for text in found.restated]
    queries = [Query(text, tuple(library.names_in(text))) for text in restated] or [query]
    passages = _passages(question, queries, library, limit)
    least = max(TELLS, passages[0].score - AS_GOOD) if passages else TELLS
    told = [hit for hit in passages[:2] if hit.score >= least and _is_kind_asked(question, hit)]
    is_known = bool(found.answers or told)
    steps = [*found.bridges, *found.answers[: 2 * limit]] if is_known or answerer else []
    if is_known and not answerer:
        passages = [hit for hit in passages if hit.score >= max(least - RELEVANT, TELLS - AS_GOOD)]
    places = [place for step in steps for place in step.places]
    places = list(dict.fromkeys([*places, *((hit.document, hit.number) for hit in passages)]))
    facts = tuple(
        CitedFact(
            **dict(step.triple),
            citations=tuple(places.index(place) + 1 for place in step.places),
            sources=step.sources,
            hedge=step.hedge,
        )
        for step in steps
    )
    if answerer and places:
        excerpts = []
        for document, number in places:
            own = [step.triple for step in steps if (document, number) in step.places]
            ends = [library.name(end) for triple in own for end in (triple.subject, triple.object)]
            tlp = _marking(document, [*names, *filter(None, ends)])
            excerpts.append(replace(document.excerpt(number, query.subject), tlp=tlp))
        try:
            text = answerer.answer(question, excerpts, facts)
        except Unanswered:
            return answer(question, library, None, limit)
    else:
        quotes = [f"“{hit.text}” [{places.index((hit.document, hit.number)) + 1}]" for hit in told]
        text = " ".join(_in_words(facts) + quotes)
    citations = tuple(document.citation(number) for document, number in places)
    markings = [name.tlp for own in (query, *queries) for name in own.names if name.aliases]
    return Answer(
        question=question,
        known=bool(text),
        text=text or UNKNOWN,
        facts=facts,
        citations=citations,
        tlp=strictest([*markings, *(citation.report.tlp for citation in citations)]),
    )


def _marking(document: Document, names: Iterable[Name]) -> Tlp | None:
    """Sent under a name that its report does not use, a sentence reveals another report's alias."""
    borrowed = (n for n in names if not spelling_pattern((n.text,)).search(document.text))
    return strictest([document.info.tlp, *(name.tlp for name in borrowed if name.aliases)])


def _stranger(question: str, query: Query, library: Library) -> str | None:
    """A name in the question that no report holds, under any alias."""
    for name in query.names:
        if not library.reports_on(name):
            return name.text
    known = set(terms(" ".join(name.text for name in query.names)))
    for start, words in capitalised(question):
        phrase = " ".join(words)
        is_name = (start or len(words) > 1) and not (
            phrase.rstrip("s").isupper() and phrase.isalpha()
        )
        unknown = (
            set(terms(phrase)) - known if is_name and not library.catalog.place(phrase) else ()
        )
        if unknown and not any(map(library.holding, unknown)):
            return phrase
    return None


def _passages(question: str, queries: Sequence[Query], library: Library, limit: int) -> list[Hit]:
    """Best first. One that gives the date or the number asked for gains by it."""
    is_specific = bool(_WHEN.search(question) or _HOW_MANY.search(question))
    found = Retriever(library, Method(excerpts=4 * limit)).retrieve(queries)
    hits = [
        Hit(hit.document, hit.number, hit.score + OF_THE_KIND_ASKED * is_wanted)
        for query, own in zip(queries, found, strict=True)
        for hit in own
        if _is_on_topic(query, hit) and not hit.document.sentences[hit.number].is_heading
        for is_wanted in [is_specific and _is_kind_asked(question, hit)]
    ]
    best = {hit.text: hit for hit in sorted(hits, key=lambda hit: hit.score)}
    return sorted(best.values(), key=lambda hit: -hit.score)[:limit]


def _is_on_topic(query: Query, hit: Hit) -> bool:
    agents = [name for name in query.names if name.type in AGENT_TYPES]
    return not agents or any(hit.document.about(name)[hit.number] for name in agents)


def _is_kind_asked(question: str, hit: Hit) -> bool:
    periods = find_periods(hit.text, hit.document.info.published)
    if _WHEN.search(question):
        return bool(periods)
    if _HOW_MANY.search(question):
        numbers = find_quantities(hit.text, [(period.start, period.end) for period in periods])
        is_time = bool(_TIME_UNIT.search(question))
        return any(
            n.units and ("second" in n.units) == is_time
            for n in numbers
            if "percent" not in n.units
        )
    return True


def _in_words(facts: Sequence[CitedFact]) -> list[str]:
    objects = defaultdict(list)
    for fact in facts:
        hedge = f" (“{fact.hedge}”)" if fact.hedge else ""
        numbers = "".join(f"[{number}]" for number in fact.citations)
        objects[fact.subject, fact.relation].append(f"{fact.object}{hedge} {numbers}")
    return [
        f"{subject} {_IN_WORDS.get(relation, relation)} {', '.join(own)}."
        for (subject, relation), own in objects.items()
    ]
