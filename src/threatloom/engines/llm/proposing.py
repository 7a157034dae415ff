"""The model's proposals: BEACON's entities and behaviours, and CTIForge's triples."""

import re
from collections.abc import Iterator, Sequence

from threatloom.catalog import Catalog
from threatloom.engines.llm import replies
from threatloom.engines.llm.asking import request
from threatloom.engines.llm.client import Client
from threatloom.engines.llm.templates import nearest_examples
from threatloom.extract.draft import fold
from threatloom.extract.engine import EntityCandidate, RelationCandidate
from threatloom.extract.indicators import parse_indicator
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
        windows = self._passages(WINDOW, OVERLAP)
        requests = [request("entities", replies.Entities, {"passage": text}) for text in windows]
        found = self._client.ask(requests, self._report.tlp)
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
        chunks = self._passages(CHUNK)
        requests = [request("behaviours", replies.Behaviours, {"passage": c}) for c in chunks]
        return [
            (found.action, list(dict.fromkeys(map(self._technique, found.techniques[:CANDIDATES]))))
            for reply in self._client.ask(requests, self._report.tlp)
            for found in reply.behaviours
        ]

    def relations(self, entities: Sequence[EntityCandidate]) -> list[RelationCandidate]:
        """A chunk may say only "the group", so it comes with the report's actors and malware."""
        doers = (e.name for e in entities if e.type in ("threat_actor", "campaign", "malware"))
        names, chunks = list(dict.fromkeys(doers))[:KNOWN_NAMES], list(self._passages(CHUNK))
        requests = []
        for chunk in chunks:
            shots = [
                {part: example[part] for part in parts}
                for example in nearest_examples(chunk, self._report.text)
                for parts in (("names", "passage"), ("triples",))
            ]
            asked = {"names": names, "passage": chunk}
            requests.append(request("triples", replies.Triples, *shots, asked))
        found = self._client.ask(requests, self._report.tlp)
        return [
            RelationCandidate(
                subject=_canonical(stated.subject),
                relation=stated.relation,
                object=_canonical(stated.object),
                evidence=stated.evidence,
                subject_type=stated.subject_type,
                object_type=stated.object_type,
                phrase=stated.phrase or None if fold(stated.phrase) in fold(chunk) else None,
                confidence=RELATION_CONFIDENCE,
            )
            for chunk, reply in zip(chunks, found, strict=True)
            for stated in reply.triples
        ]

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


def _canonical(name: str) -> str:
    indicator = parse_indicator(name)
    return indicator[1] if indicator else name.strip()
