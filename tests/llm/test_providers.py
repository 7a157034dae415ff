"""What each provider's documentation says that it wants, and how it says no."""

import json

import pytest

from tests.llm import story
from tests.llm.server import Raw
from threatloom.engines.llm.endpoint import Endpoint
from threatloom.model.errors import EngineError, EngineStopped
from threatloom.model.report import Report

REPORT = Report(source="moth", text=story.TEXT)
LONG = Report(source="long", text=" ".join(f"Wickfire infected office {n}." for n in range(300)))
CLAUDE, GEMINI = "anthropic:claude-haiku-4-5", "google:gemini-3.1-pro-preview"


def google(status, **detail):
    return {"status": status, "details": [detail]}.items()


@pytest.mark.parametrize(
    ("model", "present", "absent"),
    [
        ("ollama:qwen3:8b", ['"max_tokens": 8192', '"maxItems"', '"maxLength"'], ["max_comp"]),
        ("openai:gpt-6.1-terra", ['"max_completion_tokens"', '"strict": true'], ['"temperature"']),
        (CLAUDE, ['"json_schema"', '"max_tokens": 16384'], ['"maxItems"', '"maxLength"']),
        (GEMINI, ['"responseJsonSchema"'], ['"tools"', '"temperature"', "maxItems", "maxLength"]),
    ],
)
def test_requests_keep_to_each_providers_rules(llm, server, model, present, absent):
    llm(model=model).graph_of(REPORT)
    assert [field for field in (*present, *absent) if field in server.heard()] == present


def test_vllm_is_asked_without_a_reply_limit_that_its_context_cannot_hold(llm, server):
    refusal = Raw("This model's maximum context length is 8192 tokens.", 400)
    server.faults["entities"] = [refusal]
    assert llm(llm_retries=0).graph_of(REPORT).entities
    assert ["max_tokens" in seen.body for seen in server.seen[1:4]] == [True, False, False]
    server.script["entities"] = refusal
    with pytest.raises(EngineError, match="maximum context length"):
        llm(llm_cache="off").graph_of(REPORT)


def test_a_local_server_that_is_overloaded_gets_one_request_at_a_time(llm, server):
    server.faults["entities"] = [Raw("Context size has been exceeded.", 500)]
    server.script["behaviours"] = Raw('{"behaviours": []}', delay=0.1)
    busy = []
    server.script["triples"] = lambda given: (
        busy.append(server.busy) or Raw('{"triples": []}', delay=0.1)
    )
    llm().graph_of(LONG)
    assert (len(busy) > 1, set(busy)) == (True, {1})


def test_a_prompt_that_ollama_shortened_fails_the_report(llm, server):
    server.script["entities"] = Raw(json.dumps(story.SCRIPT["entities"]), read=514)
    with pytest.raises(EngineError, match="OLLAMA_CONTEXT_LENGTH"):
        llm(model="ollama:qwen3:8b").graph_of(LONG)


def test_ollamas_root_address_is_completed(server):
    assert Endpoint.named("ollama:m").url == f"{server.url}/v1"
    assert Endpoint.named("openai:m").url == server.url


def test_geminis_wait_is_read_from_the_body(llm, server):
    limited = Raw("slow down", 429, error=google("RESOURCE_EXHAUSTED", retryDelay="1s"))
    server.faults["entities"] = [limited]
    llm(model=GEMINI).graph_of(REPORT)
    first, second = server.asked("entities")
    assert second.time - first.time >= 1


@pytest.mark.parametrize(
    ("model", "fault"),
    [
        ("openai:gpt-4o-mini", Raw("no quota", 429, error=[("code", "insufficient_quota")])),
        ("openai:scripted", Raw("no credit", 402)),
        (CLAUDE, Raw("Your credit balance is too low to access the Anthropic API.", 400,
                     error=[("type", "invalid_request_error")])),
        (GEMINI, Raw("bad key", 400, error=google("INVALID_ARGUMENT", reason="API_KEY_INVALID"))),
    ],
)  # fmt: skip
def test_no_credit_or_a_wrong_key_stops_the_run_whatever_its_status(llm, server, model, fault):
    server.script["entities"] = fault
    with pytest.raises(EngineStopped, match=fault.text):
        llm(model=model).graph_of(REPORT)
    assert len(server.asked("entities")) == 1


_REFUSED = {"role": "assistant", "content": None, "refusal": "I cannot help."}


@pytest.mark.parametrize(
    ("model", "body"),
    [
        (GEMINI, {"promptFeedback": {"blockReason": "PROHIBITED_CONTENT"}}),
        (
            "openai:gpt-4o-mini",
            {"id": "c", "object": "chat.completion", "created": 1, "model": "m"}
            | {"choices": [{"index": 0, "message": _REFUSED, "finish_reason": "stop"}]},
        ),
    ],
)
def test_a_refusal_without_content_is_named(llm, server, model, body):
    server.script["entities"] = Raw(json.dumps(body), finish="bare")
    with pytest.raises(EngineError, match="refusal"):
        llm(model=model).graph_of(REPORT)
