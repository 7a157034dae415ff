"""What consolidation asks of an engine."""

from collections.abc import Sequence
from typing import Literal, NamedTuple, Protocol, get_args

from threatloom.model.merged import Signal
from threatloom.model.ontology import EntityType
from threatloom.model.report import Frozen, Tlp

Channel = Literal[
    "descriptor", "stated", "catalog", "character", "acronym", "embedding", "neighbourhood"
]
CHANNELS: frozenset[Channel] = frozenset(get_args(Channel))
ACCEPTED = 0.7
DOUBTFUL = 0.4


class Party(Frozen):
    """One side of a possible merge: its names, and a bounded sample of what reports say of it.

    `tlp` is the strictest marking of those reports.
    """

    names: tuple[str, ...]
    reports: tuple[str, ...] = ()
    quotes: tuple[str, ...] = ()
    techniques: tuple[str, ...] = ()
    tlp: Tlp | None = None


class Candidate(Frozen):
    """Parties that might be one thing, the channel that says so, and that channel's score.

    `also` is a likeness of names that was too weak alone, now backed by shared techniques.
    """

    type: EntityType
    parties: tuple[Party, ...]
    signal: Signal
    score: float
    also: Signal | None = None


class Judgement(NamedTuple):
    """How sure it is that each party belongs with the others, and that all are one thing."""

    parties: tuple[float, ...]
    whole: float

    @property
    def least(self) -> float:
        return min(self.whole, *self.parties)


class MergeJudge(Protocol):
    """An answer must depend on its own question alone, or clusters would depend on report order."""

    def judge_merges(self, candidates: Sequence[Candidate]) -> Sequence[Judgement]:
        """From ACCEPTED a candidate merges, and from DOUBTFUL it waits for an analyst.

        Answer DOUBTFUL for a candidate that may not be examined, such as for its marking.
        """

    def name_similarities(self, pairs: Sequence[tuple[str, str]]) -> Sequence[float]:
        """The cosine of each pair's embeddings."""
