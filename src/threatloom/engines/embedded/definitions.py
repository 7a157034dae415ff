"""Score techniques that came after the training, from their definitions alone."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from threatloom.engines.embedded.network import Analysis, Floats

FAINTEST_PARENT, SUREST_PARENT = -6.0, 3.0


def describe(name: str, definition: str) -> str:
    return f"{name}. {definition[:500]}"


def unit(rows: Floats) -> Floats:
    scaled: Floats = rows / np.linalg.norm(rows, axis=-1, keepdims=True)
    return scaled


@dataclass(frozen=True)
class Definitions:
    """`meanings` are their embeddings; `vectors` stand in for those that training would give."""

    meanings: Floats
    vectors: Floats

    @classmethod
    def of(cls, embeddings: Floats, trained: Floats, fitted: Mapping[str, Floats]) -> "Definitions":
        meanings, typical = unit(embeddings - fitted["centre"]), trained.mean(1)
        length = np.linalg.norm(trained.T - typical, axis=1).mean()
        return cls(meanings, (unit(meanings @ fitted["to_vector"]) * length + typical).T)

    def evidence(self, analysis: Analysis, parents: Floats) -> dict[str, Floats]:
        """The analysis ends with these vectors' columns. A parent's score is NaN if it has none."""
        shown = analysis.techniques[-len(parents) :]
        everywhere = np.ones_like(shown)
        return {
            "bias": everywhere,
            "alike": self.meanings @ analysis.embedding,
            "shown": shown,
            "has_parent": everywhere * ~np.isnan(parents),
            "parent": np.nan_to_num(parents.clip(FAINTEST_PARENT, SUREST_PARENT)),
        }
