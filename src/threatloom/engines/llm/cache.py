"""Good replies, each in a file named by the hash of all that was asked."""

import hashlib
import json
import tempfile
from dataclasses import asdict
from pathlib import Path

from platformdirs import user_cache_path

from threatloom.engines.llm.endpoint import Endpoint
from threatloom.engines.llm.messages import Reply, Request
from threatloom.model.errors import EngineStopped
from threatloom.settings import Settings


class Cache:
    """Replies quote reports, so only their owner may read the files. Requests are not kept."""

    def __init__(self, endpoint: Endpoint, settings: Settings) -> None:
        folder = settings.llm_cache or user_cache_path("threatloom") / "replies"
        self._folder = None if str(folder) == "off" else folder.expanduser()
        self._asked_of = [str(endpoint), endpoint.address, settings.llm_schema]

    def get(self, request: Request) -> Reply | None:
        try:
            path = self._path(request)
            return Reply(**json.loads(path.read_bytes())) if path else None
        except (OSError, ValueError, TypeError):
            return None

    def put(self, request: Request, reply: Reply) -> None:
        if path := self._path(request):
            try:
                path.parent.mkdir(0o700, parents=True, exist_ok=True)
                with tempfile.NamedTemporaryFile("w", dir=path.parent, delete=False) as draft:
                    json.dump(reply._asdict(), draft)
                Path(draft.name).replace(path)
            except OSError as error:
                message = f"cannot keep replies in {self._folder}: {error.strerror}"
                raise EngineStopped(f"{message}; set THREATLOOM_LLM_CACHE") from error

    def _path(self, request: Request) -> Path | None:
        key = hashlib.sha256(json.dumps([self._asked_of, asdict(request)]).encode()).hexdigest()
        return self._folder and self._folder / key[:2] / f"{key}.json"
