"""What a small model really does: it loops, pads, and agrees to everything."""

import json

import pytest

from tests.builders import clusters, graph
from tests.llm import story
from tests.llm.server import each
from threatloom.engines.llm import hybrid
from threatloom.model.report import Report
from threatloom.verify.engine import Case, Excerpt

REPORT = Report(source="moth", text=story.TEXT)
TOOLS = [f"Wick{letter}tool" for letter in "abcdefghijklmnopqrs"]
KIT = Report(source="kit", text=f"Amber Moth used {', '.join(TOOLS)}.")


def page(names):
    return {"entities": [story.named(name, "tool") for name in names], "indicators": []}


def tools(found):
    return sorted(entity.name for entity in found.entities if entity.type == "tool")


@pytest.fixture
def yes_man(server):
    server.script["control"] = each(lambda question: "certain")


def test_a_full_page_is_followed_by_another(llm, server):
    server.faults["entities"] = [page(TOOLS[:8]), page(TOOLS[8:16]), page(TOOLS[16:])]
    assert tools(llm().graph_of(KIT)) == TOOLS
    *_, last = asked = server.asked("entities")
    schema = last.body["response_format"]["json_schema"]["schema"]
    assert (len(asked), schema["properties"]["entities"]["maxItems"]) == (3, 8)
    assert [json.loads(turn) for turn in last.turns[1::2]] == [page(TOOLS[:8]), page(TOOLS[8:16])]
    assert tools(llm(replay=True).graph_of(KIT)) == TOOLS


@pytest.mark.parametrize(("names", "calls"), [(TOOLS[:2] * 4, 1), (TOOLS[:8], 2), (TOOLS, 1)])
def test_a_list_ends_at_a_loop_or_where_the_server_ignores_the_limit(llm, server, names, calls):
    server.script["entities"] = page(names)
    assert tools(llm().graph_of(KIT)) == sorted(set(names))
    assert len(server.asked("entities")) == calls


def test_padding_earns_no_further_page_and_founds_no_actor(llm, server):
    kinds = ["threat_actor"] * 2
    ends = ["weaponised attachment", *TOOLS[:7]]
    padded = [story.triple(story.LURE, "Amber Moth", "uses", end, kinds=kinds) for end in ends]
    server.script["triples"] = {"triples": padded}
    types = {entity.name: entity.type for entity in llm().graph_of(REPORT).entities}
    assert (types["weaponised attachment"], len(server.asked("triples"))) == ("other", 1)


def test_a_model_that_fails_the_control_must_quote_both_ends(llm, server, caplog):
    repeats = [
        story.triple(s, "Amber Moth", "targets", "Poland") for s in (story.LURE, story.SCRIPTS)
    ]
    server.script["triples"] = {"triples": repeats}
    assert len(llm(llm_cache="off").graph_of(REPORT).relations[0].evidence) == 2
    assert "control" not in caplog.text
    server.script["control"] = each(lambda question: "likely")
    found = llm().graph_of(REPORT)
    assert list(map(REPORT.quote, found.relations[0].evidence)) == [story.LURE]
    assert ("missing_evidence", "relation") in {(r.rule, r.kind) for r in found.rejected}
    assert caplog.text.count("agreed to a false control statement") == 1


def test_a_model_that_fails_the_control_cannot_confirm_a_random_id(llm, server, yes_man):
    guesses = [{"action": story.SCRIPTS, "techniques": ["T1024 Open questions", "T1059.001"]}]
    server.script["behaviours"] = {"behaviours": guesses}
    found = llm().graph_of(REPORT)
    assert [technique.id for technique in found.techniques] == ["T1059.001"]
    assert "technique_verification" in {record.rule for record in found.rejected}
    assert [found.nodes()[a.node].name for a in found.attachments] == ["Wickfire"]
    assert not any(seen.task.startswith("judge_") for seen in server.seen)


@pytest.mark.parametrize(("control", "calls"), [("no", 2), ("certain", 1)])
def test_one_repeat_ends_only_a_weak_models_list(llm, server, control, calls):
    server.script["control"] = each(lambda question: control)
    server.script["entities"] = page([*TOOLS[:7], TOOLS[0]])
    llm().graph_of(KIT)
    assert len(server.asked("entities")) == calls


def test_a_model_that_fails_the_control_decides_no_merge_or_verdict(llm, server, yes_man):
    server.script["judge_merges"] = {"p1": "no", "p2": "no", "whole": "no"}
    loom = llm()
    loom.add(graph("Wickfirebrand is a stealer.", malware="Wickfirebrand"))
    loom.add(graph("Wickfirebrend steals passwords.", malware="Wickfirebrend"))
    cases = [Case("Wickfire calls home.", (Excerpt("Wickfire calls home."),))]
    assert loom.claim_judge.judge_claims(cases) == loom.entailment.judge_claims(cases)
    assert (len(clusters(loom)), [seen.task for seen in server.seen]) == (1, ["control"])


def test_the_hybrid_ignores_a_model_that_fails_the_control(llm, server, yes_man, monkeypatch):
    monkeypatch.setattr(hybrid, "ABOVE", 2)
    assert llm(engine="hybrid").graph_of(REPORT) == llm(engine="embedded").graph_of(REPORT)
    assert [seen.task for seen in server.seen] == ["control"]
