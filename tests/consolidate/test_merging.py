"""What reports, catalogues and analysts say about names, and what comes of it."""

import pytest

from tests.builders import clusters, graph
from threatloom.consolidate import Consolidator, Judgement
from threatloom.loom import Overrides, Scope
from threatloom.model.errors import ThreatloomError

RARE = ["T1195", "T1542", "T1207", "T1612", "T1620", "T1600"]


def doing(name, techniques, kind="threat_actor"):
    steps = [(name, technique) for technique in techniques]
    return graph(f"{name} did {techniques}.", attachments=steps, **{kind: name})


def test_a_stated_alias_merges_and_says_why(loom):
    loom.add(graph("Heron-4 hit a port.", threat_actor="Heron-4", publisher="Acme"))
    loom.add(graph("Moth (aka Heron-4, Heron-5) hit a mill.", threat_actor="Moth"))
    [profile] = loom.show("heron 5")
    assert {profile.node.name, *profile.node.aliases} == {"Moth", "Heron-4", "Heron-5"}
    assert {link.signal for link in profile.node.merges} == {"stated"}
    assert profile.node.merges[0].support[0].evidence[0].text.startswith("Moth (aka")


def test_an_overlap_and_a_namesake_are_links_not_merges(loom):
    text = "Moth overlaps with Heron. Moth spreads."
    loom.add(graph(text, threat_actor=["Moth", "Heron"], malware="Moth"))
    assert clusters(loom) == [["Heron"], ["Moth"], ["Moth"]]
    links = {(link.signal, link.status) for link in loom.graph().links}
    assert links == {("overlap", "related"), ("namesake", "related")}
    assert len(loom.show("Moth")) == 2


@pytest.mark.parametrize(("confidence", "entities", "doubts"), [(0.95, 1, 0), (0.6, 2, 1)])
def test_an_extracted_alias_merges_only_if_the_engine_is_sure(loom, confidence, entities, doubts):
    alias = [("Moth", "alias_of", "Heron")]
    found = graph("Moth, that is Heron.", threat_actor=["Moth", "Heron"], relations=alias)
    unsure = found.relations[0].model_copy(update={"confidence": confidence})
    loom.add(found.model_copy(update={"relations": (unsure,)}))
    assert (len(clusters(loom)), len(loom.doubts())) == (entities, doubts)


def test_an_abbreviation_with_two_meanings_joins_neither(loom):
    for name in ("Harbour Signals Agency", "Federal Lighthouse Service"):
        loom.add(graph(f"The {name} (KVT) warned.", organization=[name, "KVT"]))
    assert len(clusters(loom)) == 3


def test_no_chain_joins_two_known_groups(loom):
    loom.add(graph("APT28 (aka Moth) struck.", threat_actor=["APT28", "Moth"]))
    assert clusters(loom) == [["APT28", "Moth"]]
    loom.add(graph("Cozy Bear (aka Moth) struck.", threat_actor=["Cozy Bear", "Moth"]))
    assert clusters(loom) == [["APT28"], ["Cozy Bear"], ["Moth"]]
    assert len(loom.doubts()) == 2


def test_a_gang_named_for_its_ransomware_can_be_a_known_group(loom):
    loom.add(graph("Maze (aka FIN6) struck.", threat_actor=["Maze", "FIN6"]))
    assert clusters(loom) == [["FIN6", "Maze"]]


def test_shared_techniques_only_suggest_and_common_ones_not_even_that(loom):
    for name in ("Moth", "Heron"):
        loom.add(doing(name, RARE))
    for name in ("Otter", "Lynx"):
        loom.add(doing(name, ["T1059", "T1105", "T1082"]))
    assert len(clusters(loom)) == 4
    [doubt] = loom.doubts()
    assert (doubt.link.signal, set(doubt.link.names)) == ("neighbourhood", {"Moth", "Heron"})


def test_techniques_settle_doubtful_spellings_until_none_is_left(loom):
    loom.add(doing("Lanternjam", ["T1612", "T1600", "T1207"], "malware"))
    loom.add(doing("Lanternjaw", ["T1612", "T1600", "T1542"], "malware"))
    # It shares one technique with each, so two only once they are merged.
    loom.add(doing("Lanternjar", ["T1207", "T1542"], "malware"))
    assert clusters(loom) == [["Lanternjam", "Lanternjar", "Lanternjaw"]]


def test_a_lower_view_does_not_learn_a_stricter_reports_techniques(loom):
    loom.add(doing("Moth", RARE))
    loom.add(graph("Heron struck.", threat_actor="Heron"))
    loom.add(doing("Heron", RARE), Overrides(tlp="amber"))
    assert len(loom.graph(Scope(max_tlp="amber")).links) == 1
    assert loom.graph(Scope(max_tlp="green")).links == ()


def test_an_alias_that_is_refused_is_no_entity(loom):
    done = loom.add(graph("APT28 (aka Cozy Bear) struck.", threat_actor="APT28"))
    assert (clusters(loom), loom.show("Cozy Bear"), loom.doubts()) == ([["APT28"]], [], [])
    assert loom.show("APT28")[0].graph.reports == (done.report,)


class Agreeable:
    """Accepts every pair, and in a larger cluster finds that "Lynx" does not belong."""

    def judge_merges(self, candidates):
        return [
            Judgement(
                tuple(float(len(c.parties) == 2 or "Lynx" not in p.names) for p in c.parties), 1
            )
            for c in candidates
        ]

    def name_similarities(self, pairs):
        return [0] * len(pairs)


def test_a_judge_can_merge_unrelated_names_and_drop_a_member(loom):
    loom.consolidator = Consolidator(loom.catalog, Agreeable())
    for name in ("Moth", "Heron", "Lynx"):
        loom.add(doing(name, RARE))
    assert clusters(loom) == [["Heron", "Moth"], ["Lynx"]]


def test_mutexes_phrases_and_bare_roles_stay_in_their_reports(loom):
    for day in ("Monday", "Friday"):
        text = f"On {day} attackers made Global\\wick1 and wiped backups via 203.0.113.9."
        nodes = {"mutex": "Global\\wick1", "other": "backups", "threat_actor": "attackers"}
        loom.add(graph(text, ipv4="203.0.113.9", **nodes))
    assert loom.counts() == {"mutex": 2, "other": 2, "threat_actor": 2, "ipv4": 1}
    assert len(loom.show("Global\\wick1")) == 2


def test_a_retired_id_still_resolves(loom):
    ids = []
    for name in ("Moth", "Heron"):
        loom.add(graph(f"{name} struck.", threat_actor=name))
        ids += loom.find(name)
    loom.add(graph("Moth, aka Heron, struck.", threat_actor=["Moth", "Heron"]))
    assert loom.find(ids[0]) == loom.find(ids[1]) == loom.find("Moth")


def test_a_stricter_report_gives_a_lower_view_no_name_and_no_merge(loom):
    loom.add(graph("Moth struck.", threat_actor="Moth", tlp="clear"))
    loom.add(graph("Heron struck.", threat_actor="Heron"))
    before = loom.graph()
    loom.add(graph("Moth (aka Heron, Nightjar) struck.", threat_actor=["Moth", "Heron"], tlp="red"))
    assert [node.tlp for node in loom.graph().entities] == ["red"]
    lower = Scope(max_tlp="amber")
    assert loom.graph(lower) == before
    assert loom.show("Nightjar", lower) == loom.search("Nightjar", lower) == []
    assert {node.name for node in loom.nodes(lower)} == {"Moth", "Heron"}
    assert [passage.text for passage in loom.search("Moth", lower)] == ["Moth struck."]


def test_one_publisher_or_one_text_is_one_source(loom):
    story = "Moth struck " + " ".join(f"port{n}" for n in range(80))
    loom.add(graph(story, threat_actor="Moth", publisher="Cisco Talos"))
    loom.add(graph("Moth struck again.", threat_actor="Moth", publisher="Talos Intelligence"))
    loom.add(graph(f"Reprinted by leave. {story}", threat_actor="Moth", publisher="Daily Wire"))
    assert loom.show("Moth")[0].node.sources == 1
    loom.add(graph("We too saw Moth.", threat_actor="Moth", publisher="Acme"))
    assert loom.show("Moth")[0].node.sources == 2


def test_decisions_on_names_outlive_later_ingests_and_can_be_undone(loom):
    loom.add(graph("APT29 and Nobelium and Moth.", threat_actor=["APT29", "Nobelium", "Moth"]))
    split = loom.split("nobelium")
    loom.merge("Moth", "Nobelium")
    loom.add(graph("APT29 (aka NOBELIUM) struck.", threat_actor=["APT29", "NOBELIUM"]))
    assert clusters(loom) == [["APT29"], ["Moth", "NOBELIUM", "Nobelium"]]
    loom.undo(split.id)
    assert clusters(loom) == [["APT29", "Moth", "NOBELIUM", "Nobelium"]]
    loom.undo()
    assert clusters(loom) == [["APT29", "NOBELIUM", "Nobelium"], ["Moth"]]


def test_the_later_of_two_opposed_decisions_holds(loom):
    loom.add(graph("APT28 and APT29 and Nobelium.", threat_actor=["APT28", "APT29", "Nobelium"]))
    loom.split("Nobelium")
    loom.merge("Nobelium", "APT29")
    loom.merge("APT28", "APT29")
    assert len(clusters(loom)) == 1
    loom.split("APT28")
    assert clusters(loom) == [["APT28"], ["APT29", "Nobelium"]]


def test_a_rejected_pair_leaves_the_queue_and_stays_apart(loom):
    for name in ("Moth", "Heron"):
        loom.add(doing(name, RARE))
    loom.keep_apart(*loom.doubts()[0].link.nodes)
    loom.add(graph("Moth (aka Heron) struck.", threat_actor=["Moth", "Heron"]))
    assert (clusters(loom), loom.doubts()) == ([["Heron"], ["Moth"]], [])
    loom.remerge()
    assert (clusters(loom), loom.doubts()) == ([["Heron"], ["Moth"]], [])
    with pytest.raises(ThreatloomError, match="no entity"):
        loom.split("Moth")


def test_the_queue_leads_with_actors_and_programs_not_with_initials(loom):
    loom.add(graph("Quay Freight Lines sued.", organization="Quay Freight Lines"))
    loom.add(graph("QFL sued.", organization="QFL"))
    loom.add(graph("Lanternjam or Lanternjaw.", malware=["Lanternjam", "Lanternjaw"]))
    for name in ("Moth", "Heron"):
        loom.add(doing(name, RARE))
    types = [doubt.sides[0].type for doubt in loom.doubts()]
    assert types == ["threat_actor", "malware", "organization"]
    assert loom.doubts(1) == loom.doubts()[:1]
