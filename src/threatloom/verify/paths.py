"""Paths of one or two edges in the merged graph, from a question's names to what it asks for."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass

from threatloom.extract.wording import denies
from threatloom.model.assessment import Triple
from threatloom.model.facts import ATTACHED
from threatloom.store import finding, reports, ties
from threatloom.store.clusters import Label
from threatloom.store.labels import labels
from threatloom.store.ties import Tie
from threatloom.verify.document import Document
from threatloom.verify.library import Library
from threatloom.verify.names import AGENT_TYPES, Name

MOST_BRIDGES, MOST_ANSWERS, MOST_QUOTES, MOST_REPORTS = 2, 10, 2, 5
_KINDS = {
    r"countr(?:y|ies)|regions?|nations?": "location",
    r"sectors?|industr(?:y|ies)": "sector",
    r"(?:threat )?actors?|groups?|gangs?": "threat_actor",
    r"malware|ransomware|backdoors?|payloads?|trojans?|loaders?|RATs?|stealers?": "malware",
    r"tools?|utilit(?:y|ies)": "tool malware",
    r"CVEs?|vulnerabilit(?:y|ies)|flaws?|bugs?": "cve vulnerability",
    r"techniques?|TTPs?": "technique",
    r"organi[sz]ations?|compan(?:y|ies)|victims?": "organization",
    r"products?|software|platforms?": "software",
    r"domains?": "domain",
    r"IPs?|addresse?s?|servers?|infrastructure": "ipv4 ipv6 domain url",
    r"campaigns?": "campaign",
}
_KIND = "|".join(f"({words})" for words in _KINDS)
_ASKED = re.compile(
    rf"\b(?:which|what|list|name)(?: (?!is |are |do|did)[\w&-]+){{0,2}}? (?:{_KIND})\b", re.I
)
_BRIDGE = re.compile(
    rf"\bthe (?:\w+ )??(?:{_KIND}) (?:that|which|who|behind|responsible|\w+ing|\w+ed by)\b", re.I
)
_WIELDS = "uses delivers drops attributed_to"
_RELATIONS = {
    r"target|attack|\bhit|victim|affect|compromis|go(?:es|ne)? after": "targets",
    r"\bus(?:e[sd]?|ing)\b|deploy|deliver|drop|install|distribut|spread|download": _WIELDS,
    r"behind|operates|responsible|attribut|\bruns?\b|develop|sponsor": _WIELDS,
    r"exploit|abus": "exploits uses",
    r"based|located|originat|come from": "located_in attributed_to",
    r"communicat|connect|contact|beacon|C2|C&C": "communicates_with uses",
    r"variant|derived|based on|descend": "variant_of",
    r"mitigat|patch|fix": "mitigated_by",
    r"linked|associated|related|tied": f"associated_with related_to {_WIELDS}",
}


@dataclass(frozen=True)
class Step:
    """An edge as walked: `far` is the end that it leads to."""

    triple: Triple
    far: Name
    sources: int
    hedge: str | None
    places: tuple[tuple[Document, int], ...]


@dataclass(frozen=True)
class Walk:
    """`restated` is the question with each bridge's name in place of its description."""

    answers: Sequence[Step] = ()
    bridges: Sequence[Step] = ()
    restated: Sequence[str] = ()


def walk(question: str, names: Sequence[Name], library: Library) -> Walk:
    """There are answers only if the question says what type of thing it wants, and how related."""
    if not names:
        return Walk()
    wanted = _types(_ASKED.search(question))
    if not wanted and re.match(r"who\b", question, re.IGNORECASE):
        wanted = {"threat_actor"}
    start = next((name for name in names if name.type in AGENT_TYPES), names[0])
    given = {key for name in names for key in name.ids}
    bridge = _BRIDGE.search(question)
    end = question.find(start.text, bridge.end()) if bridge else -1
    if bridge is None or end < 0:
        return Walk(_steps(library, start.ids, question, wanted, given))
    before, after = question[: bridge.start()], question[end + len(start.text) :]
    between = _types(bridge)
    bridges = _steps(library, start.ids, question[bridge.start() : end], between, given)
    if not bridges and "threat_actor" in between:
        bridges = _actor_beside(start, library)
    bridges = bridges[:MOST_BRIDGES]
    answers = [
        step
        for first in bridges
        for step in _steps(library, first.far.ids, before + after, wanted, given)
    ]
    return Walk(answers, bridges, [before + step.far.text + after for step in bridges])


def _types(match: re.Match[str] | None) -> set[str]:
    number = match.lastindex if match else None
    return set(list(_KINDS.values())[number - 1].split()) if number else set()


def _actor_beside(name: Name, library: Library) -> list[Step]:
    """Where no edge says whose a thing is, the actor that most sentences on it are about."""
    places = defaultdict(list)
    for document in map(library.document, library.latest(library.reports_on(name), MOST_REPORTS)):
        for number, is_spelt in enumerate(document.spelling(name)):
            owner = is_spelt and document.owner(name.text, number)
            if (
                owner
                and not denies(document.sentences[number].text)
                and (actor := library.name(owner))
            ):
                places[actor.ids].append((actor, (document, number)))
    return [
        Step(
            Triple(subject=name.text, relation="associated_with", object=actor.text),
            actor,
            1,
            None,
            (place,),
        )
        for actor, place in max(places.values(), key=len, default=[])[:1]
    ]


def _steps(
    library: Library, ids: Collection[str], words: str, types: set[str], given: set[str]
) -> list[Step]:
    """The best attested edges that `words` describe, to nodes of `types` that were not `given`."""
    cued = (own for cue, own in _RELATIONS.items() if re.search(cue, words, re.IGNORECASE))
    relations = {ATTACHED} if "technique" in types else set(" ".join(cued).split())
    if not types or not relations:
        return []
    db, scope = library.db, library.scope
    own = set(finding.present(db, sorted(ids), scope))
    found: dict[str, Tie] = {}
    every = [(tie, tie.other(node)) for node in own for tie in ties.of(db, node, scope)]
    for tie, far in sorted(every, key=lambda each: each[0].rank()):
        if tie.relation in relations and tie.far_type in types and far not in own | given:
            found.setdefault(far, tie)
    best = list(found.items())[:MOST_ANSWERS]
    nodes = labels(db, (*own, *(far for far, _ in best)), scope)
    return [
        Step(
            _triple(tie, nodes),
            Name(nodes[far].name, nodes[far].type, ids=frozenset({far})),
            tie.sources,
            tie.hedge,
            tuple(_places(tie, library)),
        )
        for far, tie in best
    ]


def _triple(tie: Tie, nodes: Mapping[str, Label]) -> Triple:
    subject, target = nodes[tie.subject], nodes[tie.object]
    if tie.relation == ATTACHED:
        return Triple(subject=subject.name, relation="uses", object=f"{target.id} {target.name}")
    return Triple(subject=subject.name, relation=tie.relation, object=target.name)


def _places(tie: Tie, library: Library) -> Iterator[tuple[Document, int]]:
    """The surest statements and, of those, the earliest."""
    age = {report: n for n, report in enumerate(reports.infos(library.db, tie.reports))}
    said = ties.assertions(library.db, tie.places).values()
    for support in sorted(said, key=lambda s: (-s.confidence, age[s.report], s.id))[:MOST_QUOTES]:
        document = library.document(support.report)
        yield from ((document, number) for number in document.numbers(support.evidence)[:1])
