"""What verification asks of an engine. Every call is a batch, answered in the order asked."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from typing import Literal, Protocol

from threatloom.model.assessment import CitedFact, Dimension, Triple
from threatloom.model.graph import ReportGraph
from threatloom.model.report import Span, Tlp


@dataclass(frozen=True)
class Excerpt:
    """A stored sentence. `context` is the text just before it, `topic` what it speaks of.

    `tlp` is the strictest marking of all these fields. `relevance` is its retrieval score: about 1
    for a sentence on the same matter as the claim.
    """

    text: str
    context: str = ""
    topic: str = ""
    title: str | None = None
    publisher: str | None = None
    published: date | None = None
    tlp: Tlp | None = None
    relevance: float = 1.0


@dataclass(frozen=True)
class Case:
    """A claim and its best excerpts. Each of `aliases` is a name in the claim, then its others.

    `tlp` is the strictest marking of the claim and the aliases; `dated` is when it was made.
    """

    claim: str
    excerpts: tuple[Excerpt, ...]
    aliases: tuple[tuple[str, ...], ...] = ()
    dated: date | None = None
    tlp: Tlp | None = None


@dataclass(frozen=True)
class Judgement:
    """What one excerpt, or several taken together, say of a claim. Silence needs no judgement."""

    excerpts: tuple[int, ...]
    stance: Literal["supports", "refutes"]
    confidence: float
    reason: str | None = None


class ClaimReader(Protocol):
    """KGV's first three stages, on the pending report. Its marking is `pending.report.tlp`."""

    def key_points(
        self, pending: ReportGraph, sentences: Sequence[Span]
    ) -> Sequence[Dimension | None]:
        """Each sentence's dimension, or None if it holds nothing to check."""

    def split_claims(self, pending: ReportGraph, points: Sequence[Span]) -> Sequence[Sequence[str]]:
        """Each point's atomic claims: whole sentences, with names in place of pronouns."""

    def claim_triples(
        self, pending: ReportGraph, claims: Sequence[str]
    ) -> Sequence[Sequence[Triple]]:
        """Each claim's triples, in the ontology's relations where one fits."""


class ClaimJudge(Protocol):
    def judge_claims(self, cases: Sequence[Case]) -> Sequence[Sequence[Judgement]]:
        """Judgements from 0.5 up count, unless an exact comparison by code overrules them."""


class Unanswered(Exception):
    """The answerer's silence would not mean that the store is silent, so passages are quoted."""


class Answerer(Protocol):
    def answer(
        self, question: str, excerpts: Sequence[Excerpt], facts: Sequence[CitedFact]
    ) -> str | None:
        """Prose that cites excerpts as [1], [2], or None if they do not answer the question.

        A fact's `citations` number the excerpts in the same way, and it carries their marking.
        It may raise `Unanswered`.
        """
