"""The failures that users are told about, as opposed to bugs."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pydantic import ValidationError


class ThreatloomError(Exception):
    """Its message is a whole explanation, fit to print without a traceback."""


class InputError(ThreatloomError):
    """One input could not be processed; a batch goes on with the others."""

    def __init__(self, source: str, cause: str) -> None:
        super().__init__(source, cause)
        self.source = source
        self.cause = cause

    def __str__(self) -> str:
        return f"{self.source}: {self.cause}"


class StoreError(ThreatloomError):
    """The store cannot be opened, read or written."""


class NotFoundError(ThreatloomError):
    """A name or id matches nothing in the store, or more than one thing."""


class EngineError(ThreatloomError):
    """The engine gave no usable answer. The report in hand fails, and a batch goes on."""


class EngineStopped(EngineError):
    """The engine can do no more, as when its budget is spent, so a batch ends."""


def first_fault(error: "ValidationError", whole: str = "") -> str:
    """Which field was wrong, and how. `whole` stands for the field where there is none."""
    fault = error.errors()[0]
    return ": ".join(filter(None, (".".join(map(str, fault["loc"])) or whole, fault["msg"])))
