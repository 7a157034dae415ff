import pytest

from tests.builders import graph

TEXT = """Cozy Bear was phishing diplomats in Malmö.

The implant calls hxxp://wick[.]example[.]net/gate every hour.

A bear and a cozy chair are not a name, and an hour is long."""


@pytest.fixture(autouse=True)
def _stored(loom):
    loom.add(
        graph(
            TEXT, threat_actor="Cozy Bear", attachments=[("Cozy Bear", "T1566")], source="x/a.txt"
        )
    )
    nodes = {"threat_actor": "APT29", "malware": "Wick", "file_path": "C:\\Temp\\wick.dll"}
    relations = [("APT29", "uses", "Wick"), ("Wick", "drops", nodes["file_path"])]
    loom.add(
        graph("APT29 used Wick at C:\\Temp\\wick.dll.", relations=relations, title="B", **nodes)
    )


@pytest.mark.parametrize(
    ("query", "first_words"),
    [
        ("phished diplomat malmo", ["Cozy"]),
        ("http://wick.example.net/gate", ["The"]),
        ("hour implant", ["The"]),
        ("APT29", ["APT29", "Cozy"]),
        ("diplomats implant", []),
        ("the", []),
        ("\"%' OR 1=1 --", []),
    ],
)
def test_search(loom, query, first_words):
    assert sorted(passage.text.split()[0] for passage in loom.search(query)) == first_words


def test_the_exact_phrase_comes_first_with_its_offsets(loom):
    [passage] = loom.search("a cozy chair", limit=1)
    assert TEXT[passage.start : passage.end] == passage.text
    assert [p.text[:6] for p in loom.search("bear cozy")] == ["A bear", "Cozy B"]


def test_the_densest_passage_is_found_among_reports_that_say_the_word_more_often(loom):
    for number in range(12):
        loom.add(graph(f"Case {number}." + "\n\nOne lure." * 4))
    loom.add(graph("A lure, a lure."))
    assert [passage.text for passage in loom.search("lure", limit=1)] == ["A lure, a lure."]


def test_a_long_query_needs_every_word(loom):
    words = " ".join(f"word{number}" for number in range(80))
    loom.add(graph(f"{words}.\n\nAn implant."))
    assert (len(loom.search(words)), loom.search(f"{words} implant")) == (1, [])


@pytest.mark.parametrize(
    ("query", "kind"),
    [
        ("midnight blizzard", "threat_actor"),
        ("Wick backdoor", "malware"),
        ("t1566", "technique"),
        ("Phishing", "technique"),
        ("c:\\temp\\WICK.dll", "file_path"),
        ("wick.dll", "file_path"),
    ],
)
def test_show_finds_a_node_under_any_name(loom, query, kind):
    assert [profile.node.type for profile in loom.show(query)] == [kind]


def test_a_view_around_a_node_goes_one_step(loom):
    near = loom.graph(around=["Cozy Bear"])
    assert {node.name for node in near.nodes().values()} == {"APT29", "Wick", "Phishing"}


def test_a_view_of_one_report_has_only_its_names(loom):
    [actor] = loom.graph(loom.scope(["a.txt"])).entities
    assert (actor.name, actor.aliases) == ("Cozy Bear", ())
