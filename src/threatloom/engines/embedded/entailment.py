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
SETTLED = 0.75
"""Sentences are read together only if none refutes, or supports this surely, alone."""
LEADING, SURE = 3, 0.9
"""Excerpts past the leading ones are never read together, and support a claim only if sure."""
RELEVANT, STEEPNESS, NEGLIGIBLE = 1.0, 8, 0.04
PRIOR = np.array([1, 1.6, 1])
"""Weights of refuting, supporting and neutral: training has more silence than use has."""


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
        claim, surest = tidy(f"{case.claim.removesuffix('.')}."), 0.0
        for numbers, text in readings(case):
            first, is_joint = case.excerpts[numbers[0]], len(numbers) > 1
            trust = _trust(first.relevance)
            if trust < NEGLIGIBLE or (is_joint and surest > SETTLED):
                continue
            text = in_claims_names(text, case.aliases)
            evidence = premise(case.claim, text, first.topic, first.published, case.dated)
            shares = self.shares(evidence, claim) * PRIOR * (trust, trust, 1)
            refutes, supports, _ = (shares / shares.sum()).tolist()
            surest = max(surest, supports, refutes > 0.5 and numbers[0] < LEADING)
            if supports >= (0.5 if numbers[0] < LEADING else SURE):
                yield Judgement(numbers, "supports", supports)
            elif (
                refutes > supports and not is_joint
            ):  # unrelated sentences in a row can seem to contradict
                yield Judgement(numbers, "refutes", refutes)


def readings(case: Case) -> Iterator[tuple[tuple[int, ...], str]]:
    """Each excerpt alone; the best with those that supply the words it lacks; the best few."""
    wanted, excerpts = set(terms(case.claim)), case.excerpts
    for number, excerpt in enumerate(excerpts):
        yield (number,), _in_context(excerpt, wanted)
    own = [wanted.intersection(terms(f"{e.topic} {e.text}")) for e in excerpts[:LEADING]]
    best = tuple(range(len(own)))
    completed = best[:1]
    for _ in best[1:]:
        missing = wanted.difference(*(own[n] for n in completed))
        gain, number = max((len(words & missing), -n) for n, words in enumerate(own))
        completed += (-number,) if gain else ()
    for numbers in dict.fromkeys((completed, best)):
        if len(numbers) > 1:
            yield numbers, " ".join(excerpts[n].text for n in numbers)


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
