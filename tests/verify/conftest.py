import pytest

from threatloom import Loom
from threatloom.verify.engine import Judgement


@pytest.fixture(scope="session")
def _models():
    loom = Loom()
    return {"catalog": loom.catalog, "embedded": loom.embedded, "entailment": loom.entailment}


@pytest.fixture
def loom(loom, _models):
    vars(loom).update(_models)
    return loom


class Credulous:
    """Takes every excerpt for support, unless it says "never"; so only code can say otherwise."""

    def __init__(self):
        self.cases = []

    def judge_claims(self, cases):
        self.cases += cases
        return [
            [
                Judgement((n,), "refutes" if "never" in excerpt.text else "supports", 0.99)
                for n, excerpt in enumerate(case.excerpts)
            ]
            for case in cases
        ]


@pytest.fixture
def credulous(loom):
    loom.claim_judge = Credulous()
    return loom
