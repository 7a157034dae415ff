"""The shipped weights, on invented names that no catalogue or training set holds."""

import json

import pytest

from threatloom import Loom
from threatloom.catalog import Catalog
from threatloom.catalog.update import update
from threatloom.engines.embedded import EmbeddedEngine
from threatloom.extract import extract
from threatloom.model.errors import ThreatloomError
from threatloom.model.report import Report

STORY = (
    "Vexmoor Jackal (aka TA7731) is an espionage group that targets banks in Portugal and Chile. "
    "The group sent phishing emails with a malicious attachment to deliver the Grelvin backdoor. "
    "Grelvin logs keystrokes and takes screenshots. "
    "The Quillback loader was also used by Vexmoor Jackal.\n\n"
    "Administrators should enable multi-factor authentication and keep offline backups."
)


@pytest.fixture(scope="module")
def shared_loom():
    return Loom()


@pytest.fixture(scope="module")
def graph(shared_loom):
    return shared_loom.graph_of(Report(source="story", text=STORY))


def triples(graph):
    nodes = graph.nodes()
    return {(nodes[r.subject].name, r.relation, nodes[r.object].name) for r in graph.relations}


def test_it_finds_and_types_unknown_names(graph):
    assert {(entity.name, entity.type) for entity in graph.entities} >= {
        ("Vexmoor Jackal", "threat_actor"),
        ("TA7731", "threat_actor"),
        ("Grelvin", "malware"),
        ("Quillback", "malware"),
        ("Portugal", "location"),
    }


def test_it_splits_lists_resolves_references_and_turns_passives(graph):
    assert triples(graph) >= {
        ("Vexmoor Jackal", "alias_of", "TA7731"),
        ("Vexmoor Jackal", "targets", "Portugal"),
        ("Vexmoor Jackal", "targets", "Chile"),
        ("Vexmoor Jackal", "delivers", "Grelvin"),
        ("Vexmoor Jackal", "uses", "Quillback"),
    }


def test_techniques_come_from_behaviour_and_not_from_advice(graph):
    assert {t.id for t in graph.techniques} >= {"T1566.001", "T1056.001", "T1113"}
    quotes = [graph.report.quote(span) for t in graph.techniques for span in t.evidence]
    assert not any("Administrators" in quote for quote in quotes)
    nodes = graph.nodes()
    assert ("Grelvin", "T1113") in {(nodes[a.node].name, a.technique) for a in graph.attachments}


def test_a_family_named_in_passing_is_not_blamed_for_an_unnamed_one(shared_loom):
    text = (
        "We found a new backdoor. It arrived by email. It is written in an unusual language. "
        "That language was also used by the Grelvin ransomware. "
        + "The next section goes through the sample step by step. " * 8
        + "The malware logs keystrokes and takes screenshots."
    )
    graph = shared_loom.graph_of(Report(source="passing", text=text))
    (grelvin,) = (entity.id for entity in graph.entities if entity.name == "Grelvin")
    assert "T1113" in {technique.id for technique in graph.techniques}
    assert (grelvin, "T1113") not in {(a.node, a.technique) for a in graph.attachments}


def test_a_graph_does_not_depend_on_what_was_read_before(shared_loom, graph):
    shared_loom.graph_of(Report(source="other", text="Another group wiped disks in Peru. " * 9))
    assert shared_loom.graph_of(graph.report) == graph


def test_a_paraphrase_is_embedded_nearer_than_another_subject(shared_loom):
    texts = ["It steals passwords.", "The malware harvests credentials.", "Ports closed in May."]
    first, paraphrase, other = shared_loom.embedded.embed(texts)
    assert first @ paraphrase > first @ other + 0.2


@pytest.mark.parametrize("text", ["x", "[SEP] [PAD] [CLS] ran it all", "ab " * 5000, "(" * 2000])
def test_odd_text_gives_spans_inside_it(shared_loom, text):
    graph = shared_loom.graph_of(Report(source="odd", text=text))
    spans = [span for node in graph.nodes().values() for span in node.evidence]
    assert all(0 <= span.start < span.end <= len(text) for span in spans)


def test_a_report_in_another_language_is_said_to_be(shared_loom):
    text = "Die Angreifer haben über mehrere Wochen Zugangsdaten der Mitarbeiter gestohlen. " * 9
    assert "not in English" in shared_loom.graph_of(Report(source="de", text=text)).warnings[0]


def test_a_folder_without_weights_is_named(tmp_path):
    with pytest.raises(ThreatloomError, match="holds no Threatloom weights"):
        Loom(weights=tmp_path).graph_of(Report(source="t", text=STORY))


def test_a_technique_newer_than_the_weights_is_found_by_its_definition(tmp_path):
    technique = {
        "type": "attack-pattern",
        "id": "attack-pattern--0b0e7a5e-6f0c-4a53-9d5e-2f6f0f1f6a11",
        "name": "Braille Patterns",
        "description": "Adversaries may conceal malicious code in a script by encoding it as "
        "Braille characters, which hides the payload from reviewers and security tools.",
        "external_references": [{"source_name": "mitre-attack", "external_id": "T1027.099"}],
        "x_mitre_domains": ["enterprise-attack"],
    }
    bundle = tmp_path / "enterprise-attack.json"
    bundle.write_text(json.dumps({"type": "bundle", "objects": [technique]}))
    list(update([str(bundle)], tmp_path / "updates"))
    engine = EmbeddedEngine(Catalog.load(tmp_path / "updates"))

    def found(text):
        graph = extract(Report(source="new", text=text), engine, engine.catalog)
        return {technique.id for technique in graph.techniques}

    assert "T1027.099" in found("The script conceals its malicious payload as Braille characters.")
    assert "T1027.099" not in found(STORY)


def test_each_technique_of_a_sentence_gets_its_own_parties(shared_loom):
    text = "Vexmoor Jackal dumped credentials with Mimikatz and then exfiltrated files with Rclone."
    graph = shared_loom.graph_of(Report(source="two", text=text))
    edges = {(graph.nodes()[a.node].name, a.technique[:5]) for a in graph.attachments}
    assert ("Mimikatz", "T1003") in edges
    assert ("Rclone", "T1003") not in edges


def test_a_vendor_is_no_threat_and_jargon_is_no_entity(shared_loom):
    text = "The Grelvin backdoor, seen by Acronis and Trellix, uses BYOVD and Get-Process."
    graph = shared_loom.graph_of(Report(source="names", text=text))
    assert {(e.name, e.type) for e in graph.entities if e.type != "other"} == {
        ("Grelvin", "malware"),
        ("Acronis", "organization"),
        ("Trellix", "organization"),
    }
