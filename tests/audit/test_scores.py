import json

import pytest

from threatloom.audit.page import render
from threatloom.model.errors import InputError, ThreatloomError
from threatloom.model.graph import ReportGraph
from threatloom.validate import validate

TEXT = "Heron uses SNOWCAT against banks."
SENTENCE = [{"start": 0, "end": len(TEXT)}]


def saved(path, *records):
    path.write_text("\n".join(map(json.dumps, records)))
    return path


def graph(entities, relations=(), source="0001.txt", text=TEXT, **fields):
    return {
        "report": {"source": source, "text": text},
        "entities": [
            {"id": name, "name": name, "type": kind, "evidence": SENTENCE}
            for name, kind in entities.items()
        ],
        "relations": [
            dict(zip(("subject", "relation", "object"), r.split(), strict=True), evidence=SENTENCE)
            for r in relations
        ],
    } | fields


@pytest.fixture
def gold(tmp_path):
    (tmp_path / "labels").mkdir()
    types = {"Heron": "Attacker", "SNOWCAT": "Malware", "banks": "Organization"}
    annotation = {
        "text": TEXT,
        "explicit_triplets": [
            {"subject": "Heron", "relation": "uses", "object": "SNOWCAT"},
            {"subject": "Heron", "relation": "attacks", "object": "banks"},
        ],
        "entities": [{"entity_name": name, "entity_type": kind} for name, kind in types.items()],
    }
    return saved(tmp_path / "labels" / "heron.json", annotation).parent


def test_every_format_of_one_prediction_scores_the_same(auditor, gold, tmp_path):
    edge = {"sub": "Heron", "rel": "uses", "obj": "SNOWCAT"}
    ours = graph({"Heron": "threat_actor", "SNOWCAT": "tool"}, ["Heron uses SNOWCAT"])
    sheets = {
        "excel": "Document;Subject;Relation;Object\r\nheron.txt; Heron ;uses;SNOWCAT\r\n;;;\r\n",
        "ctikg": f'Sentence,Ground_Truth,YI_final\n{TEXT},"[a, b, c]","[Heron, uses, SNOWCAT]"\n',
    }
    (tmp_path / "excel.csv").write_text(sheets["excel"], encoding="utf-16")
    (tmp_path / "ctikg.csv").write_text(sheets["ctikg"], encoding="utf-8-sig")
    saved(tmp_path / "grid.jsonl", {"file_name": "heron.json", "relations": [edge]})
    saved(tmp_path / "ours.jsonl", ours)
    result = auditor.compare(gold, sorted(tmp_path.glob("*.*")), ["exact"])
    assert result.f1 == {
        name: {"exact": pytest.approx(2 / 3)} for name in ("ctikg", "excel", "grid", "ours")
    }
    scores = result.systems["ours"]
    assert (scores.type_accuracy, scores.nodes["entity types"].f1) == (0.5, 0.4)
    assert (scores.structure.evidence_presence, scores.structure.stix_compliance) == (1, 1)
    assert result.systems["grid"].structure.evidence_presence == 0


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "no documents"),
        ("name,value\na,b", "needs the headings"),
        ("subject,relation,object\nAcme, Inc,makes,Zenith", "more cells than headings"),
        ('{"file_name": "a"}', "lacks the field 'relations'"),
        ('{"file_name": "a", "relations": []}\n{"file', "line 2"),
        ('{"report": {"source": "a"}}', "report.text"),
        ("[1, 2]", "none of the formats"),
    ],
)
def test_a_bad_file_is_named_with_its_cause(auditor, gold, tmp_path, content, cause):
    (tmp_path / "bad.txt").write_text(content)
    with pytest.raises(InputError, match=rf"bad\.txt: .*{cause}"):
        auditor.compare(gold, [tmp_path / "bad.txt"], ["exact"])


def test_different_documents_need_a_decision(auditor, table):
    gold = table("gold", "a, Heron, uses, SNOWCAT", "b, Mole, targets, banks")
    ours = table("ours", "a, Heron, uses, SNOWCAT", "c, Acme, makes, Zenith")
    with pytest.raises(ThreatloomError, match=r"Only in gold: b\. Only in ours: c\."):
        auditor.compare(gold, [ours], ["exact"])
    recalls = [
        auditor.compare(gold, [ours], ["exact"], uncovered=how)
        .systems["ours"]
        .triples["exact"]
        .recall
        for how in ("empty", "skip")
    ]
    assert recalls == [0.5, 1]


def test_reversals_intervals_and_paired_tests(auditor, table):
    documents = range(20)
    gold = table("gold", *(f"{d}, Heron, uses, SNOWCAT" for d in documents))
    literal = table(
        "<literal>", *(f"{d}, Heron, uses, {'SNOWCAT' if d % 2 else 'x'}" for d in documents)
    )
    loose = table("loose", *(f"{d}, Heron, employs, SNOWCAT" for d in documents))
    silent = table("silent", *map(str, documents))
    result = auditor.compare(gold, [literal, loose, silent], ["exact", "soft"])
    assert (result.reversals, result.ties, result.ranges["loose"]) == (1, 1, (0, 1))
    half = result.systems["<literal>"].triples["exact"]
    assert 0.2 < half.low < half.f1 == 0.5 < half.high < 0.8
    tests = {(o.first, o.second): o.tests for o in result.orderings}
    assert tests["<literal>", "loose"]["exact"].p < 0.01
    assert tests["loose", "silent"]["exact"].p == 1
    page = render(result)
    assert page.count('class="reverses"') == 2 and page.count("<circle") == 6
    assert "<literal>" not in page and "http" not in page and "exact/1" in page


def test_beacons_node_edge_and_merge_link_scores(auditor, tmp_path):
    def report(number, actor):
        return {
            "id": f"r{number}",
            "sentences": {"0": f"{actor} phished banks."},
            "entities": [["ThreatActor", actor, [0], ["T1566"]], ["Sector", "banks", [0], []]],
            "iocs": [],
            "techniques": {"T1566": [[0, 0]]},
        }

    clusters = [
        [["r1", "ThreatActor", "Heron"], ["r2", "ThreatActor", "Mole"]],
        [["r1", "Sector", "banks"], ["r2", "Sector", "banks"]],
    ]
    labels = {"reports": [report(1, "Heron"), report(2, "Mole")], "clusters": clusters}
    anchors = {
        "techniques": [{"id": "T1193"}],
        "attachments": [{"node": node, "technique": "T1193"} for node in ("Heron", "banks")],
    }
    ours = saved(
        tmp_path / "ours.jsonl",
        graph(
            {"Heron": "threat_actor", "banks": "sector"}, (), "a", "Heron phished banks.", **anchors
        ),
        graph({"Mole": "malware", "banks": "sector"}, (), "b", "Mole phished banks."),
    )
    members = [{"source": source, "id": "banks"} for source in "ab"]
    merged = saved(tmp_path / "merged.json", {"entities": [{"members": members}]})
    result = auditor.compare(saved(tmp_path / "group.json", labels), [ours], merged=[merged])
    scores = {k: (s.precision, s.recall) for k, s in result.systems["ours"].nodes.items()}
    assert scores["techniques"] == scores["merge links"] == (1, 0.5)
    assert (scores["entity nodes"], scores["entity edges"]) == ((0.75, 0.75), (0.5, 0.5))


def test_ablation_shows_what_each_rule_removes(auditor, catalog, gold, tmp_path):
    nodes = {"Heron": "threat_actor", "SNOWCAT": "malware", "banks": "sector", "Emotet": "malware"}
    edges = ["Heron uses SNOWCAT", "Heron uses Heron", "Heron uses Emotet", "Heron exploits banks"]
    draft = graph(nodes, edges)
    result = auditor.ablate(gold, [saved(tmp_path / "small.jsonl", draft)], "soft")
    backbone = result.backbones["small"]
    assert [arm.precision for arm in backbone.arms.values()] == [0.25, 1, 1]
    assert (backbone.precision_change, backbone.collateral, backbone.type_share) == (0.75, 0, 0.25)
    effects = {rule: (e.right_removed, e.wrong_removed) for rule, e in backbone.rules.items()}
    assert effects["self_loop"] == effects["hallucinated_entity"] == (0, 1)
    assert effects["impossible_type_pair"] == (-1, 1)

    finished = validate(ReportGraph.model_validate(draft), catalog).model_dump(mode="json")
    with pytest.raises(InputError, match="validated already"):
        auditor.ablate(gold, [saved(tmp_path / "late.jsonl", finished)])
