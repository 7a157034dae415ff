import json

import pytest
import stix2
import stix2validator

from tests.builders import graph
from threatloom.model.ontology import ENTITY_TYPES, RELATION_TYPES, allows
from threatloom.model.report import TLP_LEVELS
from threatloom.read import read_bytes

INDICATORS = {
    "ipv4": "185.12.77.4",
    "ipv6": "2a03:9e1::5",
    "domain": "xn--wck-qma.net",
    "url": "wick-relay.net/it's/<ïd>?a[]=\\b&c=%s#d#e",
    "email": "moth@wick-relay.net",
    "md5": "3b" * 16,
    "sha1": "4c" * 20,
    "sha256": "5d" * 32,
    "sha512": "6e" * 64,
    "cve": "CVE-2031-10001",
    "file_path": "C:\\wick.dll",
    "file_name": "lüre.docx",
    "registry_key": "HKEY_CURRENT_USER\\Software\\Wick",
    "mutex": "Global\\wick",
    "aes_key": "0f" * 16,
}


@pytest.fixture(autouse=True)
def _offline(monkeypatch):
    monkeypatch.delattr("requests.get")


def objects(loom, *scope, kind=None, **options):
    found = json.loads(loom.export("stix", *scope, **options))["objects"]
    return [item for item in found if kind in (None, item["type"])]


def assert_valid(content):
    bundle = json.loads(content)
    results = stix2validator.validate_parsed_json(json.loads(content))
    assert [str(error) for error in results.errors] == []
    # UUIDv5 ids, pairs that only OpenCTI has, links without hashes, and open vocabularies.
    allowed = ("{103}", "{202}", "{302}", "{223}")
    assert [w for w in results.warnings if not any(code in w for code in allowed)] == []
    stix2.parse(bundle, allow_custom=False)
    ids = [item["id"] for item in bundle["objects"]]
    assert len({i.partition("--")[2] for i in ids}) == len(ids)
    for item in bundle["objects"]:
        for key, value in item.items():
            if key.endswith(("_ref", "_refs")):
                assert set([value] if isinstance(value, str) else value) <= set(ids)


def test_the_bundle_is_valid_whole_and_in_part(woven):
    assert_valid(woven.export("stix"))
    assert_valid(woven.export("stix", around=["Operation Candle"]))


def test_every_type_relation_and_marking_is_valid(loom):
    nodes = {kind: f"Zq{kind.title()[:5]}" for kind in ENTITY_TYPES} | INDICATORS
    relations = [
        (nodes["malware"], relation, nodes[target])
        for relation in RELATION_TYPES
        for target in ("tool", "cve", "url", "location", "threat_actor", "tactic", "aes_key")
        if allows("malware", relation, target)
    ]
    loom.add(graph(" ".join(nodes.values()), relations=relations, **nodes))
    for tlp in TLP_LEVELS:
        loom.add(graph(f"This one is {tlp}: Global\\wick", tlp=tlp, mutex="Global\\wick"))
    assert_valid(loom.export("stix"))
    assert objects(loom, kind="mutex")[0]["object_marking_refs"] == [stix2.TLP_RED.id]
    for item in objects(loom):
        if "created" not in item:
            fields = {key: value for key, value in item.items() if key != "id"}
            assert stix2.parse(fields, version="2.1").id == item["id"]


def test_an_address_that_the_schemas_refuse_is_still_an_indicator(loom):
    odd = {
        "domain": ["_c2.wick_relay.net", "ab--c.wick-relay.net"],
        "email": "o'moth@wick-relay.net",
        "url": "http://wick-relay.net:<port>/a",
    }
    calls = [("Wickfire", "communicates_with", "_c2.wick_relay.net")]
    loom.add(graph("Wickfire has odd addresses.", malware="Wickfire", relations=calls, **odd))
    assert_valid(loom.export("stix"))
    assert len(objects(loom, kind="indicator")) == 4
    assert [r["relationship_type"] for r in objects(loom, kind="relationship")] == ["indicates"]


def test_ids_outlast_further_reports(woven):
    before = {item["id"] for item in objects(woven)}
    text = "Wickfire was seen again at wick-relay.net."
    woven.add(graph(text, malware="Wickfire", domain="wick-relay.net", published="2001-01-01"))
    assert before < {item["id"] for item in objects(woven)}


def test_edges_take_the_verbs_that_platforms_accept(woven):
    found = objects(woven)
    kinds = {item["id"]: item["type"] for item in found}
    assert {
        (kinds[item["source_ref"]], item["relationship_type"], kinds[item["target_ref"]])
        for item in found
        if item["type"] == "relationship"
    } == {
        ("intrusion-set", "uses", "malware"),
        ("intrusion-set", "uses", "tool"),
        ("intrusion-set", "targets", "location"),
        ("intrusion-set", "targets", "vulnerability"),
        ("campaign", "attributed-to", "intrusion-set"),
        ("malware", "communicates-with", "domain-name"),
        ("malware", "uses", "attack-pattern"),
        ("indicator", "indicates", "malware"),
        ("indicator", "indicates", "attack-pattern"),
        *(("indicator", "based-on", kind) for kind in ("domain-name", "ipv4-addr", "file")),
    }
    assert "attack-pattern--970a3432-3237-47ad-bcca-7d8cbb217736" in kinds


def test_each_report_has_its_own_note_under_its_own_marking(woven):
    wickfire = objects(woven, kind="malware")[0]
    notes = [n for n in objects(woven, kind="note") if n["object_refs"] == [wickfire["id"]]]
    assert wickfire["object_marking_refs"] == [stix2.TLP_RED.id]
    assert {note["content"][:8]: note.get("object_marking_refs") for note in notes} == {
        "Amber Mo": [stix2.TLP_GREEN.id],
        "TA-9911 ": None,
        "Nightjar": [stix2.TLP_RED.id],
    }
    for item in objects(woven):
        if any(word in json.dumps(item).lower() for word in ("nightjar", "kestrel")):
            assert item["object_marking_refs"] == [stix2.TLP_RED.id]


def test_a_hedged_edge_is_labelled_and_less_confident(woven):
    (edge,) = [r for r in objects(woven) if r.get("relationship_type") == "attributed-to"]
    assert (edge["labels"], edge["confidence"]) == (["hedged"], 50)
    assert edge["description"].startswith("[hedged: possibly]")


def test_nothing_invites_a_false_merge(loom):
    for text in ("The attackers struck first.", "The attackers struck again."):
        loom.add(graph(text, threat_actor="attackers"))
    loom.add(graph("Amber Moth overlaps with Grey Vole.", threat_actor=["Amber Moth", "Grey Vole"]))
    loom.add(graph("Grey Vole, also known as TA-77, hid.", threat_actor=["Grey Vole", "TA-77"]))
    groups = objects(loom, kind="intrusion-set")
    names = [name for group in groups for name in (group["name"], *group.get("aliases", ()))]
    assert (len(groups), len(set(names))) == (4, 5)
    assert "attackers" not in names
    (overlap,) = objects(loom, kind="relationship")
    assert overlap["relationship_type"] == "related-to"
    assert "overlaps with" in overlap["description"]


def test_our_own_reader_reads_the_bundle_back(woven):
    (report,) = read_bytes(woven.export("stix", woven.scope(["kestrel.txt"])), "out.json")
    assert (report.publisher, report.tlp) == ("Kestrel", "red")
    assert "kestrel-gate.org" in report.text
