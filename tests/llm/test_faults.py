import json
import logging
import subprocess
import sys

import pytest

from tests.llm import story
from tests.llm.server import Raw, Server
from threatloom.engines.llm.endpoint import Endpoint
from threatloom.model.errors import EngineError, EngineStopped
from threatloom.model.report import Report

REPORT = Report(source="moth", text=story.TEXT)
LONG = Report(source="long", text=" ".join(f"Wickfire infected office {n}." for n in range(900)))
PROVIDERS = ["openai:scripted", "anthropic:claude-haiku-4-5", "google:gemini-3.5-flash-lite"]
KEY = "sk-invented-0123456789abcdef"


@pytest.fixture
def two(report):
    second = report.with_name("second.txt")
    second.write_text(f"{story.TEXT} It was seen again in a later month.")
    return report, second


@pytest.mark.parametrize("model", PROVIDERS)
def test_passing_faults_are_retried_after_the_wait_asked_for(llm, server, model):
    limited = Raw("slow down", 429, headers=[("Retry-After", "1")])
    server.faults["entities"] = [limited, Raw("oops", 500), Raw("overloaded", 503)]
    assert llm(model=model).graph_of(REPORT).entities
    first, second, _, _ = server.asked("entities")
    assert second.time - first.time >= 1


def test_a_silent_server_times_out(llm, server):
    server.script["entities"] = Raw(delay=1)
    with pytest.raises(EngineError, match=r"no reply in 0\.2 s"):
        llm(llm_timeout=0.2, llm_retries=0).graph_of(REPORT)


def test_a_malformed_reply_gets_one_repair_that_names_its_fault(llm, server):
    good = json.dumps(story.SCRIPT["entities"])
    server.faults["entities"] = [
        Raw('{"entities": ['),
        Raw(f"<think>{{</think>```json\n{good}\n```"),
    ]
    server.faults["judge_entities"] = [{"q1": "certain"}]
    assert len(llm().graph_of(REPORT).entities) == 3
    assert "q2: Field required" in server.asked("judge_entities")[1].turns[-1]


@pytest.mark.parametrize("model", PROVIDERS)
@pytest.mark.parametrize(
    ("faults", "cause"),
    [
        ([Raw('{"triples": []}', finish="length")], "cut off"),
        ([Raw("I cannot help.", finish="content_filter")], "refusal"),
        ([Raw("I cannot help."), Raw("")], "malformed twice"),
        ([Raw("{}"), Raw('{"triples": 3}')], "malformed twice"),
        ([Raw("down", 500)] * 5, "answered 500"),
        ([Raw("too long", 400)], "too long"),
        ([Raw("{}", finish="bare")] * 2, ""),
        ([Raw("<html>Sign in</html>", finish="bare", headers=[("Content-Type", "text/html")])], ""),
    ],
)
def test_a_bad_reply_fails_its_report_and_another_run_retries_it(
    llm, server, report, model, faults, cause
):
    server.faults["triples"] = list(faults)
    loom = llm(model=model)
    (failure,) = loom.ingest(report).failures
    assert (failure.source, cause in failure.cause) == (str(report), True)
    assert loom.reports() == []
    server.faults.clear()
    assert loom.ingest(report).reports[0].counts["relations"] == 2
    assert len(server.asked("entities")) == 1


def test_the_batch_goes_on_and_the_command_shows_the_bill(server, run, two, db):
    server.faults["entities"] = [Raw(finish="length")]
    status, _, err = run("ingest", *two, "--db", db, "--model", "openai:scripted")
    assert status == 1
    assert "moth.txt: the model's reply for entities was cut off" in err
    assert "openai:scripted: 9 calls, " in err


def test_a_run_is_replayed_byte_for_byte_without_the_server(server, run, report):
    command = ["extract", report, "--json", "--engine", "llm", "--model", "openai:scripted"]
    first = run(*command)
    server.seen.clear()
    again = run(*command, "--replay")
    assert (again.status, again.out, server.seen) == (0, first.out, [])
    assert "0 calls, 8 from the cache" in again.err
    other = run(*command[:-1], "openai:another", "--replay")
    assert (other.status, server.seen) == (2, [])
    assert "the cache has no reply" in other.err


def test_a_damaged_cache_is_asked_again_and_none_is_kept_when_off(llm, server, tmp_path):
    first = llm(llm_cache="off").graph_of(REPORT)
    assert not (tmp_path / "replies").exists()
    llm().graph_of(REPORT)
    for number, path in enumerate((tmp_path / "replies").rglob("*.json")):
        assert path.stat().st_mode & 0o077 == 0
        path.write_text(["", "[]", '{"text":"{}","input_tokens":1,"output_tokens":1}'][number % 3])
    assert llm().graph_of(REPORT) == first
    assert len(server.seen) == 24


def test_a_budget_stops_the_batch_cleanly_and_the_next_run_pays_only_for_the_rest(llm, server, two):
    whole = llm(llm_cache="off")
    whole.graph_of(REPORT)
    server.seen.clear()
    loom = llm(token_budget=whole.usage.tokens + 500)
    summary = loom.ingest([*two, two[0]])
    assert ([r.source for r in summary.reports], len(summary.failures)) == ([str(two[0])], 1)
    assert "budget" in summary.failures[0].cause
    assert loom.usage.input_tokens <= loom.settings.token_budget
    assert llm().ingest(two).failures == ()
    bodies = [json.dumps(seen.body) for seen in server.seen]
    assert len(set(bodies)) == len(bodies)


def test_cost_comes_from_list_prices_or_the_users_own(llm):
    listed = llm(model="openai:gpt-4o-mini", llm_remote=True)
    given = llm(llm_input_price=2, llm_output_price=10)
    for loom, prices in ((listed, (0.15, 0.6)), (given, (2, 10))):
        loom.graph_of(REPORT)
        cost = loom.usage.input_tokens * prices[0] + loom.usage.output_tokens * prices[1]
        assert loom.usage.cost == pytest.approx(cost / 1e6)
    with pytest.raises(EngineStopped, match="price of openai:scripted is not known"):
        llm(llm_remote=True, cost_budget=1).graph_of(LONG)
    with pytest.raises(EngineStopped, match=r"budget of \$0.001 is spent"):
        llm(llm_input_price=2, llm_output_price=10, cost_budget=0.001).graph_of(LONG)


def test_concurrency_is_bounded(llm, server):
    server.script["behaviours"] = Raw('{"behaviours": []}', delay=0.1)
    llm(concurrency=3).graph_of(LONG)
    assert 1 < server.busiest <= 3


@pytest.mark.parametrize(
    "fault",
    [Raw("bad key", 401), Raw("no model", 404), Raw("", 429, headers=[("Retry-After", "9000")])],
)
def test_a_lasting_fault_ends_the_batch_at_once(llm, server, two, fault):
    server.script["entities"] = fault
    (failure,) = llm().ingest(two).failures
    assert ("later inputs were not read" in failure.cause, len(server.seen)) == (True, 2)


@pytest.mark.parametrize("model", PROVIDERS)
def test_a_server_that_hangs_up_is_named(llm, server, model):
    server.script.clear()
    with pytest.raises(EngineStopped, match=f"cannot reach {server.url}"):
        llm(model=model, llm_retries=1).graph_of(REPORT)


def test_the_key_goes_to_the_server_and_nowhere_else(
    server, run, two, db, tmp_path, monkeypatch, caplog
):
    caplog.set_level(logging.INFO)
    monkeypatch.setenv("OPENAI_API_KEY", f"{KEY}\n")
    server.faults["entities"] = [
        Raw(f"Incorrect key {KEY}", 400),
        {"entities": [story.named(KEY, "tool")], "indicators": []},
    ]
    _, out, err = run("ingest", *two, "--db", db, "--model", "openai:scripted", "--json")
    assert f"Bearer {KEY}" in server.seen[0].headers.values()
    assert "Incorrect key [key]" in err
    assert KEY not in out + err + caplog.text
    assert not any(KEY.encode() in p.read_bytes() for p in tmp_path.rglob("*") if p.is_file())


def test_requests_for_this_machine_take_no_proxy_and_follow_no_redirect(llm, server, monkeypatch):
    with Server(story.SCRIPT) as other:
        for name in ("HTTP_PROXY", "http_proxy"):
            monkeypatch.setenv(name, other.url)
        for name in ("NO_PROXY", "no_proxy"):
            monkeypatch.delenv(name, raising=False)
        moved = Raw(status=307, headers=[("Location", f"{other.url}/chat/completions")])
        server.faults["triples"] = [moved]
        with pytest.raises(EngineError, match="307"):
            llm().graph_of(REPORT)
        assert other.seen == []


@pytest.mark.parametrize(
    ("url", "name", "is_local"),
    [
        ("http://localhost:1/v1", "m", True),
        ("http://[::1]:1", "m", True),
        ("http://127.0.0.1:1", "big:120b-cloud", False),
        ("http://localhost.example/v1", "m", False),
        ("http://127.0.0.1@models.example", "m", False),
        ("http://192.0.2.7", "m", False),
    ],
)
def test_only_loopback_is_this_machine(url, name, is_local):
    assert Endpoint("ollama", name, url, "").is_local == is_local


@pytest.mark.parametrize("model", ["gpt-4o", "acme:big", "openai:"])
def test_a_wrong_model_name_is_explained(run, report, model):
    status, _, err = run("extract", report, "--model", model)
    assert (status, "PROVIDER:NAME" in err) == (2, True)


def test_a_program_that_never_closes_its_loom_still_ends(report):
    code = "import sys, threatloom; loom = threatloom.Loom(engine='llm', model='openai:scripted');"
    code += "print(len(next(loom.extract(sys.argv[1])).entities))"
    done = subprocess.run([sys.executable, "-c", code, report], capture_output=True, timeout=60)
    assert (done.stdout.strip(), done.stderr) == (b"3", b"")
