"""What a run has used, and its budget."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from threatloom.engines.llm.endpoint import Endpoint
from threatloom.engines.llm.messages import Reply
from threatloom.model.errors import EngineStopped
from threatloom.settings import Settings

_MILLION = 1_000_000


@dataclass
class Usage:
    """`cost` is in US dollars at list price, if known. `withheld` counts restricted passages."""

    model: str
    calls: int = 0
    input_tokens: int = 0
    output_tokens: int = 0
    cost: float | None = None
    cached_calls: int = 0
    cached_tokens: int = 0
    withheld: int = 0

    @property
    def tokens(self) -> int:
        return self.input_tokens + self.output_tokens


class Meter:
    def __init__(self, endpoint: Endpoint, settings: Settings, *, is_free: bool) -> None:
        self.usage = Usage(str(endpoint))
        self._endpoint, self._settings, self._is_free = endpoint, settings, is_free
        self._promised = 0

    @contextmanager
    def spending(self, tokens: int) -> Iterator[None]:
        """Admits a request of this size, if the budget holds it and the others under way."""
        settings, expected = self._settings, self._promised + tokens
        if settings.token_budget and self.usage.tokens + expected > settings.token_budget:
            raise _spent(f"{settings.token_budget:,} tokens")
        if settings.cost_budget:
            if (cost := self._price(expected, 0)) is None:
                raise EngineStopped(
                    f"the price of {self._endpoint} is not known: set THREATLOOM_LLM_INPUT_PRICE "
                    "and THREATLOOM_LLM_OUTPUT_PRICE, or use --token-budget"
                )
            if (self.usage.cost or 0) + cost > settings.cost_budget:
                raise _spent(f"${settings.cost_budget:g}")
        self._promised += tokens
        try:
            yield
        finally:
            self._promised -= tokens

    def paid(self, reply: Reply) -> None:
        self.usage.calls += 1
        self.usage.input_tokens += reply.input_tokens
        self.usage.output_tokens += reply.output_tokens
        if (cost := self._price(reply.input_tokens, reply.output_tokens)) is not None:
            self.usage.cost = (self.usage.cost or 0) + cost

    def saved(self, reply: Reply) -> None:
        self.usage.cached_calls += 1
        self.usage.cached_tokens += reply.input_tokens + reply.output_tokens

    def _price(self, sent: int, received: int) -> float | None:
        each_sent, each_received = self._settings.llm_input_price, self._settings.llm_output_price
        if each_sent is not None and each_received is not None:
            return (sent * each_sent + received * each_received) / _MILLION
        if self._is_free:
            return 0
        import genai_prices

        used = genai_prices.Usage(input_tokens=sent, output_tokens=received)
        try:
            found = genai_prices.calc_price(
                used, self._endpoint.name, provider_id=self._endpoint.provider
            )
        except LookupError:
            return None
        return float(found.total_price)


def _spent(budget: str) -> EngineStopped:
    return EngineStopped(f"the budget of {budget} is spent; run it again to go on from here")
