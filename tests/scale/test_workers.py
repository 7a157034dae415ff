import os
import signal
import subprocess
import sys

import psutil
import pytest
from distributed import Client, LocalCluster

from benchmarks.kills import tables
from threatloom import Loom, processes
from threatloom.loom import workers

STORIES = [
    f"{actor} sent {malware} to banks in Chile. {malware} beacons to 203.0.113.{n} over HTTPS."
    for n, (actor, malware) in enumerate(
        (actor, malware)
        for actor in ("APT29", "Cozy Bear", "Velvet Moth", "FIN7", "TG-7781")
        for malware in ("Wickfire", "Wickfyre", "Emotet", "QakBot")
    )
]
NO_GUARD = """
import sys, time, threatloom.loom.workers
threatloom.loom.workers.CHARACTERS_PER_WORKER = 1
print("started", flush=True)
for graph in threatloom.Loom(jobs=2).extract(sys.argv[1]):
    print("extracted", flush=True)
    time.sleep(600)
"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("reports")
    for number, story in enumerate([*STORIES, STORIES[0], ""]):
        (folder / f"{number:02}.txt").write_text(story)
    return folder


@pytest.fixture(scope="module")
def alone(folder, tmp_path_factory):
    """What one process says and stores."""
    with Loom(db := tmp_path_factory.mktemp("alone") / "store.db", jobs=1) as loom:
        return loom.ingest(folder), tables(db)


@pytest.fixture
def eager(monkeypatch):
    monkeypatch.setattr(workers, "CHARACTERS_PER_WORKER", 1)


@pytest.fixture
def read_here(monkeypatch):
    """The sources that this process extracts itself."""
    sources, draft_of = [], Loom.draft_of
    monkeypatch.setattr(Loom, "draft_of", lambda s, r: sources.append(r.source) or draft_of(s, r))
    return sources


def pool_of(pid):
    return [p for p in psutil.Process(pid).children() if "LokyProcess" in " ".join(p.cmdline())]


def test_workers_write_the_bytes_of_one_process(run, folder, eager, read_here):
    spread = run("extract", "--json", "--jobs", 2, folder)
    assert (spread.status, read_here, pool_of(os.getpid())) == (1, [], [])
    assert spread == run("extract", "--json", "--jobs", 1, folder)


def test_this_process_takes_over_from_a_killed_worker(folder, alone, eager, read_here, tmp_path):
    def kill(done, *_):
        if done == 1:
            assert read_here == []
            pool_of(os.getpid())[0].kill()

    with Loom(db := tmp_path / "store.db", jobs=2) as loom:
        assert (loom.ingest(folder, progress=kill), tables(db)) == alone
    assert read_here


def test_no_worker_starts_for_a_small_batch_or_for_stored_reports(folder, loom, monkeypatch):
    monkeypatch.setattr(processes, "local", None)
    assert len(loom.ingest(folder).reports) == len(STORIES) + 1
    monkeypatch.setattr(workers, "CHARACTERS_PER_WORKER", 1)
    assert {done.status for done in loom.ingest(folder).reports} == {"duplicate"}


def test_a_script_needs_no_guard_and_its_workers_end_when_it_is_killed(folder, tmp_path):
    (script := tmp_path / "script.py").write_text(NO_GUARD)
    with subprocess.Popen([sys.executable, script, folder], stdout=subprocess.PIPE) as child:
        lines, pool = [child.stdout.readline() for _ in range(2)], pool_of(child.pid)
        child.kill()
        # The workers hold the same pipe, so it ends only when they do.
        assert (lines, len(pool), child.stdout.read()) == ([b"started\n", b"extracted\n"], 2, b"")


@pytest.fixture(scope="module")
def cluster():
    options = {"host": "127.0.0.1", "dashboard_address": None, "threads_per_worker": 1}
    with LocalCluster(n_workers=2, **options) as cluster, Client(cluster) as client:
        yield client


def test_a_cluster_that_loses_a_worker_stores_what_one_process_does(
    cluster, folder, alone, read_here, tmp_path
):
    victim = min(cluster.run(os.getpid).values())

    def kill(done, *_):
        if done == 1:
            os.kill(victim, signal.SIGKILL)

    with Loom(db := tmp_path / "store.db", scheduler=cluster.scheduler.address) as loom:
        assert (loom.ingest(folder, progress=kill), tables(db)) == alone
    assert (read_here, psutil.pid_exists(victim)) == ([], False)


def test_restricted_reports_and_their_revisions_stay_off_the_cluster(
    cluster, run, read_here, tmp_path
):
    (report := tmp_path / "a.txt").write_text(f"TLP:AMBER\n\n{STORIES[0]}")
    ingest = ("ingest", report, "--replace", "--db", tmp_path / "store.db")
    ingest += ("--scheduler", cluster.scheduler.address)
    assert "1 restricted report stayed" in run(*ingest).err
    report.write_text(STORIES[1])
    assert ("stayed" in run(*ingest).err, len(read_here)) == (True, 2)
    assert (run(*ingest, "--send-tlp", "amber").status, len(read_here)) == (0, 2)


def test_a_worker_with_other_weights_is_refused(cluster, folder):
    loom = Loom(scheduler=cluster.scheduler.address)
    loom.embedded.fingerprint = "retrained"
    [error] = loom.extract(folder)
    assert "a worker has Threatloom" in error.cause


def test_a_bad_address_is_explained(run, folder):
    failed = run("extract", folder, "--scheduler", "nonsense://")
    assert (failed.status, "cannot be used" in failed.err) == (2, True)
