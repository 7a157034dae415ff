"""Scores any extractor's graphs under every matching protocol, and shows what each one decided."""

from threatloom.audit.auditor import Auditor
from threatloom.audit.matchers import TripleJudge

__all__ = ["Auditor", "TripleJudge"]
