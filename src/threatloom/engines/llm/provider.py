"""One request over the network, through pydantic-ai. Retries and repairs are the client's."""

import asyncio
import warnings
from typing import Any

import httpx2
from pydantic_ai import exceptions as errors
from pydantic_ai.direct import model_request
from pydantic_ai.messages import ModelMessage, ModelRequest, ModelResponse, TextPart
from pydantic_ai.models import Model, ModelRequestParameters
from pydantic_ai.output import OutputObjectDefinition
from pydantic_ai.profiles import InlineDefsJsonSchemaTransformer
from pydantic_ai.settings import ModelSettings

from threatloom.engines.llm.endpoint import PROVIDERS, Endpoint
from threatloom.engines.llm.messages import CHARACTERS_PER_TOKEN, Reply, Request, TransientError
from threatloom.model.errors import EngineError, EngineStopped
from threatloom.settings import Settings

_FAULTS = {
    "length": "was cut off; raise THREATLOOM_LLM_REPLY_TOKENS or the server's context size",
    "content_filter": "was a refusal",
    "error": "ended in an error",
}
_PROMPT_CUT = "was to a shortened prompt; start Ollama with OLLAMA_CONTEXT_LENGTH=8192 or more"
TIMEOUT, LOCAL_TIMEOUT = 300, 1800
REPLY_TOKENS, COMPATIBLE_REPLY_TOKENS = 16_384, 8_192
"""Reasoning counts as reply, but some compatible services refuse the higher limit."""
# Newer models take no temperature; the library leaves it out for them, which is right.
warnings.filterwarnings("ignore", "Sampling parameters", module="pydantic_ai")


class Provider:
    def __init__(self, endpoint: Endpoint, settings: Settings) -> None:
        if not (endpoint.key or endpoint.is_moved or endpoint.is_loopback):
            raise EngineStopped(f"set {PROVIDERS[endpoint.provider][2][0]} to use {endpoint}")
        self._endpoint, self._settings = endpoint, settings
        self._timeout = settings.llm_timeout or (LOCAL_TIMEOUT if endpoint.is_local else TIMEOUT)
        self._reply_tokens: int | None = settings.llm_reply_tokens or (
            COMPATIBLE_REPLY_TOKENS if endpoint.is_compatible else REPLY_TOKENS
        )
        # A proxy from the environment would carry "local" requests off the machine.
        self._http = httpx2.AsyncClient(
            timeout=self._timeout + 1, trust_env=not endpoint.is_loopback
        )
        self._model = _model(endpoint, self._http)

    async def close(self) -> None:
        await self._http.aclose()

    async def send(self, request: Request) -> Reply:
        limit = self._reply_tokens
        try:
            async with asyncio.timeout(self._timeout):
                response = await self._exchange(request, limit)
        except (TimeoutError, errors.ModelTimeoutError):
            seconds = self._timeout
            message = f"{self._endpoint} gave no reply in {seconds:g} s (THREATLOOM_LLM_TIMEOUT)"
            raise TransientError(message) from None
        except errors.ModelContextWindowExceededError as error:
            if not (limit and self._endpoint.is_compatible):
                raise self._explained(error) from None
            # vLLM refuses a limit that its context cannot hold; without one it uses what is left.
            self._reply_tokens = None
            return await self.send(request)
        except Exception as error:
            # The SDKs raise anything at a body that they did not expect. The error is not
            # chained, because servers quote the key in their complaints about it.
            raise self._explained(error) from None
        text = self._endpoint.redact(response.text or "")
        read = response.usage.input_tokens or request.estimated_tokens
        return Reply(
            text,
            read,
            response.usage.output_tokens or len(text) // CHARACTERS_PER_TOKEN,
            _PROMPT_CUT
            if self._is_cut(request, read)
            else _FAULTS.get(response.finish_reason or ""),
        )

    def _is_cut(self, request: Request, read: int) -> bool:
        """Ollama halves a prompt that its context cannot hold; only the token count shows it."""
        sent = request.estimated_tokens
        return self._endpoint.provider == "ollama" and sent > 1_000 and read < 0.6 * sent

    async def _exchange(self, request: Request, limit: int | None) -> ModelResponse:
        messages: list[ModelMessage] = [
            ModelResponse(parts=[TextPart(turn)])
            if number % 2
            else ModelRequest.user_text_prompt(turn, instructions=request.instructions)
            for number, turn in enumerate(request.turns)
        ]
        sampling: ModelSettings = {"max_retries": 0}
        if limit:
            sampling["max_tokens"] = limit
        # Gemini 3 loops below its default temperature, and refuses schemas with long lists.
        is_gemini = self._endpoint.provider == "google"
        if not is_gemini:
            sampling["temperature"] = 0
        schema = _unbounded(request.schema) if is_gemini else request.schema
        shape = ModelRequestParameters()
        if self._settings.llm_schema and self._model.profile.get("supports_json_schema_output"):
            shape.output_mode = "native"
            shape.output_object = OutputObjectDefinition(schema, request.task, strict=True)
        return await model_request(
            self._model,
            messages,
            model_settings=sampling,
            model_request_parameters=shape,
            instrument=False,
        )

    def _explained(self, error: Exception) -> EngineError:
        endpoint, status = self._endpoint, getattr(error, "status_code", 0)
        if isinstance(error, errors.ModelConnectionError):
            return TransientError(f"cannot reach {endpoint.address}", unreachable=True)
        detail = endpoint.redact(str(getattr(error, "body", None) or error))[:300]
        message = f"{endpoint} answered {status or 'wrongly'}: {detail}"
        if status in (401, 402, 403, 404) or isinstance(
            error, errors.ModelQuotaExceededError | errors.ModelAuthenticationError
        ):
            return EngineStopped(message)
        if status in (408, 409, 429) or status >= 500:
            return TransientError(message, getattr(error, "retry_after", None))
        return EngineError(message)


def _unbounded(schema: Any) -> Any:
    if not isinstance(schema, dict):
        return schema
    limits = ("maxItems", "maxLength")
    return {key: _unbounded(part) for key, part in schema.items() if key not in limits}


def _model(endpoint: Endpoint, http: httpx2.AsyncClient) -> Model:
    url, key = endpoint.url, endpoint.key or "none"
    if endpoint.provider == "anthropic":
        from pydantic_ai.models.anthropic import AnthropicModel
        from pydantic_ai.providers.anthropic import AnthropicProvider

        anthropic = AnthropicProvider(api_key=key, base_url=url, http_client=http)
        return AnthropicModel(endpoint.name, provider=anthropic)
    if endpoint.provider == "google":
        from pydantic_ai.models.google import GoogleModel
        from pydantic_ai.providers.google import GoogleProvider

        google = GoogleProvider(api_key=key, base_url=url, http_client=http)
        return GoogleModel(endpoint.name, provider=google)
    from pydantic_ai.models.openai import OpenAIChatModel
    from pydantic_ai.profiles.openai import OpenAIModelProfile
    from pydantic_ai.providers.openai import OpenAIProvider

    # Chat Completions is what every compatible server has. Ollama reads only `max_tokens`, and
    # OpenAI's strict form of a schema drops the length limits that stop a small model's loops.
    compatible = OpenAIModelProfile(
        supports_json_schema_output=True,
        json_schema_transformer=InlineDefsJsonSchemaTransformer,
        openai_chat_supports_max_completion_tokens=False,
    )
    openai = OpenAIProvider(api_key=key, base_url=url, http_client=http)
    return OpenAIChatModel(
        endpoint.name, provider=openai, profile=compatible if endpoint.is_compatible else None
    )
