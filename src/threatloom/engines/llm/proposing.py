"""The model's proposals: BEACON's entities and behaviours, and CTIForge's triples."""

import re
from collections.abc import Iterable, Iterator, Sequence

from threatloom.catalog import Catalog
from threatloom.engines.llm import replies
from threatloom.engines.llm.client import Client
from threatloom.engines.llm.control import can_judge
from threatloom.engines.llm.listing import L, listed
from threatloom.engines.llm.templates import nearest_examples
from threatloom.extract.draft import fold
from threatloom.extract.engine import EntityCandidate, RelationCandidate
from threatloom.extract.indicators import parse_indicator
from threatloom.model.ontology import DOER_TYPES, EntityType
from threatloom.model.report import Report, Span

WINDOW, OVERLAP, CHUNK = 5_000, 2, 2_000
CANDIDATES = 5
KNOWN_NAMES = 30
RELATION_CONFIDENCE = 0.8
_TECHNIQUE = re.compile(r"\b(T\d{4})(?:[./-](\d{3}))?\b", re.IGNORECASE)


class Proposer:
    def __init__(
        self, client: Client, catalog: Catalog, report: Report, prose: Sequence[Span]
    ) -> None:
        self._client, self._catalog, self._report, self._prose = client, catalog, report, prose

    def nodes(self) -> tuple[list[EntityCandidate], list[str]]:
        """Entities, and indicators as written."""
        found = self._pages("entities", replies.Entities, self._passages(WINDOW, OVERLAP))
        named = [entity for reply in found for entity in reply.entities if entity.name.strip()]
        values = [value for reply in found for value in reply.indicators]
        # Models file addresses and CVE ids under entities too.
        values += [entity.name for entity in named if parse_indicator(entity.name)]
        entities = [
            EntityCandidate(e.name.strip(), e.type, None if e.role == "none" else e.role)
            for e in named
            if not parse_indicator(e.name)
        ]
        return entities, values

    def behaviours(self) -> list[tuple[str, list[str]]]:
        """Each action in the model's words, with its candidate techniques."""
        return [
            (found.action, list(dict.fromkeys(map(self._technique, found.techniques[:CANDIDATES]))))
            for reply in self._pages("behaviours", replies.Behaviours, self._passages(CHUNK))
            for found in reply.behaviours
        ]

    def relations(self, entities: Sequence[EntityCandidate]) -> list[RelationCandidate]:
        """A chunk may say only "the group", so it comes with the report's actors and malware."""
        doers = (e.name for e in entities if e.type in DOER_TYPES)
        names, chunks = list(dict.fromkeys(doers))[:KNOWN_NAMES], list(self._passages(CHUNK))
        inputs = []
        for chunk in chunks:
            shots = [
                {part: example[part] for part in parts}
                for example in nearest_examples(chunk, self._report.text)
                for parts in (("names", "passage"), ("triples",))
            ]
            inputs.append([*shots, {"names": names, "passage": chunk}])
        found = listed(self._client, "triples", replies.Triples, inputs, self._report.tlp)
        # A weak model repeats a triple under each sentence. With no evidence, it is rejected.
        is_trusted = can_judge(self._client)
        return [
            RelationCandidate(
                subject=_canonical(stated.subject),
                relation=stated.relation,
                object=_canonical(stated.object),
                evidence=stated.evidence if is_trusted or _names_both(stated) else "",
                subject_type=_unreviewed(stated.subject_type),
                object_type=_unreviewed(stated.object_type),
                phrase=stated.phrase or None if fold(stated.phrase) in fold(chunk) else None,
                confidence=RELATION_CONFIDENCE,
            )
            for chunk, pages in zip(chunks, found, strict=True)
            for page in pages
            for stated in page.triples
        ]

    def _pages(self, task: str, shape: type[L], passages: Iterable[str]) -> list[L]:
        inputs = [[{"passage": passage}] for passage in passages]
        found = listed(self._client, task, shape, inputs, self._report.tlp)
        return [page for pages in found for page in pages]

    def _technique(self, written: str) -> str:
        """Models misremember ids more than names, so a name that ATT&CK has overrules its id.

        What is neither stays as it is, to be rejected with a record.
        """
        found = _TECHNIQUE.search(written)
        cited = ".".join(filter(None, found.groups())).upper() if found else written
        name = _TECHNIQUE.sub("", written).rpartition(":")[2]
        known, named = self._catalog.technique(cited), self._catalog.technique_named(name)
        if not named or (known and (known.name == named.name or known.id[:5] == named.id)):
            return cited
        return named.id

    def _passages(self, size: int, overlap: int = 0) -> Iterator[str]:
        held: list[str] = []
        previous = 0
        for sentence in self._prose:
            gap = "\n" if "\n" in self._report.text[previous : sentence.start] else " "
            text, previous = gap + self._report.quote(sentence), sentence.end
            if held and sum(map(len, held)) + len(text) > size:
                yield "".join(held).strip()
                held = held[-overlap:] if overlap else []
            held.append(text)
        if held:
            yield "".join(held).strip()


def _names_both(stated: replies.Stated) -> bool:
    return all(fold(end) in fold(stated.evidence) for end in (stated.subject, stated.object))


def _unreviewed(kind: EntityType) -> EntityType:
    """An end that is no accepted entity was never reviewed, so it cannot found an actor."""
    return "other" if kind in DOER_TYPES else kind


def _canonical(name: str) -> str:
    indicator = parse_indicator(name)
    return indicator[1] if indicator else name.strip()
