"""Deterministic checks between an engine's draft and the stored graph."""

from threatloom.validate.findings import CANONICALISING_RULES, RULES
from threatloom.validate.validator import validate

__all__ = ["CANONICALISING_RULES", "RULES", "validate"]
