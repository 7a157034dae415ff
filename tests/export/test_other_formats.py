import csv
import io
import json
import zipfile

import networkx
import pymisp
import pytest
from pymispgalaxies import Clusters

from tests.builders import graph
from tests.export.test_stix import INDICATORS


def events(loom):
    loaded = []
    for item in json.loads(loom.export("misp"))["response"]:
        loaded.append(pymisp.MISPEvent())
        loaded[-1].load(item)
    return {event.info.partition(":")[0]: event for event in loaded}


def test_misp_events_hold_only_their_own_reports_words(woven):
    acme, kestrel = events(woven)["Acme"], events(woven)["Kestrel"]
    assert "nightjar" not in acme.to_json().lower()
    assert "tlp:red" in [tag.name for tag in kestrel.tags]
    assert not any(tag.name.startswith("tlp") for tag in events(woven)["Birch"].tags)
    assert {a.type for a in acme.attributes if a.to_ids} == {"domain", "ip-dst", "sha256"}
    assert all(attribute.comment for attribute in acme.attributes)
    assert (acme.published, int(acme.distribution)) == (False, 0)


def test_misp_tags_are_real_clusters_and_a_suspect_does_not_tag_the_event(woven):
    acme, birch = events(woven)["Acme"], events(woven)["Birch"]
    suspect = 'misp-galaxy:mitre-intrusion-set="APT29 - G0016"'
    assert suspect in [tag.name for a in acme.attributes for tag in a.tags]
    tags = {tag.name for tag in (*acme.tags, *birch.tags) if tag.name.startswith("misp-galaxy")}
    assert suspect not in tags
    assert len(tags) == 3
    clusters = Clusters()
    for tag in tags:
        galaxy, _, value = tag.removeprefix("misp-galaxy:").partition("=")
        assert value.strip('"') in clusters[galaxy]


def test_misp_knows_every_pair_of_category_and_type(loom):
    loom.add(graph(" ".join(INDICATORS.values()), publisher="Acme", **INDICATORS))
    event = events(loom)["Acme"]
    pairs = event.describe_types["category_type_mappings"]
    assert len(event.attributes) == len(INDICATORS)
    assert all(attribute.type in pairs[attribute.category] for attribute in event.attributes)


def test_a_layer_scores_by_sources_and_opens_parents(woven):
    layer = json.loads(woven.export("navigator", woven.scope(max_tlp="green")))
    cells = {cell["techniqueID"]: cell for cell in layer["techniques"]}
    assert (layer["name"], layer["domain"]) == ("TLP:GREEN All reports", "enterprise-attack")
    assert cells["T1059"] == {"techniqueID": "T1059", "showSubtechniques": True}
    assert cells["T1059.001"]["score"] == layer["gradient"]["maxValue"] == 2
    assert "runs PowerShell" in cells["T1059.001"]["comment"]
    assert cells["T1059.001"]["links"][0]["url"] == "https://blog.birch.example/ta%209911"


def test_a_layer_says_what_other_matrices_hold(woven, tmp_path):
    woven.add(graph("Wickfire spies.", malware="Wickfire", attachments=[("Wickfire", "T1429")]))
    (warning,) = woven.export_to(tmp_path / "layer.json", "navigator")
    assert "--domain mobile" in warning
    layer = json.loads(woven.export("navigator", domain="mobile"))
    assert [cell["techniqueID"] for cell in layer["techniques"]] == ["T1429"]


def test_a_layer_keeps_a_hedge(loom):
    draft = graph("It may encrypt.", malware="Wickfire", attachments=[("Wickfire", "T1486")])
    hedged = draft.attachments[0].model_copy(update={"hedge": "may"})
    loom.add(draft.model_copy(update={"attachments": (hedged,)}))
    (cell,) = json.loads(loom.export("navigator"))["techniques"]
    assert cell["comment"].startswith("[hedged: may]")


@pytest.mark.parametrize("delimiter", ",;\t")
@pytest.mark.parametrize("planted", ["=1+1", " @SUM(1)", "\t-2", "a;=1+1", 'a;"+1', "a\r\n=1"])
def test_no_cell_is_a_formula_however_the_file_is_split(loom, planted, delimiter):
    loom.add(graph(f"{planted} Wickfire", malware="Wickfire", title=planted, publisher=planted))
    content = loom.export("csv").decode("utf-8-sig")
    cells = [cell for row in csv.reader(io.StringIO(content), delimiter=delimiter) for cell in row]
    assert "Wickfire" in content
    assert not any(cell.lstrip().startswith(tuple("=+-@")) for cell in cells)


def test_a_row_is_marked_for_the_names_that_it_shows(woven):
    rows = list(csv.DictReader(io.StringIO(woven.export("csv").decode("utf-8-sig"))))
    marks = {row["object"]: (row["tlp"], row["hedge"]) for row in rows}
    assert marks["APT29"] == ("TLP:GREEN", "possibly")
    assert marks["Poland"] == ("TLP:RED", "")


def test_graphml_loads_with_markup_in_a_report(woven):
    woven.add(graph("Wickfire says </data>&<b>\x0c]]>.", malware="Wickfire"))
    loaded, merged = networkx.read_graphml(io.BytesIO(woven.export("graphml"))), woven.graph()
    assert set(loaded) == set(merged.nodes())
    assert loaded.number_of_edges() == len(merged.relations) + len(merged.attachments)
    wickfire = loaded.nodes[woven.find("Wickfire")[0]]
    assert "</data>&<b>" in wickfire["evidence"]
    assert (wickfire["sources"], loaded.graph["marking"]) == (4, "TLP:RED")


def test_neo4j_files_refer_only_to_rows_that_exist(woven):
    archive = zipfile.ZipFile(io.BytesIO(woven.export("neo4j")))
    reports, nodes, mentions, edges = (
        list(csv.DictReader(archive.read(f"{name}.csv").decode().splitlines()))
        for name in ("reports", "nodes", "mentions", "relationships")
    )
    labels = {row["id:ID(Node)"]: row[":LABEL"] for row in nodes}
    assert {row[":END_ID(Node)"] for row in mentions} == labels.keys()
    assert {row[":START_ID(Report)"] for row in mentions} == {r["id:ID(Report)"] for r in reports}
    triples = {
        (labels[e[":START_ID(Node)"]], e[":TYPE"], labels[e[":END_ID(Node)"]]) for e in edges
    }
    assert ("Entity;Malware", "COMMUNICATES_WITH", "Indicator;Domain") in triples
