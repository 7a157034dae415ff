import json
import signal
import subprocess
import sys
from itertools import islice
from pathlib import Path

import psutil
import pytest
from fastapi.testclient import TestClient

from benchmarks.kills import start, tables, trials, write_graphs
from tests.builders import graph
from threatloom import Loom, processes
from threatloom.web import create_app


def status(child):
    child.join()
    return child.exitcode


def test_a_killed_or_interrupted_ingest_leaves_whole_reports_and_a_rerun_completes_it(tmp_path):
    results = list(islice(trials(tmp_path, reports=6), 4))
    assert [(whole, same) for *_, whole, same in results] == [(True, True)] * 4


def test_a_full_disk_ends_the_batch_and_a_rerun_completes_it(run, tmp_path):
    graphs, full = write_graphs(tmp_path / "graphs.jsonl", 12), tmp_path / "full.db"
    assert status(start("ingest", graphs, "--db", full, file_limit=1_000_000)) == 1
    stored = len(tables(full)["reports"])
    run("ingest", write_graphs(tmp_path / "first.jsonl", stored), "--db", calm := tmp_path / "c.db")
    assert (0 < stored < 12, tables(full)) == (True, tables(calm))
    for db in (full, calm):
        assert run("ingest", graphs, "--db", db).status == 0
    assert tables(full) == tables(calm)


def test_two_ingests_and_the_workbench_share_a_store(db, loom, tmp_path):
    batches = [write_graphs(tmp_path / f"{seed}.jsonl", 10, seed) for seed in (1, 2)]
    ingests = [start("ingest", *batches[::step], "--db", db) for step in (1, -1)]
    own = graph("Moth struck.", threat_actor="Moth")
    with TestClient(create_app(loom), base_url="http://localhost") as client:
        while True:
            report = loom.add(own).report.id
            assert client.get("/entities").is_success
            assert client.delete(f"/api/reports/{report}").is_success
            if not any(child.is_alive() for child in ingests):
                break
    assert list(map(status, ingests)) == [0, 0]
    with Loom(tmp_path / "calm.db") as calm:
        calm.ingest(batches)
        assert loom.graph() == calm.graph()


def test_extracting_again_keeps_decisions_metadata_and_imported_graphs(run, db, loom, tmp_path):
    Path(source := str(tmp_path / "a.txt")).write_text("Velvet Moth runs lamp-relay[.]net.")
    run("ingest", source, "--db", db, "--publisher", "Mine", "--tlp", "red")
    loom.add(graph("APT29 used Mimikatz against banks.", threat_actor="APT29", source="imported"))
    loom.reject(source, loom.report_graph(source).iocs[0].id)
    before = loom.graph()
    [done] = json.loads(run("reextract", "--db", db, "--json").out)["reports"]
    assert (done["source"], done["status"], loom.graph()) == (source, "replaced", before)
    assert run("reextract", "imported", "--db", db).status == 0
    assert "Mimikatz" in [entity.name for entity in loom.report_graph("imported").entities]


AT_AN_IMPORT = """
import signal, sys
signal.signal(signal.SIGINT, signal.default_int_handler)
module, how = sys.argv[1:3]

class Finaliser:
    def __del__(self):
        signal.raise_signal(signal.SIGINT)

def interrupt(event, arguments):
    if event == "import" and arguments[0] == module:
        try:
            Finaliser() if how == "swallowed" else signal.raise_signal(signal.SIGINT)
        except KeyboardInterrupt:
            raise ImportError("initialization failed") if how == "disguised" else KeyboardInterrupt

sys.addaudithook(interrupt)
sys.argv[1:] = ["reports"]
from threatloom.cli import main
main()
"""


@pytest.mark.parametrize(
    ("module", "how"), [("typer", "plain"), ("pydantic", "disguised"), ("pydantic", "swallowed")]
)
def test_ctrl_c_while_a_library_loads_ends_quietly(module, how, tmp_path):
    command = [sys.executable, "-c", AT_AN_IMPORT, module, how]
    ended = subprocess.run(command, capture_output=True, cwd=tmp_path)
    assert (ended.returncode, ended.stderr) == (130, b"")


def test_ctrl_c_does_not_reach_a_worker_that_is_still_starting():
    with processes.local(2, threads=1) as pool:
        workers = [p for p in psutil.Process().children() if "LokyProcess" in " ".join(p.cmdline())]
        for worker in workers:
            worker.send_signal(signal.SIGINT)
        assert (len(workers), pool.submit(abs, -1).result()) == (2, 1)
