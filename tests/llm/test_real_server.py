"""Against a real model on this machine. Opt in with TEST_LLM_URL; docs/llm.md says how."""

import os
from pathlib import Path

import pytest

from threatloom.engines.llm.endpoint import Endpoint
from threatloom.extract.draft import fold

URL = os.environ.get("TEST_LLM_URL", "")
EXAMPLES = Path(__file__).parents[2] / "examples"
UNTRUE = ("September 2023", "Brazil", "CVE-2024-3400", "Bilgepump")

pytestmark = pytest.mark.skipif(not URL, reason="TEST_LLM_URL names no local model server")


@pytest.fixture
def real(llm, monkeypatch):
    """With the default settings, but for the cache, which lets a long run resume."""
    monkeypatch.setenv("OPENAI_BASE_URL", URL)
    assert Endpoint.named("openai:local").is_local
    model = os.environ.get("TEST_LLM_MODEL", "openai:smollm2")
    return llm(model=model, llm_cache=os.environ.get("TEST_LLM_CACHE"))


def test_the_examples_are_ingested_verified_and_asked_about(real):
    summary = real.ingest(EXAMPLES)
    assert (len(summary.reports), summary.failures) == (5, ())
    graphs = {done.report.id: real.report_graph(done.report.id) for done in summary.reports}
    for graph in graphs.values():
        assert any(entity.type == "threat_actor" for entity in graph.entities)
        for entity in graph.entities:
            assert fold(entity.name) in fold(graph.report.quote(entity.evidence[0]))
    assert any(graph.relations for graph in graphs.values())
    assert "tidetable-sync.net" in [ioc.value for graph in graphs.values() for ioc in graph.iocs]

    points = real.verify(EXAMPLES / "pending" / "dunmarrow-flash.md").points
    assert "supported" in {point.verdict for point in points}
    untrue = [point for point in points if any(word in point.text for word in UNTRUE)]
    assert untrue
    assert "supported" not in {point.verdict for point in untrue}

    answer = real.ask("Which backdoor does Keelhook deliver?")
    assert "Mudlark" in answer.text
    evidence = [e for point in points for claim in point.claims for e in claim.evidence]
    for cited in (*evidence, *answer.citations):
        assert graphs[cited.report.id].report.quote(cited) == cited.quote
