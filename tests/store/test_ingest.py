from datetime import date

from tests.builders import clusters, graph
from threatloom.loom import Overrides


def moth(**fields):
    return graph("Moth struck.", **{"threat_actor": "Moth", "source": "a"} | fields)


def jsonl(path, *graphs):
    path.write_text("".join(found.model_dump_json() + "\n" for found in graphs))
    return path


def test_the_same_text_twice_adds_nothing(loom):
    loom.add(moth(title="First"))
    before = loom.graph()
    assert loom.add(moth(source="b", title="Second", malware="struck")).status == "duplicate"
    assert loom.graph() == before


def test_the_stricter_marking_wins_in_either_order(loom):
    statuses = [loom.add(moth(tlp=tlp)).status for tlp in ("green", "red", "clear", None)]
    assert statuses == ["added", "updated", "duplicate", "duplicate"]
    loom.add(moth(), Overrides(tlp="clear"))
    assert loom.show("Moth")[0].node.tlp == loom.report_graph("a").report.tlp == "red"


def test_corrected_metadata_is_taken_and_what_a_user_set_stays(loom):
    loom.add(moth(publisher="Amce"))
    assert loom.add(moth(publisher="Acme")).report.publisher == "Acme"
    assert loom.add(moth(source="b", published=date(2024, 5, 1))).report.published
    loom.add(moth(), Overrides(publisher="Borealis"))
    assert loom.add(moth(publisher="Acme")).report.publisher == "Borealis"


def test_a_revision_replaces_its_earlier_version_and_keeps_its_marking(loom, tmp_path):
    loom.ingest(jsonl(tmp_path / "g.jsonl", moth(tlp="amber")), Overrides(title="Mine"))
    revised = jsonl(tmp_path / "g.jsonl", graph("Heron struck.", threat_actor="Heron", source="a"))
    [done] = loom.ingest(revised, replace=True).reports
    assert (done.status, done.report.title, done.report.tlp) == ("replaced", "Mine", "amber")
    assert (clusters(loom), loom.search("Moth")) == ([["Heron"]], [])


def test_a_bad_line_or_file_fails_alone(loom, tmp_path):
    path = jsonl(tmp_path / "g.jsonl", moth())
    path.write_text("{oops\n" + path.read_text())
    summary = loom.ingest([tmp_path / "missing.txt", path])
    assert (len(summary.reports), len(summary.failures)) == (1, 2)


def test_an_import_keeps_its_ids_and_adds_no_node(loom):
    loom.add(graph("APT29 used Mimikatz from 203.0.113.9.", threat_actor="APT29", source="a"))
    [node] = loom.graph().nodes().values()
    assert [(member.source, member.id) for member in node.members] == [("a", "APT29")]
    assert loom.search("mimikatz")


def test_an_edge_is_hedged_until_a_report_states_it_plainly(loom):
    nodes = {"threat_actor": "Moth", "malware": "Wick"}
    loom.add(graph("Moth may use Wick.", relations=[("Moth", "uses", "Wick", "may")], **nodes))
    assert loom.graph().relations[0].hedge == "may"
    loom.add(graph("Moth uses Wick.", relations=[("Moth", "uses", "Wick")], **nodes))
    [edge] = loom.graph().relations
    assert (edge.hedge, {item.hedge for item in edge.support}) == (None, {"may", None})


def test_reports_from_one_file_do_not_replace_each_other(loom, tmp_path):
    path = jsonl(tmp_path / "g.jsonl", moth(), graph("Heron.", threat_actor="Heron", source="a"))
    heron = loom.ingest(path).reports[1].report.id
    loom.reject(heron, "Heron")
    loom.ingest(path, replace=True)
    assert (len(loom.reports()), clusters(loom)) == (2, [["Moth"]])
