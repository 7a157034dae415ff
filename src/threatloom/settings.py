"""Settings, from arguments or from THREATLOOM_* environment variables."""

from pathlib import Path
from typing import Literal

from pydantic_settings import BaseSettings, SettingsConfigDict


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="THREATLOOM_", env_ignore_empty=True, frozen=True)

    db: str = "threatloom.db"
    engine: Literal["embedded"] = "embedded"
    weights: Path | None = None
