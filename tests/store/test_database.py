import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from tests.builders import clusters, graph
from threatloom import Loom
from threatloom.model.errors import StoreError
from threatloom.store import Store, schema
from threatloom.store.database import VERSION_TABLE


def test_the_migrations_build_the_schema(loom):
    with loom.open(create=True).read() as db:
        context = MigrationContext.configure(db, opts={"version_table": VERSION_TABLE})
        assert compare_metadata(context, schema.metadata) == []


def test_reading_creates_no_store(loom, tmp_path):
    with pytest.raises(StoreError, match="no store"):
        loom.search("anything")
    assert list(tmp_path.iterdir()) == []


def write_text(path):
    path.write_text("Dear diary. " * 100)


def write_other_database(path):
    db = sqlite3.connect(path)
    db.execute("CREATE TABLE reports (id)")
    db.close()


def write_newer_store(path):
    store = Store(path, create=True)
    with store.write() as db:
        db.exec_driver_sql(f"UPDATE {VERSION_TABLE} SET version_num = '9999'")
    store.close()


@pytest.mark.parametrize(
    ("write", "message"),
    [
        (write_text, "not a Threatloom"),
        (write_other_database, "not a Threatloom"),
        (write_newer_store, "newer"),
    ],
)
def test_what_is_not_ours_to_open_is_refused_untouched(tmp_path, write, message):
    write(path := tmp_path / "some.db")
    before = path.read_bytes()
    with pytest.raises(StoreError, match=message):
        Store(path, create=True)
    assert (path.read_bytes(), list(tmp_path.iterdir())) == (before, [path])


def test_a_current_store_opens_without_alembic(tmp_path):
    Store(path := tmp_path / "café #1?.db", create=True).close()
    code = "import sys, threatloom; threatloom.Loom(sys.argv[1]).reports(); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code, path], text=True).split()
    assert "sqlalchemy" in loaded and "alembic" not in loaded


def test_a_report_that_fails_midway_leaves_nothing(loom, monkeypatch):
    loom.add(graph("Moth struck.", threat_actor="Moth"))
    before = loom.graph()

    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(loom.consolidator, "resolve", interrupt)
    with pytest.raises(KeyboardInterrupt):
        loom.add(graph("Heron struck.", threat_actor="Heron"))
    assert (loom.graph(), loom.search("Heron")) == (before, [])


def test_removing_the_last_report_empties_every_table(loom):
    loom.add(
        graph("Moth (aka Heron) struck.", threat_actor="Moth", attachments=[("Moth", "T1566")])
    )
    loom.remove(loom.reports()[0].id[:6])
    with loom.store.read() as db:
        assert not [t.name for t in schema.metadata.tables.values() if db.execute(t.select()).all()]


def test_a_removed_report_leaves_the_file(tmp_path):
    with Loom(path := tmp_path / "store.db") as loom:
        loom.add(graph("Moth struck.", threat_actor="Moth"))
        secret = loom.add(graph("Moth robbed Quayside Freight.", threat_actor="Moth"))
        loom.remove(secret.report.id)
    assert b"quaysid" not in path.read_bytes().lower()


def test_writers_at_once_end_with_one_graph(db):
    names = ["APT29", "Cozy Bear", "Nobelium", "The Dukes"]

    def write(first):
        with Loom(db) as loom:
            for name in names[first:] + names[:first]:
                loom.add(graph(f"{name} struck.", threat_actor=name))

    with ThreadPoolExecutor() as pool:
        list(pool.map(write, range(len(names))))
    with Loom(db) as loom:
        assert (len(loom.reports()), clusters(loom)) == (4, [names])


def test_any_character_and_any_length_can_be_stored(loom):
    url = "http://wick.example.net/" + "".join(f"{n * 7919:x}" for n in range(900))
    found = graph(f"Mo\0th \U0001f98b used {url}", threat_actor="Moth", url=url, title="A\0")
    loom.add(found.model_copy(update={"iocs": (found.iocs[0].model_copy(update={"id": "i1"}),)}))
    assert loom.report_graph(loom.reports()[0].id).report.text.startswith("Mo\0th")
    assert loom.show(url)
