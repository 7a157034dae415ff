"""The real models, through the command line, on the example reports."""

import json
from pathlib import Path

import pytest

from threatloom import Loom

EXAMPLES = Path(__file__).parents[2] / "examples"
PENDING = EXAMPLES / "pending/dunmarrow-flash.md"


@pytest.fixture(scope="module")
def stocked(tmp_path_factory):
    with Loom(tmp_path_factory.mktemp("verify") / "store.db") as loom:
        loom.ingest(EXAMPLES)
        yield loom


@pytest.mark.parametrize(
    ("claim", "verdict"),
    [
        ("Saltmarsh Group copied stolen files to the cloud with Rclone.", "supported"),
        ("TG-4417 started Operation Slack Water in early 2025.", "supported"),
        ("Keelhook stops running if it detects a virtual machine.", "supported"),
        ("Keelhook is written in Rust.", "refuted"),
        ("Pale Cormorant uses the Mudlark backdoor.", "refuted"),
        ("Cinder Heron uses the Sliver framework.", "unverified"),
        ("Cinder Heron bribes harbour pilots.", "unverified"),
        ("Cinder Heron hosts a fake tender portal.", "unverified"),
        ("Cinder Heron uses Gullwing.", "unverified"),
        ("Cinder Heron used Cobalt Strike.", "unverified"),
        ("Cinder Heron may have used Cobalt Strike.", "supported"),
        ("saltmarsh group used mimikatz to dump credentials", "supported"),
        ("Velvet Osprey used Mimikatz to dump credentials.", "unverified"),
    ],
)
def test_verdicts(stocked, claim, verdict):
    assert [point.verdict for point in stocked.verify_claim(claim).points] == [verdict]


def test_groups_that_overlap_are_not_endorsed_as_one(stocked):
    (point,) = stocked.verify_claim("Pale Cormorant is another name for TG-4417.").points
    assert point.verdict != "supported"


def test_json_cites_the_stored_text_and_nothing_is_added(stocked, run):
    done = run("verify", "--db", stocked.store.name, "--json", PENDING)
    result = json.loads(done.out)
    assert done.status == 0 and len(stocked.reports()) == 5
    refuted = " ".join(p["text"] for p in result["points"] if p["verdict"] == "refuted")
    assert "September 2023" in refuted and "Brazil" in refuted and "Rclone" not in refuted
    evidence = [e for p in result["points"] for c in p["claims"] for e in c["evidence"]]
    texts = {info.source: stocked.report_graph(info.id).report.text for info in stocked.reports()}
    assert evidence and all(
        texts[e["source"]][e["start"] : e["end"]] == e["quote"] for e in evidence
    )


def test_people_see_refuted_points_first_and_no_live_address(stocked, run):
    out = run("verify", "--db", stocked.store.name, PENDING).out
    assert out.rindex("REFUTED") < out.index("UNVERIFIED") < out.index("SUPPORTED")
    assert "tidetable-sync[.]net" in out and "tidetable-sync.net" not in out


def test_a_full_report_gives_its_key_points_with_names_for_pronouns(stocked):
    assessment = stocked.verify(EXAMPLES / "reports/brindlewick-cinder-heron.md")
    claims = " ".join(claim.text for point in assessment.points for claim in point.claims)
    assert "Cinder Heron began its current campaign" in claims
    assert not any(filler in claims for filler in ("fictional", "Patch NetScaler", "SHA-256"))
    assert {point.dimension for point in assessment.points} == {"source", "method", "time"}
    cited = {e.report.id for p in assessment.points for c in p.claims for e in c.evidence}
    assert cited and assessment.report.id not in cited


@pytest.mark.parametrize(
    ("question", "words"),
    [
        ("Which vulnerability does Saltmarsh Group exploit?", "CVE-2023-3519"),
        ("which tools does tg-4417 use", "Mimikatz"),
        ("When did Operation Slack Water begin?", "February 2025"),
        ("Which countries does the group that uses Gullwing target?", "Denmark"),
    ],
)
def test_answers_cite_what_they_say(stocked, question, words):
    answer = stocked.ask(question)
    assert answer.known and words in answer.text and "[1]" in answer.text
    assert any(words in citation.quote for citation in answer.citations)


@pytest.mark.parametrize(
    "question", ["What does Velvet Osprey use?", "Which cryptocurrency does Cinder Heron mine?"]
)
def test_it_says_when_it_does_not_know(stocked, run, question):
    assert (
        json.loads(run("ask", "--db", stocked.store.name, "--json", question).out)["known"] is False
    )


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["verify"], "either a PATH or --claim"),
        (["verify", "--claim", " "], "a claim takes"),
        (["verify", EXAMPLES], "one report at a time"),
        (["ask", "x" * 6000], "a question takes"),
        (["sources", "Nobody", "--grade", "A"], "no publisher is called Nobody"),
    ],
)
def test_bad_usage_is_explained(stocked, run, arguments, message):
    done = run(*arguments, "--db", stocked.store.name)
    assert done.status == 2 and message in done.err
