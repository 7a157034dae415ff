import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from fastapi.testclient import TestClient

from tests.builders import clusters, graph
from threatloom import Loom
from threatloom.store import schema, tallies
from threatloom.store.database import REVISIONS, VERSION_TABLE, revision_of
from threatloom.store.sql import insert
from threatloom.web import create_app


@pytest.fixture
def path(tmp_path):
    with closing(sqlite3.connect(path := tmp_path / "old.db")) as db:
        db.executescript(Path(__file__).with_name("first_format.sql").read_text("utf-8"))
    return path


@pytest.fixture
def old(path):
    with Loom(path) as loom:
        yield loom


def revision(loom):
    with loom.store.read() as db:
        return revision_of(db)


def overview(loom):
    pages = "/", "/entities?type=", "/entities/TG-7781", "/graph", "/matrix", "/sources"
    with TestClient(create_app(loom), base_url="http://localhost") as client:
        return [client.get(page).raise_for_status().text for page in pages]


def test_its_facts_markings_and_decisions_are_read(old):
    [moth] = old.show("TG-7781")
    assert (len(old.reports()), moth.node.sources) == (4, 3)
    assert (old.find("Norway"), old.find("Wickfyre")) == ([], old.find("Wickfire"))
    assert not old.find("Ashen Stoat", old.scope(max_tlp="green"))
    assert [passage.report.title for passage in old.search("ports")] == ["A private notice"]
    assert (old.sources()[0].name, old.sources()[0].grade) == ("Acme Labs", "B")
    assert old.verify_claim("Wickfire beacons to 198.51.100.4.").points[0].claims[0].evidence
    assert [node.name for node in old.nodes(types=["threat_actor"])] == [
        "Velvet Moth",
        "Ashen Stoat",
    ]
    assert revision(old) == "0001"


def test_the_upgrade_changes_no_view(path):
    with Loom(f"sqlite:///file:{path}?mode=ro&uri=true") as reader:
        before = overview(reader)
        assert revision(reader) == "0001"
    with Loom(path) as loom:
        assert (overview(loom), revision(loom)) == (before, REVISIONS[-1])


def test_the_upgrade_counts_as_ingesting_does(old, loom):
    """On PostgreSQL too, with the old store's rows."""
    with old.store.read() as source, loom.open(create=True).write() as db:
        for table in schema.metadata.sorted_tables:
            if table is not schema.tallies:
                insert(db, table, source.execute(table.select()).mappings())
        tallies.recount(db)
        counted = set(db.execute(schema.tallies.select()))
        db.exec_driver_sql("DROP TABLE tallies")
        db.exec_driver_sql("DROP INDEX ix_reports_origin")
        db.exec_driver_sql(f"UPDATE {VERSION_TABLE} SET version_num = '0001'")
    with loom.store.write() as db:
        assert set(db.execute(schema.tallies.select())) == counted != set()


def test_it_takes_new_reports_and_undoes_old_decisions(old):
    old.add(graph("Velvet Moth struck again.", threat_actor="Velvet Moth", publisher="Dunlin"))
    old.reextract("note.txt")
    for decision in old.decisions():
        old.undo(decision.id)
    assert (old.show("TG-7781")[0].node.sources, bool(old.find("Norway"))) == (4, True)
    assert (["Wickfire"] in clusters(old), revision(old)) == (True, REVISIONS[-1])
