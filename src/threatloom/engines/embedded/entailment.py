"""Judge claims with our own small entailment model."""

import math
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
from tokenizers import Tokenizer

from threatloom.engines.embedded.engine import WEIGHTS
from threatloom.engines.embedded.entailment_text import in_claims_names, premise, tidy
from threatloom.engines.embedded.network import Floats, open_session, softmax
from threatloom.engines.embedded.tokens import pad
from threatloom.model.errors import ThreatloomError
from threatloom.store.search import terms
from threatloom.verify.engine import Case, Excerpt, Judgement

LONGEST_CONTEXT = 260
JOINED = 3
SURE = 0.9
RELEVANT, STEEPNESS, NEGLIGIBLE = 1.0, 8, 0.04
PRIOR = np.array([1, 1, 1])
"""Weights of the stances, in the order of `STANCES`."""


class EntailmentJudge:
    def __init__(self, folder: Path | None = None) -> None:
        """A `folder` of other weights need not hold an entailment model of its own."""
        is_own = folder and (folder / "entailment").is_dir()
        folder = (folder if folder and is_own else WEIGHTS) / "entailment"
        if not (folder / "model.onnx").is_file():
            raise ThreatloomError(f"{folder} holds no entailment model")
        self._session = open_session(folder / "model.onnx")
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._tokenizer.encode_special_tokens = True  # "[SEP]" in a report is text like any other

    def judge_claims(self, cases: Sequence[Case]) -> list[list[Judgement]]:
        return [list(self._judge(case)) for case in cases]

    def shares(self, evidence: str, claim: str) -> Floats:
        """The probability of each of `STANCES`. Pairs run singly: int8 scales follow the batch."""
        ids = self._tokenizer.encode(evidence, claim).ids
        return softmax(self._session.run(None, {"ids": pad([ids])})[0][0])

    def _judge(self, case: Case) -> Iterator[Judgement]:
        refuting, best = set[int](), 0.0
        for numbers, text in readings(case):
            if len(numbers) > 1 and (best > SURE or refuting.intersection(numbers)):
                break
            first = case.excerpts[numbers[0]]
            if _trust(first.relevance) < NEGLIGIBLE:
                continue
            text = in_claims_names(text, case.aliases)
            evidence = premise(case.claim, text, first.topic, first.published, case.dated)
            shares = self.shares(evidence, tidy(case.claim)) * PRIOR
            shares[:2] *= _trust(first.relevance)
            refutes, supports, _ = (shares / shares.sum()).tolist()
            # Unrelated sentences in a row can seem to contradict, so together they only support.
            if supports > refutes:
                best = max(best, supports)
                yield Judgement(numbers, "supports", supports)
            elif len(numbers) == 1:
                yield Judgement(numbers, "refutes", refutes)
                refuting.update(numbers if refutes > 0.5 else ())


def readings(case: Case) -> Iterator[tuple[tuple[int, ...], str]]:
    """Each excerpt alone, then the best one with those that supply the words it lacks."""
    wanted = set(terms(case.claim))
    texts = [_in_context(excerpt, wanted) for excerpt in case.excerpts]
    yield from (((number,), text) for number, text in enumerate(texts))
    own = [wanted.intersection(terms(f"{e.topic} {e.text}")) for e in case.excerpts]
    chosen = [0] if own else []
    while 0 < len(chosen) < JOINED:
        covered = set().union(*(own[n] for n in chosen))
        best = max(range(len(own)), key=lambda n: len(own[n] - covered))
        if not own[best] - covered:
            break
        chosen.append(best)
    if len(chosen) > 1:
        yield tuple(chosen), " ".join(case.excerpts[n].text for n in chosen)


def _trust(relevance: float) -> float:
    """The model's mistakes are mostly on sentences that have little to do with the claim."""
    return min(1.0, math.exp(STEEPNESS * (relevance - RELEVANT)))


def _in_context(excerpt: Excerpt, wanted: set[str]) -> str:
    supplied = wanted.intersection(terms(excerpt.context)) - {
        *terms(f"{excerpt.topic} {excerpt.text}")
    }
    if supplied and len(excerpt.context) <= LONGEST_CONTEXT:
        return f"{excerpt.context} {excerpt.text}"
    return excerpt.text
