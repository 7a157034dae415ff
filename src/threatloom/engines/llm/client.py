"""Every call to the model passes here: markings, the cache, the budget, retries and repair."""

import asyncio
import random
import time
from collections.abc import Sequence
from contextlib import closing, nullcontext
from dataclasses import replace
from functools import cached_property
from importlib.util import find_spec
from threading import Lock, Thread
from typing import TYPE_CHECKING, TypeVar

from pydantic import BaseModel, ValidationError

from threatloom.engines.llm.cache import Cache
from threatloom.engines.llm.endpoint import Endpoint
from threatloom.engines.llm.messages import Reply, Request, TransientError
from threatloom.engines.llm.meter import Meter
from threatloom.engines.llm.templates import prompt
from threatloom.model.errors import EngineError, EngineStopped
from threatloom.model.report import Tlp, strictest
from threatloom.settings import Settings

if TYPE_CHECKING:
    from threatloom.engines.llm.provider import Provider

R = TypeVar("R", bound=BaseModel)

FIRST_WAIT, LONGEST_WAIT = 1.0, 300.0


class Client:
    """Calls block, and may come from any thread. Together they keep to one concurrency limit."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.endpoint = Endpoint.named(settings.model)
        if not find_spec("pydantic_ai"):
            raise EngineStopped("this engine needs the llm extra: pip install '.[llm]'")
        self.is_local = self.endpoint.is_local and not settings.llm_remote
        self._meter = Meter(self.endpoint, settings, is_free=self.is_local)
        self.usage = self._meter.usage
        self.passed_control: bool | None = None
        self._cache = Cache(self.endpoint, settings)
        self._paused_until = 0.0
        self._is_overloaded = False
        self._starting = Lock()
        self._loop: asyncio.AbstractEventLoop | None = None

    def close(self) -> None:
        with self._starting:
            loop, self._loop = self._loop, None
        if loop:
            if provider := vars(self).pop("_provider", None):
                asyncio.run_coroutine_threadsafe(provider.close(), loop).result()
            loop.call_soon_threadsafe(loop.stop)

    def may_send(self, tlp: Tlp | None) -> bool:
        allowed = self.settings.send_tlp
        return self.is_local or strictest((tlp, allowed)) == allowed

    def admit(self, tlp: Tlp | None) -> None:
        if not self.may_send(tlp):
            raise EngineError(
                f"it is marked TLP:{str(tlp).upper()}, and {self.endpoint} is not on this machine; "
                f"--send-tlp {tlp} allows sending it"
            )

    def ask(self, requests: Sequence[tuple[Request, type[R]]], tlp: Tlp | None) -> list[R]:
        """Each reply in its own shape. `tlp` is the strictest marking of all that is asked."""
        if not requests:
            return []
        self.admit(tlp)
        future = asyncio.run_coroutine_threadsafe(self._all(requests), self._running_loop())
        try:
            return future.result()
        finally:
            future.cancel()

    def _running_loop(self) -> asyncio.AbstractEventLoop:
        """In a thread of its own, since the caller's thread may already have one."""
        with self._starting:
            if not self._loop:
                self._loop = asyncio.new_event_loop()
                self._slots = asyncio.Semaphore(self.settings.concurrency)
                self._alone = asyncio.Lock()
                Thread(target=_serve, args=(self._loop,), daemon=True).start()
            return self._loop

    @cached_property
    def _provider(self) -> "Provider":
        from threatloom.engines.llm.provider import Provider

        return Provider(self.endpoint, self.settings)

    async def _all(self, requests: Sequence[tuple[Request, type[R]]]) -> list[R]:
        """After a failure no request starts, but those under way are paid for and so are kept."""
        failures: list[EngineError] = []
        replies: dict[int, R] = {}

        async def settle(number: int, request: Request, shape: type[R]) -> None:
            async with self._slots:
                try:
                    if not failures:
                        replies[number] = await self._one(request, shape)
                except EngineError as error:
                    failures.append(error)

        await asyncio.gather(*(settle(number, *asked) for number, asked in enumerate(requests)))
        if failures:
            raise max(failures, key=lambda error: isinstance(error, EngineStopped))
        return [replies[number] for number in range(len(requests))]

    async def _one(self, request: Request, shape: type[R]) -> R:
        if kept := self._cache.get(request):
            parsed = _parse(kept.text, shape)
            if not isinstance(parsed, str):
                self._meter.saved(kept)
                return parsed
        if self.settings.replay:
            raise EngineError(f"the cache has no reply for its {request.task} step, to replay")
        attempt = request
        for _ in ("first", "repair"):
            reply = await self._send(attempt)
            if reply.fault:
                raise EngineError(f"the model's reply for {request.task} {reply.fault}")
            parsed = _parse(reply.text, shape)
            if not isinstance(parsed, str):
                self._cache.put(request, reply)
                return parsed
            complaint = f"{prompt('repair')}\n{parsed}"
            attempt = replace(request, turns=(*request.turns, reply.text or "(nothing)", complaint))
        raise EngineError(f"the model's reply for {request.task} was malformed twice: {parsed}")

    async def _send(self, request: Request) -> Reply:
        failed = 0
        while True:
            while (pause := self._paused_until - time.monotonic()) > 0:
                await asyncio.sleep(pause)
            try:
                async with self._alone if self._is_overloaded else nullcontext():
                    with self._meter.spending(request.estimated_tokens):
                        reply = await self._provider.send(request)
                self._meter.paid(reply)
                return reply
            except TransientError as error:
                self._back_off(error, failed)
                failed += 1

    def _back_off(self, error: TransientError, failed: int) -> None:
        """A rate limit is on the account, so every request waits."""
        wait = error.wait
        # A local server queues requests or shares one context among them, so it now gets one.
        self._is_overloaded |= self.is_local and wait is None and not error.unreachable
        if wait is None:
            wait = min(FIRST_WAIT * 2**failed * random.uniform(0.75, 1), LONGEST_WAIT)
        elif wait > LONGEST_WAIT:
            raise EngineStopped(f"{error}; it asks for a wait of {wait:,.0f} s") from None
        if failed >= self.settings.llm_retries:
            raise (EngineStopped if error.unreachable else EngineError)(str(error)) from None
        self._paused_until = max(self._paused_until, time.monotonic() + wait)


def _serve(loop: asyncio.AbstractEventLoop) -> None:
    with closing(loop):
        loop.run_forever()


def _parse(text: str, shape: type[R]) -> R | str:
    """The reply, or what is wrong with it. Without a schema, models wrap their JSON in talk."""
    text = text.rpartition("</think>")[2]
    try:
        return shape.model_validate_json(text[text.find("{") : text.rfind("}") + 1])
    except ValidationError as error:
        faults = error.errors()[:3]
        return "; ".join(f"{'.'.join(map(str, f['loc'])) or 'reply'}: {f['msg']}" for f in faults)
