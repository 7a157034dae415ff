"""Judge claims with our own small entailment model."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path

import numpy as np
import onnxruntime
from tokenizers import Tokenizer

from threatloom.engines.embedded.engine import WEIGHTS
from threatloom.engines.embedded.entailment_text import STANCES, in_claims_names, premise, tidy
from threatloom.engines.embedded.network import Floats, open_session, softmax
from threatloom.engines.embedded.tokens import pad
from threatloom.model.errors import ThreatloomError
from threatloom.store.search import terms
from threatloom.verify.engine import Case, Excerpt, Judgement

LONGEST_CONTEXT = 260
JOINED = 3


class EntailmentJudge:
    def __init__(self, folder: Path | None = None) -> None:
        """A `folder` of other weights need not hold an entailment model of its own."""
        is_own = folder and (folder / "entailment").is_dir()
        self._folder = (folder if folder and is_own else WEIGHTS) / "entailment"
        if not (self._folder / "model.onnx").is_file():
            raise ThreatloomError(f"{self._folder} holds no entailment model")

    def judge_claims(self, cases: Sequence[Case]) -> list[list[Judgement]]:
        return [list(self._judge(case)) for case in cases]

    def shares(self, evidence: str, claim: str) -> Floats:
        """The probability of each of `STANCES`. Pairs run singly: int8 scales follow the batch."""
        ids = self._tokenizer.encode(evidence, claim).ids
        return softmax(self._session.run(None, {"ids": pad([ids])})[0][0])

    def _judge(self, case: Case) -> Iterator[Judgement]:
        for numbers, text in readings(case):
            first = case.excerpts[numbers[0]]
            text = in_claims_names(text, case.aliases)
            evidence = premise(case.claim, text, first.topic, first.published, case.dated)
            shares = self.shares(evidence, tidy(case.claim))
            stance = STANCES[int(np.argmax(shares[:2]))]
            yield Judgement(numbers, stance, float(shares[:2].max()))

    @cached_property
    def _session(self) -> onnxruntime.InferenceSession:
        return open_session(self._folder / "model.onnx")

    @cached_property
    def _tokenizer(self) -> Tokenizer:
        tokenizer = Tokenizer.from_file(str(self._folder / "tokenizer.json"))
        tokenizer.encode_special_tokens = True  # "[SEP]" in a report is text like any other
        return tokenizer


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


def _in_context(excerpt: Excerpt, wanted: set[str]) -> str:
    supplied = wanted.intersection(terms(excerpt.context)) - {
        *terms(f"{excerpt.topic} {excerpt.text}")
    }
    if supplied and len(excerpt.context) <= LONGEST_CONTEXT:
        return f"{excerpt.context} {excerpt.text}"
    return excerpt.text
