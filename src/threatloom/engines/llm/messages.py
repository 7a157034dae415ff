"""One exchange with a model, whoever provides it."""

from dataclasses import dataclass
from typing import Any, NamedTuple

from threatloom.model.errors import EngineError

CHARACTERS_PER_TOKEN = 4


@dataclass(frozen=True)
class Request:
    """`turns` alternate between the user and the model, and end with the user's."""

    task: str
    instructions: str
    turns: tuple[str, ...]
    schema: dict[str, Any]

    @property
    def estimated_tokens(self) -> int:
        return sum(map(len, (self.instructions, *self.turns))) // CHARACTERS_PER_TOKEN


class Reply(NamedTuple):
    """`fault` says why a reply that was paid for cannot be used."""

    text: str
    input_tokens: int
    output_tokens: int
    fault: str | None = None


class TransientError(EngineError):
    """Worth another try, after `wait` seconds if the server said so."""

    def __init__(self, message: str, wait: float | None = None, *, unreachable: bool = False):
        super().__init__(message)
        self.wait = wait
        self.unreachable = unreachable
