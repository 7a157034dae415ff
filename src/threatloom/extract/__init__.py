"""From a report to its draft graph: an engine proposes and judges, and this package grounds."""

from threatloom.extract.pipeline import STEPS, Step, extract

__all__ = ["STEPS", "Step", "extract"]
