"""What the database counts for a page equals what the merged graph holds."""

from datetime import date

import pytest

from tests.builders import graph
from threatloom.loom import Scope
from threatloom.store.ties import Sieve

STORY = (
    "Moth uses Wick, which it fetched from a server that it had rented in the spring of that year"
)


@pytest.fixture(autouse=True)
def _stored(loom):
    def add(text, malware, hedge=None, **more):
        relations = [("Moth", "uses", malware[0], hedge)]
        loom.add(graph(text, threat_actor="Moth", malware=malware, relations=relations, **more))

    add(f"{STORY}.", ["Wick"], publisher="Acme", published="2024-01-05")
    add(f"{STORY} too.", ["Wick"], publisher="Copycat", published="2024-02-05")
    add("Moth uses Wick again.", ["Wick"], publisher="Acme", attachments=[("Moth", "T1105")])
    add("Mo\0th, or Moth, may use Snuff.", ["Snuff"], "may", publisher="Borealis Å")
    add("Moth uses Wick (aka Snuff).", ["Wick", "Snuff"], tlp="red", published="2024-03-05")


@pytest.mark.parametrize("name", ["Moth", "Wick", "Snuff", "T1105"])
@pytest.mark.parametrize("scope", [Scope(), Scope(max_tlp="green")], ids=["all", "green"])
def test_ties_and_labels_are_the_graph_without_its_quotes(loom, name, scope):
    [profile] = loom.show(name, scope)
    edges = (*profile.graph.relations, *profile.graph.attachments)
    ties = loom.ties(profile.node.id, scope)
    assert {
        t.id: (t.sources, t.hedge, t.confidence, set(loom.assertions(t.places).values()))
        for t in ties
    } == {e.id: (e.sources, e.hedge, e.confidence, set(e.support)) for e in edges}
    nodes = profile.graph.nodes()
    assert loom.labels(nodes, scope) == {
        n.id: (n.id, n.type, n.name, n.aliases) for n in nodes.values()
    }


@pytest.mark.parametrize(
    ("sieve", "sources", "hedge"),
    [
        (Sieve(), 3, None),
        (Sieve(author="Borealis Å"), 1, "may"),
        (Sieve(until=date(2024, 2, 5)), 1, None),
        (Sieve(since=date(2024, 2, 5)), 2, None),
    ],
)
def test_a_copy_counts_once_among_the_statements_that_pass(loom, sieve, sources, hedge):
    tie = loom.ties(loom.find("Moth")[0], sieve=sieve)[0]
    assert (tie.sources, tie.hedge) == (sources, hedge)


def test_the_shelf_is_paged_filtered_and_counted(loom):
    def publishers(*arguments):
        page, total = loom.latest(*arguments)
        return [report.publisher for report in page], total

    assert publishers("", 1, 2) == (["Copycat", "Acme"], 5)
    assert publishers("ACME") == (["Acme", "Acme"], 2)
    assert publishers("lis å") == (["Borealis Å"], 1)
    assert publishers("%") == publishers("å(") == publishers("\0") == ([], 0)
    assert (publishers("", 10**30), loom.source_count()) == (([], 5), 3)


def test_counts_follow_merges_across_types_and_their_undoing(loom):
    def reported():
        return {node.name: node.reports for node in loom.nodes()}, sum(loom.counts().values())

    before = reported()
    assert before == ({"Moth": 5, "Wick": 5, "Ingress Tool Transfer": 1}, 3)
    loom.merge("Moth", "Wick")
    assert reported() == ({"Moth": 5, "Ingress Tool Transfer": 1}, 2)
    assert [node.name for node in loom.nodes(containing="nuf")] == ["Moth"]
    loom.undo()
    assert reported() == before
