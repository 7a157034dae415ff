"""The extractor, which is also the audit's judge of triples."""

from collections.abc import Sequence

from threatloom.catalog import Catalog
from threatloom.engines.embedded.engine import is_prose
from threatloom.engines.llm.asking import Question, answers
from threatloom.engines.llm.client import Client
from threatloom.engines.llm.control import can_judge
from threatloom.engines.llm.hybrid import HybridReading
from threatloom.engines.llm.judging import Judge
from threatloom.engines.llm.proposing import Proposer
from threatloom.engines.llm.reading import LlmReading
from threatloom.engines.llm.word_judge import WordJudge
from threatloom.extract.engine import Extractor, Reading
from threatloom.model.graph import Indicator
from threatloom.model.report import Report, Span

ARTICLE = 6_000


class LlmEngine:
    """With an `embedded` engine to propose, it is the hybrid."""

    def __init__(self, client: Client, catalog: Catalog, embedded: Extractor | None = None):
        self._client, self._catalog, self._embedded = client, catalog, embedded

    @property
    def fingerprint(self) -> str:
        return str(self._client.endpoint)

    def read(
        self, report: Report, sentences: Sequence[Span], indicators: Sequence[Indicator]
    ) -> Reading:
        self._client.admit(report.tlp)
        judge = Judge(self._client, self._catalog, report)
        is_trusted = can_judge(self._client)
        if self._embedded:
            reading = self._embedded.read(report, sentences, indicators)
            return HybridReading(reading, judge) if is_trusted else reading
        prose = [sentence for sentence in sentences if is_prose(report.quote(sentence))]
        proposer = Proposer(self._client, self._catalog, report, prose)
        reviewer = judge if is_trusted else WordJudge(self._catalog, report)
        return LlmReading(proposer, reviewer, self._catalog, indicators)

    def match_triples(
        self, report: Report, triples: Sequence[str], candidates: Sequence[str]
    ) -> list[int | None]:
        context = {"article": report.text[:ARTICLE], "candidates": dict(enumerate(candidates, 1))}
        questions = [Question({"triple": triple}) for triple in triples]
        chosen = answers(self._client, "match_triples", questions, int, report.tlp, context=context)
        return [number - 1 if 1 <= number <= len(candidates) else None for number in chosen]
