import io
import json
import zipfile

import pytest

from tests.builders import graph
from threatloom.export import FORMATS, native
from threatloom.model.errors import ThreatloomError
from threatloom.store import stream

WORDY = [name for name in FORMATS if name not in ("blocklist", "navigator")]


def text(loom, format, *scope, **options):
    content = loom.export(format, *scope, **options)
    if format == "neo4j":
        archive = zipfile.ZipFile(io.BytesIO(content))
        content = b"".join(map(archive.read, archive.namelist()))
    return content.decode().lower()


@pytest.mark.parametrize("format", FORMATS)
def test_max_tlp_gives_what_a_store_without_the_stricter_report_gives(woven, format):
    whole, capped = text(woven, format), woven.export(format, woven.scope(max_tlp="amber"))
    assert "kestrel" in whole
    assert any(mark in whole for mark in ("tlp:red", '"red"', ",red,"))
    woven.remove("kestrel.txt")
    assert capped == woven.export(format)
    assert "kestrel" not in text(woven, format)


@pytest.mark.parametrize("format", WORDY)
def test_hedges_and_quotes_survive(woven, format):
    written = text(woven, format)
    assert "operation candle is possibly the work of apt29." in written
    assert "possibly" in written.replace("is possibly the work", "")


@pytest.mark.parametrize("format", FORMATS)
def test_rejected_facts_never_leave(loom, format):
    fields = {"domain": "wick-relay.net", "attachments": [("wick-relay.net", "T1566.002")]}
    loom.add(graph("Its lures link to wick-relay.net.", source="a.txt", **fields))
    before = text(loom, format)
    loom.reject("a.txt", "wick-relay.net")
    loom.reject("a.txt", "T1566.002")
    for fact in ("wick-relay", "t1566"):
        assert fact not in text(loom, format)
    assert "wick-relay" in before


@pytest.mark.parametrize("format", FORMATS)
def test_a_report_or_an_entity_can_be_exported_alone(woven, format):
    assert "kestrel-gate" in text(woven, format, woven.scope(["kestrel.txt"]))
    assert "wick-relay" not in text(woven, format, woven.scope(["kestrel.txt"]))
    assert "wick-relay" in text(woven, format, around=["Wickfire"])
    assert "kestrel-gate" not in text(woven, format, around=["Operation Candle"])


@pytest.mark.parametrize("format", set(FORMATS) - {"json"})
def test_local_folders_and_passwords_stay_at_home(woven, format):
    assert not any(secret in text(woven, format) for secret in ("/home/analyst", "hunter2"))


@pytest.mark.parametrize("rows", [1, 3, 5000])
def test_the_stream_is_the_whole_graph_whatever_its_page_size(woven, monkeypatch, rows):
    monkeypatch.setattr(stream, "PAGE_ROWS", rows)
    for scope in (woven.scope(), woven.scope(max_tlp="green"), woven.scope(["acme.pdf"])):
        assert json.loads(woven.export("json", scope)) == woven.graph(scope).model_dump(mode="json")


@pytest.mark.parametrize("format", FORMATS)
def test_an_empty_scope_is_exported_with_a_warning(loom, format, tmp_path):
    loom.add(graph("Wickfire is new.", malware="Wickfire", tlp="red"))
    warnings = loom.export_to(tmp_path / "out", format, loom.scope(max_tlp="green"))
    assert warnings == ["no report is in scope, so the export is empty"]


def test_a_failure_leaves_the_old_file_and_writes_nothing_to_a_pipe(woven, tmp_path, monkeypatch):
    def fail(job, out):
        out.write(b"half")
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(native, "write", fail)
    folder, pipe = tmp_path / "out", io.BytesIO()
    folder.mkdir()
    (folder / "graph.json").write_text("old")
    with pytest.raises(ThreatloomError, match=r"graph\.json: No space left"):
        woven.export_to(folder / "graph.json", "json")
    with pytest.raises(ThreatloomError, match="No space left"):
        woven.export_to(pipe, "json")
    assert [path.read_text() for path in folder.iterdir()] == ["old"]
    assert pipe.getvalue() == b""


def test_a_replaced_file_keeps_its_permissions_and_its_links(woven, tmp_path):
    real, link = tmp_path / "list.txt", tmp_path / "link.txt"
    real.touch(0o600)
    link.symlink_to(real)
    woven.export_to(link, "blocklist")
    assert link.is_symlink()
    assert "wick-relay.net" in real.read_text()
    assert real.stat().st_mode & 0o777 == 0o600


def test_the_command_filters_and_warns(woven, db, run):
    status, out, err = run("export", "--db", db, "-f", "BLOCKLIST", "--type", "domain, ipv4")
    assert (status, out.split()) == (
        0,
        ["#", "TLP:RED", "kestrel-gate.org", "wick-relay.net", "185.12.77.4"],
    )
    status, out, err = run("export", "--db", db, "-f", "blocklist", "--max-age", 30)
    assert out == "# TLP:GREEN\nwick-relay.net\n"
    assert "no date: 1" in err
    assert run("export", "--db", db, "-f", "blocklist", "--min-sources", 2).out == out


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["-f", "pdf"], "choose from json, stix"),
        (["-f", "stix", "--max-age", "3"], "cannot be filtered by max_age"),
        (["-f", "blocklist", "--type", "ip4"], "'ipv4'"),
        (["--entity", "Nobody"], "nothing called Nobody"),
        (["-o", "missing/out.json"], "No such file"),
        (["-o", "."], "directory"),
    ],
)
def test_bad_usage_is_explained(woven, db, run, arguments, cause, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    status, out, err = run("export", "--db", db, *arguments)
    assert (status, out) == (2, "")
    assert cause in err


def test_the_store_is_never_overwritten(woven, db, run):
    if "://" in db:
        pytest.skip("not a file")
    assert "is the store itself" in run("export", "--db", db, "-o", db).err
    assert len(woven.reports()) == 3
