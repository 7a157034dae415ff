"""The default engine: our own small encoder, run on the CPU by ONNX Runtime."""

from threatloom.engines.embedded.engine import EmbeddedEngine

__all__ = ["EmbeddedEngine"]
