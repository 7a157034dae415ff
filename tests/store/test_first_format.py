import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from tests.builders import clusters, graph
from threatloom import Loom


@pytest.fixture
def old(tmp_path):
    with closing(sqlite3.connect(path := tmp_path / "old.db")) as db:
        db.executescript(Path(__file__).with_name("first_format.sql").read_text("utf-8"))
    with Loom(path) as loom:
        yield loom


def test_its_facts_markings_and_decisions_are_read(old):
    [moth] = old.show("TG-7781")
    assert (len(old.reports()), moth.node.sources) == (4, 3)
    assert (old.find("Norway"), old.find("Wickfyre")) == ([], old.find("Wickfire"))
    assert not old.find("Ashen Stoat", old.scope(max_tlp="green"))
    assert [passage.report.title for passage in old.search("ports")] == ["A private notice"]
    assert (old.sources()[0].name, old.sources()[0].grade) == ("Acme Labs", "B")
    assert old.verify_claim("Wickfire beacons to 198.51.100.4.").points[0].claims[0].evidence


def test_it_takes_new_reports_and_undoes_old_decisions(old):
    old.add(graph("Velvet Moth struck again.", threat_actor="Velvet Moth", publisher="Dunlin"))
    old.reextract("note.txt")
    for decision in old.decisions():
        old.undo(decision.id)
    assert (old.show("TG-7781")[0].node.sources, bool(old.find("Norway"))) == (4, True)
    assert ["Wickfire"] in clusters(old)
