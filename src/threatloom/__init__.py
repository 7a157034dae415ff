"""Threatloom weaves threat reports into one knowledge graph in which every fact is cited."""

TYPE_CHECKING = False  # importing `typing` would delay the moment when Ctrl-C is handled

if TYPE_CHECKING:
    from threatloom.loom import Loom

__all__ = ["Loom"]


def __getattr__(name: str) -> object:
    # Imported on demand, so that `threatloom --help` does not load the whole pipeline.
    if name == "Loom":
        from threatloom.loom import Loom

        return Loom
    raise AttributeError(f"module 'threatloom' has no attribute {name!r}")
