"""One graph from many: which names are one thing, why, and what analysts decided."""

from threatloom.consolidate.consolidator import Consolidator
from threatloom.consolidate.judge import CHANNELS, Candidate, Judgement, MergeJudge, Party

__all__ = ["CHANNELS", "Candidate", "Consolidator", "Judgement", "MergeJudge", "Party"]
