"""Answer a question from the merged graph's paths and the paragraph graph's sentences."""

import re
from collections import defaultdict
from collections.abc import Sequence

from threatloom.model.assessment import Answer, CitedFact
from threatloom.model.report import strictest
from threatloom.store.search import terms
from threatloom.verify.engine import Answerer
from threatloom.verify.library import Library
from threatloom.verify.names import AGENT_TYPES, capitalised
from threatloom.verify.paths import Step, walk
from threatloom.verify.periods import find_periods
from threatloom.verify.quantities import find_quantities
from threatloom.verify.retrieval import Hit, Method, Query, Retriever

UNKNOWN = "The store does not say."
LEAST_SCORE = 0.95
BRIDGES = 2
_ASKING = re.compile(
    r"\b(?:what|which|who|whom|whose|where|when|why|how(?: many| much| long)?|do|does|did)\b ?|\?",
    re.IGNORECASE,
)
_WHEN = re.compile(r"^(?:since |until )?when\b|\b(?:what|which) (?:year|month|date)", re.IGNORECASE)
_HOW_MANY = re.compile(r"\bhow (?:many|much)\b", re.IGNORECASE)


def answer(question: str, library: Library, answerer: Answerer | None, limit: int) -> Answer:
    names = tuple(library.names_in(question))
    statement = _ASKING.sub("", question).strip()
    query, retriever = Query(statement, names), Retriever(library, Method(excerpts=3 * limit))
    if stranger := _stranger(question, query, library):
        return Answer(question=question, known=False, text=f"No stored report mentions {stranger}.")
    paths = walk(question, names, library)[: 2 * limit]
    # A question about "the group behind X" is also put about each group that the graph finds.
    bridges = dict.fromkeys(path[0].far for path in paths if len(path) > 1)
    queries = [query] + [
        Query(f"{name.text} {statement}", (name,))
        for name in filter(None, map(library.name, list(bridges)[:BRIDGES]))
    ]
    direct, *further = retriever.retrieve(queries)
    ranked = sorted(
        (hit for hit in direct if _is_on_topic(query, hit)),
        key=lambda hit: -hit.score - 0.3 * _has_the_kind_asked(question, hit),
    )
    passages = ranked[:limit] + [hits[0] for hits in further if hits]
    steps = list(dict.fromkeys(step for path in paths for step in path))
    places = [place for step in steps for place in step.places]
    places = list(dict.fromkeys([*((hit.document, hit.number) for hit in passages), *places]))
    facts = tuple(_cited(step, [places.index(p) + 1 for p in step.places]) for step in steps)
    is_told = bool(ranked) and ranked[0].score >= LEAST_SCORE
    is_told = is_told and _has_the_kind_asked(question, ranked[0])
    if answerer and places:
        excerpts = [document.excerpt(number, query.subject) for document, number in places]
        text = answerer.answer(question, excerpts, facts)
    else:
        told = [f"“{ranked[0].text}” [1]"] if is_told else []
        text = " ".join(_in_words(facts) + told)
    citations = tuple(document.citation(number) for document, number in places)
    return Answer(
        question=question,
        known=bool(text),
        text=text or UNKNOWN,
        facts=facts,
        citations=citations,
        tlp=strictest([*(c.report.tlp for c in citations), *(n.tlp for n in names if n.aliases)]),
    )


def _stranger(question: str, query: Query, library: Library) -> str | None:
    """A name in the question that no report holds, under any alias."""
    for name in query.names:
        if not library.reports_on(name):
            return name.text
    known = set(terms(" ".join(name.text for name in query.names)))
    for start, words in capitalised(question):
        unknown = set(terms(" ".join(words))) - known
        if unknown and (start or len(words) > 1) and not library.catalog.place(" ".join(words)):
            if not words[0].isupper() and not any(map(library.holding, unknown)):
                return " ".join(words)
    return None


def _is_on_topic(query: Query, hit: Hit) -> bool:
    agents = [name for name in query.names if name.type in AGENT_TYPES]
    return not agents or any(hit.document.about(name)[hit.number] for name in agents)


def _has_the_kind_asked(question: str, hit: Hit) -> bool:
    if _WHEN.search(question):
        return bool(find_periods(hit.text, hit.document.info.published))
    return not _HOW_MANY.search(question) or bool(
        find_quantities(hit.text, [(period.start, period.end) for period in find_periods(hit.text)])
    )


def _cited(step: Step, citations: Sequence[int]) -> CitedFact:
    return CitedFact(
        **dict(step.triple), citations=tuple(citations), sources=step.sources, hedge=step.hedge
    )


def _in_words(facts: Sequence[CitedFact]) -> list[str]:
    objects = defaultdict(list)
    for fact in facts:
        hedge = f" (“{fact.hedge}”)" if fact.hedge else ""
        numbers = "".join(f"[{number}]" for number in fact.citations)
        objects[fact.subject, fact.relation].append(f"{fact.object}{hedge} {numbers}")
    return [
        f"{subject} {'is ' * relation.endswith(('_to', '_of', '_in', '_by', 'ed_with'))}"
        f"{relation.replace('_', ' ').replace('variant', 'a variant').replace('alias', 'an alias')}"
        f" {', '.join(own)}."
        for (subject, relation), own in objects.items()
    ]
