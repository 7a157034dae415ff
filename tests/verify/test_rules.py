"""What code decides, whatever the judge says."""

from datetime import date

import pytest
from sqlalchemy import select

from tests.builders import graph
from threatloom.loom import Scope
from threatloom.model.assessment import Point
from threatloom.model.errors import NotFoundError, ThreatloomError
from threatloom.model.report import Report
from threatloom.store.schema import vectors
from threatloom.verify.credibility import rate

MOTH = {"threat_actor": "Grey Moth"}


def checked(loom, text, **options):
    (point,) = loom.verify_claim(text, **options).points
    return point.claims[0]


@pytest.mark.parametrize(
    ("stored", "claim", "verdict", "reason"),
    [
        (
            "Grey Moth first appeared last month.",
            "Grey Moth first appeared in February 2024.",
            "supported",
            None,
        ),
        (
            "Grey Moth first appeared last month.",
            "Grey Moth first appeared in June 2021.",
            "refuted",
            "it says last month, not June 2021",
        ),
        (
            "Grey Moth hit banks in 2019.",
            "Grey Moth hit banks in 2022.",
            "unverified",
            "it says 2019, not 2022",
        ),
        ("Grey Moth hit banks.", "Grey Moth hit banks in March 2024.", "supported", None),
        (
            "Grey Moth sent lures about an upcoming summit in June 2025.",
            "Grey Moth sent lures in June 2025.",
            "unverified",
            "it gives no date to match June 2025",
        ),
        (
            "Grey Moth hit banks.",
            "Grey Moth hit banks in 2020.",
            "unverified",
            "it gives no date to match 2020",
        ),
        (
            "Grey Moth leaked 250 GB.",
            "Grey Moth leaked 25 gigabytes.",
            "refuted",
            "it says 250, not 25",
        ),
        (
            "Grey Moth exploits CVE-2020-1111.",
            "Grey Moth exploits CVE-2020-2222.",
            "unverified",
            "it says CVE-2020-1111, not CVE-2020-2222",
        ),
        (
            "Grey Moth is based in Peru.",
            "Grey Moth is based in Chile.",
            "refuted",
            "it says Peru, not Chile",
        ),
        (
            "Grey Moth targets Peruvian banks.",
            "Grey Moth targets banks in Peru.",
            "supported",
            None,
        ),
        (
            "Grey Moth targets Peru.",
            "Grey Moth targets Chile.",
            "unverified",
            "it says Peru, not Chile",
        ),
        (
            "Grey Moth uses a loader.",
            "Grey Moth uses the Zorblax loader.",
            "unverified",
            "it does not mention Zorblax",
        ),
    ],
)
def test_details_are_compared_exactly(credulous, stored, claim, verdict, reason):
    credulous.add(graph(stored, published=date(2024, 3, 12), **MOTH))
    found = checked(credulous, claim)
    assert (found.verdict, found.evidence[0].reason) == (verdict, reason)


def test_evidence_about_another_actor_supports_nothing(credulous):
    text = "Grey Moth is a new group.\n\nRed Newt is older. The group bribes couriers."
    credulous.add(graph(text, threat_actor=["Grey Moth", "Red Newt"]))
    for actor, stances in (("Red Newt", {"supports"}), ("Grey Moth", set())):
        evidence = checked(credulous, f"{actor} bribes couriers.").evidence
        assert {e.stance for e in evidence if "bribes" in e.quote} - {"neutral"} == stances


def test_reversed_roles_are_no_support(credulous):
    edge = [("Wickerbot", "delivers", "Emberlock")]
    credulous.add(
        graph("Wickerbot delivers Emberlock.", malware=["Wickerbot", "Emberlock"], relations=edge)
    )
    assert checked(credulous, "Wickerbot delivers Emberlock.").verdict == "supported"
    backwards = checked(credulous, "Emberlock delivers Wickerbot.")
    assert backwards.verdict != "supported" and "reversed" in backwards.evidence[0].reason


def test_an_earlier_report_refutes_a_later_first_appearance(credulous):
    credulous.add(graph("Grey Moth bribes couriers.", published=date(2020, 1, 15), **MOTH))
    assert checked(credulous, "Grey Moth first appeared in late 2021.").verdict == "refuted"
    assert checked(credulous, "Grey Moth first appeared in 2017.").verdict == "unverified"


def test_another_years_campaign_refutes_only_what_cannot_change(credulous):
    text = "Grey Moth never sends attachments. Grey Moth was never a spying group."
    credulous.add(graph(text, published=date(2020, 1, 15), **MOTH))

    def verdict(sentence, year):
        pending = Report(source="new", text=sentence, published=date(year, 3, 1))
        return credulous.verify(pending).points[0].verdict

    assert verdict("Grey Moth sends attachments.", 2020) == "refuted"
    assert verdict("Grey Moth sends attachments.", 2023) == "unverified"
    assert verdict("Grey Moth is a spying group.", 2023) == "refuted"


def test_a_sentence_without_a_named_subject_is_about_the_last_one(credulous):
    credulous.add(graph("Red Newt bribes couriers.", threat_actor="Red Newt"))
    for actor, verdict in (("Red Newt", "supported"), ("APT29", "unverified")):
        points = credulous.verify_claim(f"{actor} is back. Couriers were bribed.").points
        assert points[1].verdict == verdict


@pytest.mark.parametrize(("tool", "verdict"), [("Mimikatz", "refuted"), ("Sliver", "unverified")])
def test_a_sentence_on_one_tool_refutes_no_other(credulous, tool, verdict):
    credulous.add(graph("Grey Moth never uses Mimikatz.", tool="Mimikatz", **MOTH))
    assert checked(credulous, f"Grey Moth uses {tool}.").verdict == verdict


def test_a_dispute_shows_both_sides_and_goes_to_the_better_source(credulous):
    credulous.add(graph("Grey Moth deploys ransomware.", publisher="Acme", **MOTH))
    credulous.add(graph("Grey Moth never deploys ransomware.", publisher="Borel Labs", **MOTH))
    claim = checked(credulous, "Grey Moth deploys ransomware.")
    assert (claim.verdict, claim.disputed) == ("unverified", True)
    assert {e.stance for e in claim.evidence} == {"supports", "refutes"}
    assert credulous.grade_source("borel labs", "b").name == "Borel Labs"
    assert checked(credulous, "Grey Moth deploys ransomware.").verdict == "refuted"
    credulous.grade_source("Acme", "A")
    assert checked(credulous, "Grey Moth deploys ransomware.").verdict == "supported"


def test_an_unreliable_source_is_quoted_but_decides_nothing(credulous):
    credulous.add(graph("Grey Moth deploys ransomware.", source="tip.txt", **MOTH))
    credulous.grade_source("tip.txt", "E")
    claim = checked(credulous, "Grey Moth deploys ransomware.")
    assert (claim.verdict, claim.evidence[0].grade) == ("unverified", "E")
    with pytest.raises(NotFoundError):
        credulous.grade_source("Nobody", "A")
    with pytest.raises(ThreatloomError, match="A to F"):
        credulous.grade_source("tip.txt", "G")


STORY = [
    f"Grey Moth stole the {thing} of eleven shipping clerks with forged {lure}."
    for thing, lure in zip(
        "passwords badges laptops diaries tokens phones maps keys".split(),
        "invoices notices tickets permits receipts summonses vouchers surveys".split(),
        strict=True,
    )
]


@pytest.mark.parametrize(
    "pending", [STORY, STORY[:-1], STORY[2:5]], ids=["same", "edited", "extract"]
)
def test_a_copy_does_not_corroborate_and_passes_on_its_marking(credulous, pending):
    credulous.add(graph(" ".join(STORY), source="original.txt", tlp="amber", **MOTH))
    assessment = credulous.verify(Report(source="copy.txt", text=" ".join(pending)))
    assert {point.verdict for point in assessment.points} == {"unverified"}
    assert [info.source for info in assessment.excluded] == ["original.txt"]
    assert (assessment.tlp, assessment.credibility.grade) == ("amber", 6)


def test_a_scope_hides_passages_and_the_aliases_that_they_state(credulous):
    secret = "Grey Moth, also known as Red Newt, bribes couriers."
    credulous.add(graph(secret, threat_actor=["Grey Moth", "Red Newt"], tlp="red"))
    credulous.add(graph("Red Newt forges permits.", threat_actor="Red Newt"))
    assert credulous.verify_claim("Grey Moth forges permits.").tlp == "red"
    assert [case.tlp for case in credulous.claim_judge.cases] == ["red"]
    public = credulous.verify_claim("Grey Moth forges permits.", Scope(max_tlp="green"))
    assert (public.points[0].verdict, public.tlp) == ("unverified", None)
    assert "bribes" not in credulous.ask(
        "Who bribes couriers?", Scope(max_tlp="green")
    ).model_dump_json(exclude={"question"})


def test_vectors_are_made_when_missing_and_again_for_another_model(credulous):
    def fingerprints():
        with credulous.store.read() as db:
            return list(db.scalars(select(vectors.c.fingerprint)))

    credulous.add(graph("Grey Moth bribes couriers.", **MOTH))
    assert fingerprints() == []
    for _ in range(2):
        assert checked(credulous, "Grey Moth bribes couriers.").verdict == "supported"
        assert fingerprints() == [credulous.embedded.fingerprint]
        with credulous.store.write() as db:
            db.execute(vectors.update().values(fingerprint="older", vectors=b"\0"))


def test_flags(credulous):
    old = "Red Newt controls its implants from 185.174.99.7."
    credulous.add(
        graph(old, threat_actor="Red Newt", ipv4="185.174.99.7", published=date(2020, 1, 1))
    )
    credulous.add(
        graph("APT29 sends lures.", threat_actor="APT29", attachments=[("APT29", "T1566.002")])
    )
    text = "APT29 used the C2 server 185.174.99.7. It phished (T1566.001) and wiped (T1561)."
    flags = credulous.verify(Report(source="new", text=text, published=date(2024, 1, 1))).flags
    found = {(flag.kind, flag.subject) for flag in flags}
    assert found >= {
        ("other_actor", "185.174.99.7"),
        ("stale_indicator", "185.174.99.7"),
        ("unreported_step", "T1561"),
    }
    assert not any(subject.startswith("T1566") for _, subject in found)
    own = Report(
        source="new", text="Red Newt used the C2 server 185.174.99.7.", published=date(2020, 2, 1)
    )
    assert credulous.verify(own).flags == ()


@pytest.mark.parametrize(
    ("supported", "refuted", "unverified", "grade"),
    [
        (0, 0, 4, 6),
        (1, 0, 9, 6),
        (3, 0, 7, 3),
        (9, 1, 10, 3),
        (4, 1, 0, 4),
        (1, 1, 0, 5),
        (0, 0, 0, 6),
    ],
)
def test_the_grade_follows_the_stated_rule(supported, refuted, unverified, grade):
    verdicts = ["supported"] * supported + ["refuted"] * refuted + ["unverified"] * unverified
    points = [
        Point(start=0, end=1, text="", dimension="method", verdict=v, claims=()) for v in verdicts
    ]
    assert rate(points, None, "F").grade == grade


def test_confirmation_takes_two_publishers_other_than_the_reports_own(credulous):
    def grade(publisher):
        pending = Report(source="new", text="Grey Moth pays off couriers.", publisher=publisher)
        return credulous.verify(pending).credibility.grade

    credulous.add(graph("Grey Moth bribes couriers.", publisher="Acme", **MOTH))
    assert (grade("Acme"), grade("Corvo")) == (3, 2)
    credulous.add(graph("Couriers take money from Grey Moth.", publisher="Borel", **MOTH))
    assert (grade("Acme"), grade("Corvo")) == (2, 1)
