"""Settings, from arguments or from THREATLOOM_* environment variables."""

from pathlib import Path
from typing import Literal

from pydantic import NonNegativeFloat, NonNegativeInt, PositiveFloat, PositiveInt
from pydantic_settings import BaseSettings, SettingsConfigDict

from threatloom.model.report import Tlp


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="THREATLOOM_", env_ignore_empty=True, frozen=True)

    db: str = "threatloom.db"
    engine: Literal["embedded", "llm", "hybrid"] = "embedded"
    weights: Path | None = None
    jobs: PositiveInt | None = None
    scheduler: str | None = None

    # The language model: see docs/llm.md.
    model: str | None = None
    send_tlp: Tlp = "green"
    token_budget: PositiveInt | None = None
    cost_budget: PositiveFloat | None = None
    concurrency: PositiveInt = 4
    replay: bool = False
    llm_cache: Path | None = None
    llm_remote: bool = False
    llm_schema: bool = True
    llm_batch: PositiveInt = 20
    llm_timeout: PositiveFloat | None = None
    llm_retries: NonNegativeInt = 4
    llm_reply_tokens: PositiveInt | None = None
    llm_input_price: NonNegativeFloat | None = None
    llm_output_price: NonNegativeFloat | None = None
