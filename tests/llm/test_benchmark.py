"""The command with which users measure their own model."""

import pytest

from benchmarks import llm as benchmark
from tests.llm import story
from tests.llm.server import Raw
from threatloom.model.report import Report
from training.gold import Gold

GOLD = Gold(Report(source="moth", text=story.TEXT), {"T1566.001", "T1059.001", "T1071"})
MODEL = ["data", "--model", "openai:scripted"]


@pytest.fixture(autouse=True)
def one_report(monkeypatch):
    monkeypatch.setattr(benchmark, "sample", lambda data, size: [(GOLD, False)])


def test_a_model_is_scored_and_a_failed_report_counts_against_it(server, capsys):
    server.faults["triples"] = [Raw(finish="length")]
    benchmark.main(MODEL)
    failed, _, own, *_ = capsys.readouterr().out.splitlines()[1:]
    assert ("cut off" in failed, "R 0.000" in own) == (True, True)
    benchmark.main(MODEL)
    _, name, own, size, *others = capsys.readouterr().out.splitlines()
    assert (name, "P 1.000  R 0.667" in own, "8.0 calls" in size) == ("llm", True, True)
    assert {"hybrid", "embedded"} <= set(others)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [([*MODEL, "--token-budget", "10"], "budget"), (["data", "--model", "big"], "PROVIDER:NAME")],
)
def test_what_stops_it_is_told_without_a_traceback(arguments, cause):
    with pytest.raises(SystemExit, match=cause):
        benchmark.main(arguments)
