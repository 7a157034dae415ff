"""The merged graph depends on which reports are stored, and not on how they got there."""

import random
from collections import Counter

import pytest

from tests.builders import graph
from threatloom import Loom

NAMES = {
    "threat_actor": "APT28, Fancy Bear, APT29, Cozy Bear, Moth, Moth gang, M0th, Heron-4, Heron-5",
    "malware": "Moth, Tallow, Tallow RAT, Tallow stealer, Lanternjam, Lanternjaw, Lanternjar",
    "organization": "HSA, Harbour Signals Agency, Highland Safety Authority, "
    "Agency of Harbour Signals",
}
TECHNIQUES = ["T1195", "T1542", "T1207", "T1612", "T1620", "T1059"]
SENTENCES = ["{} met {}.", "{} met {}.", "{} (aka {}) struck.", "{} overlaps with {}.", "{} ({})."]


def invent(rng, number):
    nodes = {kind: rng.sample(names.split(", "), 2) for kind, names in NAMES.items()}
    text = " ".join(rng.choice(SENTENCES).format(*names) for names in nodes.values())
    nodes = {kind: names[: rng.randint(1, 2)] for kind, names in nodes.items()}
    doers = [nodes["threat_actor"][0], nodes["malware"][0]]
    attachments = {(doer, technique) for doer in doers for technique in rng.sample(TECHNIQUES, 3)}
    return graph(f"{text} Case {number}.", attachments=sorted(attachments), **nodes)


def state(loom):
    graph = loom.graph()
    reported = {(n.id, n.name, len({m.report for m in n.members})) for n in graph.nodes().values()}
    assert {(node.id, node.name, node.reports) for node in loom.nodes()} == reported
    assert loom.counts() == Counter(node.type for node in graph.nodes().values())
    return graph, loom.doubts(None)


@pytest.mark.parametrize("seed", range(8))
def test_order_and_removed_reports_leave_no_trace(seed, loom, tmp_path):
    rng = random.Random(seed)
    reports = [invent(rng, number) for number in range(12)]
    kept = reports[: rng.randint(2, 9)]
    for report in kept:
        loom.add(report)
    expected = state(loom)
    with Loom(tmp_path / "other.db") as other:
        for report in rng.sample(reports, len(reports)):
            other.add(report)
        for report in reports[len(kept) :]:
            other.remove(report.report.id)
        assert state(other) == expected
    loom.remerge()
    assert state(loom) == expected
