"""BEACON's two judgements of a possible merge: of each name, and of the cluster."""

from collections.abc import Sequence

from threatloom.consolidate.judge import ACCEPTED, DOUBTFUL, Candidate, Judgement, MergeJudge
from threatloom.engines.llm.asking import Json, keyed, request
from threatloom.engines.llm.client import Client
from threatloom.engines.llm.control import can_judge
from threatloom.engines.llm.replies import SCORES, Level
from threatloom.model.report import Tlp, strictest

NAMES, QUOTES, TECHNIQUES = 6, 3, 15


class LlmMergeJudge:
    """The `embedded` judge keeps what may not be sent and, in the hybrid, what it is sure of."""

    def __init__(self, client: Client, embedded: MergeJudge, *, hybrid: bool) -> None:
        self._client, self._embedded, self._hybrid = client, embedded, hybrid

    def name_similarities(self, pairs: Sequence[tuple[str, str]]) -> Sequence[float]:
        return self._embedded.name_similarities(pairs)

    def judge_merges(self, candidates: Sequence[Candidate]) -> list[Judgement]:
        judged = list(self._embedded.judge_merges(candidates))
        wanted = [
            n for n, j in enumerate(judged) if not self._hybrid or DOUBTFUL <= j.least < ACCEPTED
        ]
        sent = [n for n in wanted if self._client.may_send(_marking(candidates[n]))]
        self._client.usage.withheld += len(wanted) - len(sent)
        if not sent or not can_judge(self._client):
            return judged
        # One candidate a request: in a batch, an answer would depend on the order of reports.
        questions = [_question(candidates[n]) for n in sent]
        requests = [
            request("judge_merges", keyed((*q["parties"], "whole"), Level), q) for q in questions
        ]
        replies = self._client.ask(requests, strictest(_marking(candidates[n]) for n in sent))
        for number, reply in zip(sent, replies, strict=True):
            *parties, whole = (SCORES[level] for _, level in reply)
            judged[number] = Judgement(tuple(parties), whole)
        return judged


def _marking(candidate: Candidate) -> Tlp | None:
    return strictest(party.tlp for party in candidate.parties)


def _question(candidate: Candidate) -> Json:
    parties = {
        f"p{number}": {
            "names": party.names[:NAMES],
            "quotes": party.quotes[:QUOTES],
            "techniques": party.techniques[:TECHNIQUES],
        }
        for number, party in enumerate(candidate.parties, 1)
    }
    return {"type": candidate.type, "parties": parties}
