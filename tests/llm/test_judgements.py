"""Merges, claims and answers, and the TLP rule. `llm_remote` puts the server "elsewhere"."""

import json

import pytest

from tests.builders import clusters, graph
from tests.llm import story
from tests.llm.server import Raw, each
from threatloom.consolidate import Candidate, Party
from threatloom.loom import Overrides
from threatloom.model.assessment import CitedFact
from threatloom.model.errors import EngineError
from threatloom.model.report import Span
from threatloom.verify.engine import Case, Excerpt, Judgement, Unanswered

OPEN = Excerpt("Wickfire calls wick-relay.net.", tlp="green")
SECRET = Excerpt("Wickfire calls kestrel-gate.org.", tlp="amber")


def finding(cited, stance="supports"):
    return {"excerpts": cited, "reason": "It says so.", "stance": stance, "level": "likely"}


def spelt_twice(loom, tlp=None):
    loom.add(graph("Wickfirebrand is a kestrel stealer.", malware="Wickfirebrand", tlp=tlp))
    loom.add(graph("Wickfirebrend steals passwords.", malware="Wickfirebrend"))


@pytest.mark.parametrize("engine", ["llm", "hybrid"])
@pytest.mark.parametrize("tlp", ["amber", "amber+strict", "red"])
def test_a_restricted_report_leaves_only_on_the_flag(llm, server, report, engine, tlp):
    marked = Overrides(tlp=tlp)
    (failure,) = llm(engine=engine, llm_remote=True).ingest(report, marked).failures
    assert (f"--send-tlp {tlp}" in failure.cause, server.seen) == (True, [])
    assert llm(engine=engine, llm_remote=True, send_tlp=tlp).ingest(report, marked).reports


def test_a_local_model_may_read_anything_but_a_revision_keeps_its_marking(llm, server, report):
    assert llm().ingest(report, Overrides(tlp="red")).reports
    server.seen.clear()
    report.write_text(f"{story.TEXT} An unmarked correction follows.")
    (failure,) = llm(llm_remote=True, send_tlp="amber").ingest(report, replace=True).failures
    assert ("TLP:RED" in failure.cause, server.seen) == (True, [])


@pytest.mark.parametrize(
    ("level", "merged", "waiting"), [("likely", 1, 0), ("unclear", 2, 1), ("no", 2, 0)]
)
def test_the_model_decides_merges(llm, server, level, merged, waiting):
    server.script["judge_merges"] = {"p1": "certain", "p2": "certain", "whole": level}
    spelt_twice(loom := llm())
    assert (len(clusters(loom)), len(loom.doubts())) == (merged, waiting)
    assert "kestrel stealer" in server.heard()


def test_each_party_of_a_cluster_is_judged(llm, server):
    server.script["judge_merges"] = {
        "whole": "unlikely",
        "p3": "no",
        "p2": "likely",
        "p1": "likely",
    }
    parties = [Party(names=[name]) for name in ("Wickfire", "Wickfyre", "Wickfort")]
    candidate = Candidate(type="malware", parties=parties, signal="character", score=0.9)
    assert llm().merge_judge.judge_merges([candidate]) == [((0.8, 0.8, 0.05), 0.2)]


def test_a_restricted_merge_is_judged_here_and_the_hybrid_keeps_sure_ones(llm, server):
    spelt_twice(loom := llm(llm_remote=True), "amber")
    assert (len(clusters(loom)), loom.usage.withheld > 0) == (1, True)
    llm(engine="hybrid").remerge()
    assert server.seen == []


def test_a_failed_merge_stores_nothing_of_the_report(llm, server):
    server.script["judge_merges"] = Raw("no")
    with pytest.raises(EngineError, match="malformed"):
        spelt_twice(loom := llm())
    assert len(loom.reports()) == 1


def test_points_claims_and_triples(llm, server):
    pending = graph("Read on. It calls home and steals mail.", title="Wickfire")
    sentences = [Span(start=0, end=8), Span(start=9, end=39)]
    server.script["key_points"] = each(lambda q: "method" if "calls" in q["sentence"] else "none")
    server.script["claims"] = each(lambda q: ["Wickfire calls home.", "Grey Vole robbed a bank."])
    stated = {"subject": "Wickfire", "relation": "communicates_with", "object": "home"}
    server.script["claim_triples"] = each(lambda q: [stated])
    reader = llm().claim_reader
    assert reader.key_points(pending, sentences) == [None, "method"]
    assert reader.split_claims(pending, sentences) == [["Read on."], ["Wickfire calls home."]]
    assert dict(reader.claim_triples(pending, ["Wickfire calls home."])[0][0]) == stated
    with pytest.raises(EngineError, match="TLP:RED"):
        llm(llm_remote=True).claim_reader.key_points(
            graph("Keep this quiet.", tlp="red"), sentences
        )


def test_a_verdict_must_cite_what_it_was_given(llm, server):
    found = [finding([]), finding([0]), finding([1, 3]), finding([1], "silent"), finding([2])]
    server.script["judge_claims"] = each(lambda q: found)
    cases = [Case("Nothing is known.", ()), Case("Wickfire calls home.", (OPEN, OPEN))]
    assert llm().claim_judge.judge_claims(cases) == [
        [],
        [Judgement((1,), "supports", 0.8, "It says so.")],
    ]


class Refuter:
    def __init__(self, confidence):
        self.confidence = confidence

    def judge_claims(self, cases):
        return [[Judgement((0,), "refutes", self.confidence)] for _ in cases]


def test_restricted_evidence_is_judged_here_and_keeps_its_place(llm, server):
    server.script["judge_claims"] = each(lambda q: [finding([1])])
    loom = llm(llm_remote=True)
    loom.entailment = Refuter(0.6)
    mixed = Case("Wickfire calls home.", (SECRET, OPEN))
    aliased = Case("Wickfire hides.", (OPEN,), (("Wickfire", "kestrel"),), tlp="red")
    judged = loom.claim_judge.judge_claims([mixed, aliased])
    assert [[(j.excerpts, j.stance) for j in case] for case in judged] == [
        [((1,), "supports"), ((0,), "refutes")],
        [((0,), "refutes")],
    ]
    assert "kestrel" not in server.heard()


@pytest.mark.parametrize(("confidence", "stance"), [(0.95, "refutes"), (0.6, "supports")])
def test_the_hybrid_asks_only_about_unsettled_claims(llm, server, confidence, stance):
    server.script["judge_claims"] = each(lambda q: [finding([1])])
    loom = llm(engine="hybrid")
    loom.entailment = Refuter(confidence)
    ((judged,),) = loom.claim_judge.judge_claims([Case("Wickfire calls home.", (OPEN,))])
    assert judged.stance == stance


def test_an_answer_keeps_only_sentences_that_cite_what_was_sent(llm, server):
    server.script["answer"] = {
        "sentences": [
            {"text": "It calls wick-relay.net [7].", "excerpts": [2]},
            {"text": "It is Russian.", "excerpts": []},
            {"text": "It calls a gate.", "excerpts": [1]},
        ]
    }
    fact = CitedFact(subject="Wickfire", relation="calls", object="kestrel", citations=(1, 2))
    answerer = llm(llm_remote=True).answerer
    assert answerer.answer("Where to?", [SECRET, OPEN], [fact]) == "It calls wick-relay.net. [2]"
    assert list(json.loads(server.seen[0].turns[0])["excerpts"]) == ["2"]
    assert "kestrel" not in server.heard()
    server.script["answer"] = {"sentences": [{"text": "Nobody knows.", "excerpts": [5]}]}
    with pytest.raises(Unanswered):
        answerer.answer("Who?", [OPEN], [])


def test_verify_and_ask_run_on_the_model_from_the_command_line(llm, server, run, report, db):
    llm().ingest(report, Overrides(publisher="Acme"))
    server.script |= {
        "key_points": each(lambda q: "method"),
        "claims": each(lambda q: [q["point"]]),
        "claim_triples": each(lambda q: []),
        "judge_claims": each(
            lambda q: [finding([int(n)]) for n, e in q["excerpts"].items() if "Pol" in e["text"]]
        ),
        "answer": {"sentences": [{"text": "Banks in Poland.", "excerpts": [1]}]},
    }
    flags = ["--db", db, "--model", "openai:scripted", "--json"]
    checked = json.loads(run("verify", "--claim", "Amber Moth targeted Poland.", *flags).out)
    (claim,) = checked["points"][0]["claims"]
    assert (claim["verdict"], claim["evidence"][0]["quote"]) == ("supported", story.LURE)
    answer = json.loads(run("ask", "Whom does Amber Moth target?", *flags).out)
    assert (answer["text"], answer["citations"][0]["quote"]) == ("Banks in Poland. [1]", story.LURE)
