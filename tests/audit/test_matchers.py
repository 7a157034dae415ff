from itertools import permutations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from threatloom.audit import Auditor
from threatloom.audit.corpus import Document, Triple
from threatloom.audit.matchers import _maximum
from threatloom.model.errors import ThreatloomError

LEXICAL = ["exact", "soft", "compatible", "pair", "three-pass", "alias"]
LOOSE = "compatible pair three-pass"


@pytest.mark.parametrize(
    ("predicted", "gold", "accepting"),
    [
        ("the Heron, uses, SNOWCAT", "heron, uses, Snowcat", f"exact soft {LOOSE} alias"),
        ("Heron, leverages, SNOWCAT backdoor", "Heron, used, SNOWCAT", f"soft {LOOSE} alias"),
        ("SNOWCAT, is deployed by, Heron", "Heron, uses, SNOWCAT", f"{LOOSE} alias"),
        ("Heron, is based in, Acme", "Heron, targets, Acme", "pair"),
        ("Acme, targets, Heron", "Heron, targets, Acme", LOOSE),
        ("Heron, exploits, Zenith", "Heron, patched, Zenith", LOOSE),
        ("APT1, uses, SNOWCAT", "APT10, uses, SNOWCAT", f"soft {LOOSE}"),
        ("Fancy Bear, uses, SNOWCAT", "Cozy Bear, uses, SNOWCAT", f"soft {LOOSE}"),
        ("Frost Heron, uses, SNOWCAT", "Blue Heron, uses, SNOWCAT", f"soft {LOOSE}"),
        ("Heron, targets, US", "Heron, targets, Russia", f"soft {LOOSE}"),
        ("Heron, uses, LockBit ransomware", "Heron, uses, Akira ransomware", f"soft {LOOSE}"),
        ("Heron, exploits, CVE-2031-1", "Heron, exploits, CVE-2031-12", f"soft {LOOSE}"),
        ("Cozy Bear, targets, U.S.", "the APT29 group, attacked, United States", "alias"),
        (", uses, SNOWCAT", "Heron, uses, SNOWCAT", ""),
    ],
)
def test_what_each_matcher_accepts(auditor, table, predicted, gold, accepting):
    result = auditor.compare(
        table("gold", f"d, {gold}"), [table("ours", f"d, {predicted}")], LEXICAL
    )
    assert [name for name, f1 in result.f1["ours"].items() if f1] == accepting.split()


def test_three_passes_give_the_closest_prediction_first_pick(auditor, table):
    gold = table("gold", "d, Heron, uses, SNOWCAT", "d, Heron, drops, SNOWCAT")
    ours = table("ours", "d, Heron, delivers, SNOWCAT", "d, Heron, contacts, SNOWCAT")
    assert auditor.compare(gold, [ours], ["compatible"]).f1["ours"] == {"compatible": 0.5}
    ours = table("ours", "d, Heron, delivers, SNOWCAT", "d, Heron, employs, SNOWCAT")
    result = auditor.compare(gold, [ours], ["three-pass"], explain=True)
    assert [(d.matched[1], d.why) for d in result.decisions if d.side == "predicted"] == [
        ("drops", "similar names; delivers counts as drops"),
        ("uses", "the same names; both uses"),
    ]


@settings(derandomize=True, deadline=None)
@given(st.sets(st.tuples(st.sampled_from("abcde"), st.sampled_from("abcde"))))
def test_bipartite_matching_is_maximum_and_one_to_one(allowed):
    side = Document("d", triples=tuple(Triple(letter, "", "") for letter in "abcde"))
    found = _maximum(lambda a, b: "yes" if (a.subject, b.subject) in allowed else None, side, side)
    best = max(len(allowed & set(zip("abcde", p, strict=True))) for p in permutations("abcde"))
    assert len(found.predicted) == len(found.gold) == best
    assert all(found.gold[match.other].other == p for p, match in found.predicted.items())


def test_embedding_protocols_apply_their_thresholds(auditor, table, tiny_embedder):
    gold = table("gold", *(f"{d}, heron, uses, snowcat" for d in "abc"))
    ours = table(
        "ours", "a, heron, uses, snowcat", "b, mole, uses, snowcat", "c, acme, patched, zenith"
    )
    scores = auditor.compare(gold, [ours], ["embed-60", "embed-85"]).systems["ours"].triples
    assert [score.right for score in scores.values()] == [2, 1]


def test_protocols_that_cannot_run_are_skipped_with_their_cause(auditor, table):
    gold = table("gold", "d, Heron, uses, SNOWCAT")
    result = auditor.compare(gold, [gold], ["exact", "embed-60", "judge"])
    assert result.f1 == {"gold": {"exact": 1}}
    assert "all-MiniLM-L12-v2" in result.skipped["embed-60"] and "llm" in result.skipped["judge"]
    with pytest.raises(ThreatloomError, match="judge cannot run"):
        auditor.compare(gold, [gold], ["judge"])
    with pytest.raises(ThreatloomError, match="no protocol named fuzzy"):
        auditor.compare(gold, [gold], ["fuzzy"])


def test_the_judge_is_asked_once_for_precision_and_once_for_recall(catalog, table):
    class SameSubject:
        fingerprint = "scripted"

        def match_triples(self, report, triples, candidates):
            subjects = [candidate.split(" | ")[0] for candidate in candidates]
            return [
                subjects.index(s) if (s := t.split(" | ")[0]) in subjects else 99 for t in triples
            ]

    gold = table("gold", "d, Heron, uses, SNOWCAT", "d, Mole, targets, banks")
    ours = table("ours", "d, Heron, runs, a backdoor", "d, Heron, has, SNOWCAT")
    result = Auditor(catalog, judge=SameSubject).compare(gold, [ours], ["judge"])
    score = result.systems["ours"].triples["judge"]
    assert (score.matcher, score.precision, score.recall) == ("judge/1 (scripted)", 1, 0.5)


def test_agreement_with_judgements(auditor, table):
    header = "item, subject, relation, object, gold subject, gold relation, gold object, match"
    judgements = table(
        "people",
        "1, APT1, uses, SNOWCAT, APT10, uses, SNOWCAT, no",
        "2, Cozy Bear, uses, SNOWCAT, Mole, targets, banks, no",
        "2, Cozy Bear, uses, SNOWCAT, APT29, uses, SNOWCAT, Yes",
        "3, Mole, targets, banks, Mole, attacked, banks, TRUE",
        "4, Mole, targets, banks, Mole, likes, banks, ",
        header=header,
    )
    result = auditor.agreement(judgements, ["soft", "alias"])
    soft, alias = result.matchers.values()
    assert (result.items, result.undecided, alias.agreement, alias.kappa) == (3, 1, 1, 1)
    assert (soft.lenient, soft.strict, soft.kappa) == (1, 1, pytest.approx(-0.5))
    with pytest.raises(ThreatloomError, match="'perhaps' under match"):
        auditor.agreement(table("bad", "1, a, b, c, d, e, f, perhaps", header=header), ["soft"])
