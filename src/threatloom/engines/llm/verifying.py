"""KGV's stages, and answers. Whatever cites no passage that the model was given is dropped."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from threatloom.engines.llm import replies
from threatloom.engines.llm.asking import Json, Question, answers, request
from threatloom.engines.llm.client import Client
from threatloom.engines.llm.control import can_judge
from threatloom.engines.llm.specifics import holds
from threatloom.extract.locator import Locator
from threatloom.extract.wording import denies
from threatloom.model.assessment import CitedFact, Dimension, Triple
from threatloom.model.graph import ReportGraph
from threatloom.model.report import Report, Span, strictest
from threatloom.verify.engine import Case, ClaimJudge, Excerpt, Judgement, Unanswered
from threatloom.verify.reader import RuleReader

LEAD = 300
LISTS_PER_BATCH = 8
SURE = 0.85


class LlmClaimReader:
    """A weak model checks the byline and passes over the claims, so rules read in its place."""

    def __init__(self, client: Client) -> None:
        self._client, self._rules = client, RuleReader()

    def key_points(self, pending: ReportGraph, sentences: Sequence[Span]) -> list[Dimension | None]:
        if not can_judge(self._client):
            return list(self._rules.key_points(pending, sentences))
        questions = [Question({"sentence": pending.report.quote(span)}) for span in sentences]
        found = answers(self._client, "key_points", questions, replies.KeyPoint, pending.report.tlp)
        return [None if dimension == "none" else dimension for dimension in found]

    def split_claims(self, pending: ReportGraph, points: Sequence[Span]) -> list[list[str]]:
        if not can_judge(self._client):
            return list(map(list, self._rules.split_claims(pending, points)))
        report = pending.report
        questions = [
            Question(
                {"before": report.text[max(p.start - LEAD, 0) : p.start], "point": report.quote(p)}
            )
            for p in points
        ]
        split = self._lists("claims", pending, questions, replies.Claims)
        return [_faithful(found, p, report) for p, found in zip(points, split, strict=True)]

    def claim_triples(self, pending: ReportGraph, claims: Sequence[str]) -> list[list[Triple]]:
        if not can_judge(self._client):
            return list(map(list, self._rules.claim_triples(pending, claims)))
        questions = [Question({"claim": claim}) for claim in claims]
        found = self._lists("claim_triples", pending, questions, replies.ClaimTriples)
        return [[Triple(**dict(triple)) for triple in triples] for triples in found]

    def _lists(
        self, task: str, pending: ReportGraph, questions: Sequence[Question], kind: Any
    ) -> list[Any]:
        tlp, context = pending.report.tlp, {"title": pending.report.title}
        return answers(
            self._client, task, questions, kind, tlp, context=context, most=LISTS_PER_BATCH
        )


class LlmClaimJudge:
    """The `embedded` judge keeps what may not be sent and, in the hybrid, what it is sure of."""

    def __init__(self, client: Client, embedded: Callable[[], ClaimJudge], *, hybrid: bool) -> None:
        self._client, self._embedded, self._hybrid = client, embedded, hybrid

    def judge_claims(self, cases: Sequence[Case]) -> list[list[Judgement]]:
        sent, kept = [], []
        first = self._embedded().judge_claims(cases) if self._hybrid else [()] * len(cases)
        for case, judged in zip(cases, first, strict=True):
            numbers = [] if _is_settled(judged) else range(len(case.excerpts))
            marks = {n: strictest((case.tlp, case.excerpts[n].tlp)) for n in numbers}
            sent.append([n for n in numbers if self._client.may_send(marks[n])])
            kept.append([n for n in numbers if not self._client.may_send(marks[n])])
        self._client.usage.withheld += sum(map(len, kept))
        if any(sent) and not can_judge(self._client):
            return list(map(list, first if self._hybrid else self._embedded().judge_claims(cases)))
        remote = _on_parts(self._ask, cases, sent)
        local = _on_parts(lambda parts: self._embedded().judge_claims(parts), cases, kept)
        return [
            list(judged) if _is_settled(judged) else [*there, *here]
            for judged, there, here in zip(first, remote, local, strict=True)
        ]

    def _ask(self, cases: Sequence[Case]) -> list[list[Judgement]]:
        questions = [
            Question(
                _given(claim=case.claim, dated=case.dated, same_names=case.aliases)
                | {"excerpts": _numbered(enumerate(case.excerpts, 1))}
            )
            for case in cases
        ]
        tlp = strictest(strictest((case.tlp, e.tlp)) for case in cases for e in case.excerpts)
        found = answers(
            self._client, "judge_claims", questions, replies.Findings, tlp, most=LISTS_PER_BATCH
        )
        return [
            [
                Judgement(tuple(n - 1 for n in cited), f.stance, replies.SCORES[f.level], f.reason)
                for f in findings
                if f.stance != "silent"
                if (cited := _valid(f.excerpts, range(1, len(case.excerpts) + 1)))
            ]
            for case, findings in zip(cases, found, strict=True)
        ]


class LlmAnswerer:
    def __init__(self, client: Client) -> None:
        self._client = client

    def answer(
        self, question: str, excerpts: Sequence[Excerpt], facts: Sequence[CitedFact]
    ) -> str | None:
        sent = {n: e for n, e in enumerate(excerpts, 1) if self._client.may_send(e.tlp)}
        self._client.usage.withheld += len(excerpts) - len(sent)
        if not sent:
            raise Unanswered
        known = [
            _given(fact=f"{f.subject} {f.relation} {f.object}", hedge=f.hedge, excerpts=f.citations)
            for f in facts
            if _valid(f.citations, sent)
        ]
        asked = _given(excerpts=_numbered(sent.items()), facts=known, question=question)
        tlp = strictest(excerpt.tlp for excerpt in sent.values())
        (reply,) = self._client.ask([request("answer", replies.Answer, asked)], tlp)
        sentences = {
            text: "".join(f"[{number}]" for number in cited)
            for sentence in reply.sentences
            if (cited := _valid(sentence.excerpts, sent))
            if (text := re.sub(r" ?\[[\d, ]+\]", "", sentence.text).strip())
            if holds(_told(question, {n: sent[n] for n in cited}, known), text)
        }
        if not sentences and (reply.sentences or len(sent) < len(excerpts)):
            raise Unanswered
        return " ".join(f"{text} {cited}" for text, cited in sentences.items()) or None


def _faithful(found: Sequence[str], span: Span, report: Report) -> list[str]:
    """Claims that the point does not make are dropped.

    If the rest lose a name, a number or a denial, the point is checked whole: it would otherwise
    be supported without the part that is false.
    """
    point = report.quote(span)
    locator = Locator(report.model_copy(update={"text": point}))
    read = f"{report.title or ''} {report.text[max(span.start - LEAD, 0) : span.end]}"
    claims = [c for c in dict.fromkeys(found) if locator.locate(c) and holds(read, c)]
    is_whole = claims and holds(" ".join(claims), point)
    return claims if is_whole and _has_denial(*claims) == _has_denial(point) else [point]


def _has_denial(*texts: str) -> bool:
    return any(denies(clause) for text in texts for clause in re.split(",| and ", text))


def _told(question: str, cited: Mapping[int, Excerpt], facts: Sequence[Json]) -> str:
    """All that a sentence with these citations can have been drawn from."""
    own = [fact["fact"] for fact in facts if cited.keys() & set(fact["excerpts"])]
    dates = [f"{day} {day:%B} {day.day}" for e in cited.values() if (day := e.published)]
    texts = [f"{e.topic} {e.context} {e.text}" for e in cited.values()]
    return " ".join([question, *own, *dates, *texts])


def _on_parts(
    judge: Callable[[Sequence[Case]], Sequence[Sequence[Judgement]]],
    cases: Sequence[Case],
    parts: Sequence[Sequence[int]],
) -> list[list[Judgement]]:
    """Judgements of only some excerpts of each case, which keep their numbers."""
    narrowed = [
        replace(case, excerpts=tuple(case.excerpts[n] for n in part))
        for case, part in zip(cases, parts, strict=True)
        if part
    ]
    judged = iter(judge(narrowed) if narrowed else ())
    return [
        [replace(j, excerpts=tuple(part[n] for n in j.excerpts)) for j in next(judged)]
        if part
        else []
        for part in parts
    ]


def _is_settled(judged: Sequence[Judgement]) -> bool:
    stances = {j.stance for j in judged if j.confidence >= 0.5}
    return len(stances) == 1 and any(j.confidence >= SURE for j in judged)


def _valid(cited: Iterable[int], given: Iterable[int]) -> list[int]:
    """Nothing, if any one of the citations is to something else."""
    numbers = sorted(set(cited))
    return numbers if set(given).issuperset(numbers) else []


def _numbered(excerpts: Iterable[tuple[int, Excerpt]]) -> dict[int, Json]:
    return {
        number: _given(about=e.topic, date=e.published, before=e.context[-LEAD:], text=e.text)
        for number, e in excerpts
    }


def _given(**fields: Any) -> dict[str, Any]:
    return {key: value for key, value in fields.items() if value}
