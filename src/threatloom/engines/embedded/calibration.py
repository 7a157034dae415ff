"""The few numbers, fitted on held-out reports, that turn the network's scores into decisions."""

import math
from collections.abc import Mapping

from threatloom.engines.embedded.network import sigmoid
from threatloom.extract.engine import Thresholds
from threatloom.model.report import Frozen

Features = Mapping[str, float]


def logit(share: float) -> float:
    share = min(max(share, 0.002), 0.998)
    return math.log(share / (1 - share))


def score(weights: Features, features: Features) -> float:
    return sum(weights.get(name, 0.0) * value for name, value in features.items())


def probability(weights: Features, features: Features) -> float:
    return sigmoid(score(weights, features))


class Calibration(Frozen):
    """Each mapping holds the weights of a logistic model, by feature name."""

    typing: dict[str, float]
    entity: dict[str, float]
    reference: dict[str, float]
    technique: dict[str, float]
    definition: dict[str, float]
    attachment: dict[str, float]
    relation: dict[str, float]
    thresholds: Thresholds
    least_relation: float
