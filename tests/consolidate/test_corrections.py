"""Analysts' decisions on a report's facts."""

import pytest

from tests.builders import clusters, graph
from threatloom.model.errors import ThreatloomError
from threatloom.model.graph import Entity, Indicator, Record, Relation
from threatloom.model.report import Span

TEXT = "Moth (aka Heron) used Wick and Snuff against Oslo from 203.0.113.9."
WHOLE = (Span(start=0, end=len(TEXT)),)


def story(text=TEXT, **changes):
    fields = {
        "threat_actor": ["Moth", "Heron"],
        "malware": "Wick",
        "relations": [("Moth", "uses", "Wick")],
        "attachments": [("Moth", "T1566")],
    }
    return graph(text, source="story", **fields | changes)


def renumbered(found):
    """The same facts as another extraction would give them: under other ids."""
    dump = found.model_dump_json()
    for field in ("id", "subject", "object", "node"):
        for name in ("Moth", "Wick"):
            dump = dump.replace(f'"{field}":"{name}"', f'"{field}":"new-{name}"')
    return found.model_validate_json(dump)


@pytest.fixture(autouse=True)
def _stored(loom):
    loom.add(story())


def test_a_rejected_node_leaves_with_its_edges_and_can_be_restored(loom):
    before = loom.graph()
    loom.reject("story", "Wick", "a typo")
    assert clusters(loom) == [["Heron", "Moth"]]
    assert not loom.graph().relations and not loom.show("Wick")
    records = loom.report_graph("story").rejected
    assert [(r.kind, "a typo" in r.reason) for r in records[-2:]] == [
        ("entity", True),
        ("relation", True),
    ]
    loom.restore("story", len(records) - 1)
    assert (loom.graph(), loom.decisions()) == (before, [])


def test_a_rejected_name_does_not_return_as_an_alias(loom):
    loom.reject("story", "Heron")
    assert clusters(loom) == [["Moth"], ["Wick"]]


def test_corrections_keep_a_nodes_edges(loom):
    loom.correct("story", "Wick", {"type": "tool"})
    loom.correct("story", "T1566", {"id": "T1190"})
    loom.correct("story", "Moth:uses:Wick", {"hedge": "possibly"})
    merged = loom.graph()
    [edge], [technique] = merged.relations, merged.techniques
    assert (merged.nodes()[edge.object].type, edge.hedge) == ("tool", "possibly")
    assert (merged.attachments[0].object, technique.name) == (
        "T1190",
        "Exploit Public-Facing Application",
    )


def test_missed_facts_can_be_added(loom):
    loom.add_fact("story", Entity(id="", type="malware", name="Snuff"))
    loom.add_fact("story", Indicator(id="", type="ipv4", value="203.0.113.9"))
    snuff, address = loom.decided("story")
    edge = Relation(subject=snuff, relation="communicates_with", object=address, evidence=WHOLE)
    loom.add_fact("story", edge)
    [profile] = loom.show("203.0.113[.]9")
    assert [node.name for node in profile.graph.entities] == ["Snuff"]
    assert profile.graph.relations[0].support[0].decision == "add"


@pytest.mark.parametrize(
    "fact",
    [
        Entity(id="", type="malware", name="Unspoken"),
        Indicator(id="", type="ipv4", value="Oslo"),
        Relation(subject="Moth", relation="uses", object="nobody", evidence=WHOLE),
    ],
)
def test_a_fact_without_a_span_or_a_form_is_refused(loom, fact):
    with pytest.raises(ThreatloomError, match="cannot stand"):
        loom.add_fact("story", fact)
    assert loom.decisions() == []


def test_what_a_rule_rejected_can_be_restored(loom):
    before = {"type": "ipv4", "value": "203.0.113.9", "evidence": [{"start": 55, "end": 66}]}
    record = Record(rule="benign_indicator", kind="ioc", before=before)
    found = story().model_copy(update={"rejected": (record,)})
    loom.add(found, replacing=[found.report.id])
    loom.restore("story", 0)
    assert [node.name for node in loom.graph().iocs] == ["203.0.113.9"]
    assert record not in loom.report_graph("story").rejected


@pytest.mark.parametrize("text", [TEXT, f"Second edition. {TEXT}"])
def test_decisions_survive_another_extraction_and_a_revised_text(loom, text):
    loom.reject("story", "Moth:uses:Wick")
    loom.accept("story", "Moth:takes_part_in:T1566")
    loom.correct("story", "Wick", {"type": "tool"})
    loom.add(renumbered(story(text, attachments=[])), replacing=[loom.report("story").id])
    merged = loom.graph()
    assert (len(merged.reports), merged.relations) == (1, ())
    assert [edge.support[0].evidence[0].text for edge in merged.attachments] == [TEXT]
    assert loom.show("Wick")[0].node.type == "tool"


def test_a_detached_name_stays_in_its_report(loom):
    loom.add(graph("Another Wick entirely.", malware="Wick", source="other"))
    loom.detach("other", "Wick")
    assert [len(profile.node.members) for profile in loom.show("Wick")] == [1, 1]
