"""Against a real model on this machine. Opt in with TEST_LLM_URL; docs/llm.md says how."""

import os
from pathlib import Path

import pytest

from threatloom import Loom
from threatloom.engines.llm.endpoint import Endpoint

URL = os.environ.get("TEST_LLM_URL", "")
EXAMPLES = Path(__file__).parents[2] / "examples"
FLASH = EXAMPLES / "pending" / "dunmarrow-flash.md"
TWO_SENTENCES = (
    "Cinder Heron used Mimikatz to dump credentials from LSASS memory. "
    "Mudlark communicates with tidetable-sync[.]net over HTTPS."
)

pytestmark = pytest.mark.skipif(not URL, reason="TEST_LLM_URL names no local model server")


@pytest.mark.parametrize("size", ["excerpt", "whole"])
def test_ingest_and_verify(size, llm, tmp_path, monkeypatch):
    monkeypatch.setenv("OPENAI_BASE_URL", URL)
    assert Endpoint.named("openai:local").is_local
    settings = {
        "model": os.environ.get("TEST_LLM_MODEL", "openai:smollm2"),
        "llm_cache": os.environ.get("TEST_LLM_CACHE"),
        "llm_timeout": 1800,
        "concurrency": 1,
    }
    pending = tmp_path / "pending.md"
    pending.write_text(TWO_SENTENCES if size == "excerpt" else FLASH.read_text("utf-8"), "utf-8")
    with Loom(tmp_path / "alone.db", engine="llm", **settings) as alone:
        summary = alone.ingest(pending)
        assert summary.failures == ()
        graph = alone.report_graph(summary.reports[0].report.id)
    assert "Cinder Heron" in [entity.name for entity in graph.entities]
    assert "tidetable-sync.net" in [ioc.value for ioc in graph.iocs]

    clues = llm(engine="embedded") if size == "excerpt" else llm(**settings)
    assert clues.ingest(EXAMPLES / "reports").failures == ()
    points = llm(**settings).verify(pending).points
    evidence = [e for point in points for claim in point.claims for e in claim.evidence]
    assert evidence
    assert all(clues.report_graph(e.report.id).report.quote(e) == e.quote for e in evidence)
