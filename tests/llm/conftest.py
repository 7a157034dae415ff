import os
from contextlib import ExitStack

import pytest

from tests.llm.server import Server
from tests.llm.story import SCRIPT, TEXT
from threatloom import Loom
from threatloom.engines.llm import client
from threatloom.engines.llm.endpoint import PROVIDERS


@pytest.fixture(autouse=True)
def server(monkeypatch, tmp_path):
    """Every provider's address is this server, so no test can reach anything else."""
    for name in list(os.environ):
        if name.startswith("THREATLOOM_LLM_") or name.endswith("_API_KEY"):
            monkeypatch.delenv(name)
    monkeypatch.setenv("THREATLOOM_LLM_CACHE", str(tmp_path / "replies"))
    monkeypatch.setattr(client, "FIRST_WAIT", 0.001)
    with Server(SCRIPT) as running:
        for variable, _, _ in PROVIDERS.values():
            monkeypatch.setenv(variable, running.url)
        yield running


@pytest.fixture
def llm(db):
    """Opens a Loom on the scripted model."""
    with ExitStack() as opened:
        defaults = {"engine": "llm", "model": "openai:scripted"}
        yield lambda **settings: opened.enter_context(Loom(db, **defaults | settings))


@pytest.fixture
def report(tmp_path):
    path = tmp_path / "moth.txt"
    path.write_text(TEXT)
    return path
