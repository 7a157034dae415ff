"""Which model is meant, where it runs, and what may be sent there."""

import os
import re
from dataclasses import dataclass, field
from ipaddress import ip_address
from urllib.parse import urlsplit

from threatloom.model.errors import EngineStopped

# The variable that moves a provider, its usual address, and the variables that may hold its key.
PROVIDERS = {
    "openai": ("OPENAI_BASE_URL", "https://api.openai.com/v1", ["OPENAI_API_KEY"]),
    "anthropic": ("ANTHROPIC_BASE_URL", "https://api.anthropic.com", ["ANTHROPIC_API_KEY"]),
    "google": (
        "GOOGLE_GEMINI_BASE_URL",
        "https://generativelanguage.googleapis.com",
        ["GOOGLE_API_KEY", "GEMINI_API_KEY"],
    ),
    "ollama": ("OLLAMA_BASE_URL", "http://localhost:11434/v1", ["OLLAMA_API_KEY"]),
}
# Local servers take any word for a key, and replacing "ollama" or "none" would damage replies.
_SHORTEST_SECRET = 12
_OPENAI_NAMES = re.compile(r"gpt-\d|o\d")


@dataclass(frozen=True)
class Endpoint:
    provider: str
    name: str
    url: str = field(repr=False)
    key: str = field(repr=False)

    @classmethod
    def named(cls, model: str | None) -> "Endpoint":
        provider, _, name = (model or "").strip().partition(":")
        provider = provider.lower().replace("gemini", "google")
        if provider not in PROVIDERS or not name:
            raise EngineStopped(
                f"name a model with --model PROVIDER:NAME; PROVIDER is {', '.join(PROVIDERS)}"
            )
        variable, usual, key_variables = PROVIDERS[provider]
        url = os.environ.get(variable, "").strip().rstrip("/") or usual
        try:
            parts = urlsplit(url)
            is_address = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
        except ValueError:
            is_address = False
        if not is_address:
            raise EngineStopped(f"{variable} must be an address such as {usual}")
        if provider == "ollama" and not parts.path:
            url += "/v1"  # other programs read this variable as the server's root
        key = next(filter(None, (os.environ.get(v, "").strip() for v in key_variables)), "")
        if not (key.isascii() and key.isprintable()):
            raise EngineStopped(f"{key_variables[0]} holds characters that no key has")
        return cls(provider, name, url, key)

    def __str__(self) -> str:
        return f"{self.provider}:{self.name}"

    @property
    def address(self) -> str:
        """Without any user, password or query."""
        parts = urlsplit(self.url)
        return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{parts.path}"

    @property
    def is_moved(self) -> bool:
        return self.url != PROVIDERS[self.provider][1]

    @property
    def is_compatible(self) -> bool:
        """Another maker's server or model, behind OpenAI's protocol."""
        if self.provider == "openai":
            return self.is_moved and not _OPENAI_NAMES.match(self.name)
        return self.provider == "ollama"

    @property
    def is_loopback(self) -> bool:
        """By the address alone: what a name resolves to can change between two calls."""
        host = urlsplit(self.url).hostname or ""
        try:
            return ip_address(host).is_loopback or ip_address(host).is_unspecified
        except ValueError:
            return host == "localhost"

    @property
    def is_local(self) -> bool:
        """A local Ollama passes its "cloud" models' requests on to Ollama's own servers."""
        return self.is_loopback and not self.name.lower().endswith((":cloud", "-cloud"))

    def redact(self, text: str) -> str:
        for secret in (self.key, urlsplit(self.url).password or ""):
            text = text.replace(secret, "[key]") if len(secret) >= _SHORTEST_SECRET else text
        return text
