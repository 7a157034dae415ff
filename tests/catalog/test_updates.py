import gzip
import io
import json
import threading
import zipfile
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest

from threatloom.catalog import Catalog, index
from threatloom.catalog import update as updating
from threatloom.catalog.update import reset, update
from threatloom.model.errors import InputError, ThreatloomError
from threatloom.model.graph import Entity, Indicator, ReportGraph
from threatloom.model.report import Report
from threatloom.validate import validate


def stix(kind, number, external_id, name, **fields):
    return {
        "type": kind,
        "id": f"{kind}--{number:036}",
        "name": name,
        "external_references": [{"external_id": external_id}],
        "x_mitre_domains": ["enterprise-attack"],
    } | fields


def link(source, kind, target):
    ends = {"source_ref": source["id"], "target_ref": target["id"]}
    return {"type": "relationship", "id": kind, "relationship_type": kind} | ends


OLD = stix("attack-pattern", 1, "T1566", "Phishing", revoked=True)
NEW = stix("attack-pattern", 2, "T1990", "Luring")
GROUP = stix("intrusion-set", 3, "G9001", "Frost Heron", aliases=["Frost Heron", "TA9999"])
PATTERN = stix("attack-pattern", 4, "CAPEC-9", "Door Rattling", x_capec_version="9.0")
ATTACK = json.dumps(
    {
        "type": "bundle",
        "objects": [OLD, NEW, GROUP, link(OLD, "revoked-by", NEW), link(GROUP, "uses", NEW)],
    }
).encode()
CAPEC = json.dumps({"type": "bundle", "objects": [PATTERN]}).encode()
CWE = b'\xef\xbb\xbfCWE-ID,Name,Status\r\n79,"Stray Script, Reflected",Draft,\r\n'
FLAW = {"cveID": "CVE-2031-1234", "vulnerabilityName": "Zenith Mail Overflow"}
KEV = json.dumps({"catalogVersion": "2031.01.01", "vulnerabilities": [FLAW]}).encode()
ACTOR = {"uuid": "1", "value": "Blue Mole", "meta": {"synonyms": ["UNC9999"]}}
GALAXY = json.dumps({"type": "threat-actor", "version": 999, "values": [ACTOR]}).encode()


def saved(path, data):
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(data)
    return str(path)


def zipped(data):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        archive.writestr("list.csv", data)
    return buffer.getvalue()


def test_a_folder_of_every_kind_of_file_is_used_until_reset(tmp_path, folder):
    files = [gzip.compress(ATTACK), CAPEC, zipped(CWE), KEV, GALAXY]
    for number, data in enumerate(files):
        saved(tmp_path / "files" / str(number), data)
    assert len([info.name for info in update([str(tmp_path / "files")], folder)]) == 5

    catalog = Catalog.load(folder)
    assert catalog.technique("T1566").name == "Luring"
    assert catalog.technique("T1566").rarity < 1
    assert [catalog.lookup(n)[0].name for n in ("TA9999", "UNC9999")] == [
        "Frost Heron",
        "Blue Mole",
    ]
    assert catalog.lookup("Cozy Bear")
    names = ["CWE-79", "CAPEC-9", "CWE-80"]
    draft = ReportGraph(
        report=Report(source="test", text=" ".join([*names, FLAW["cveID"]])),
        entities=[Entity(id=name, type="other", name=name) for name in names],
        iocs=[Indicator(id="i1", type="cve", value=FLAW["cveID"])],
    )
    graph = validate(draft, catalog)
    assert [node.title for node in graph.nodes().values()] == [
        "Stray Script, Reflected",
        "Door Rattling",
        None,
        "Zenith Mail Overflow",
    ]
    assert "CWE-80 is not in the CWE catalogue" in [r.reason for r in graph.rejected]

    assert reset(folder) == 5
    assert Catalog.load(folder).technique("T1566").name == "Phishing"


def test_official_sources_are_downloaded_and_a_failure_stops_no_other(
    tmp_path, folder, monkeypatch
):
    saved(tmp_path / "kev.json", KEV)
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path)
    with HTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        base = f"http://127.0.0.1:{server.server_port}"
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        sources = {"cwe": f"{base}/gone.csv", "kev": f"{base}/kev.json"}
        monkeypatch.setattr(updating, "OFFICIAL_SOURCES", sources)
        failed, added = update([], folder)
        server.shutdown()
    assert str(failed).startswith("cwe: cannot be read") and "404" in str(failed)
    assert (added.name, added.entries, added.origin) == ("CISA KEV", 1, sources["kev"])


@pytest.mark.parametrize(
    "data",
    [
        b"",
        b"\xff\xfe\x00",
        ATTACK[:-20],
        gzip.compress(ATTACK)[:-20],
        b"PK broken",
        b'{"type": "bundle", "objects": []}',
        b'{"type": "bundle", "objects": [3]}',
        b'{"type": "firearms", "values": []}',
        KEV.replace(b'"CVE-2031-1234"', b"[]"),
        ATTACK.replace(b'"Luring"', b"7"),
    ],
)
def test_a_bad_file_is_named_and_changes_nothing(tmp_path, folder, data):
    (error,) = update([saved(tmp_path / "bad.json", data)], folder)
    assert isinstance(error, InputError) and "bad.json" in str(error)
    assert not folder.exists()


def test_a_file_that_unpacks_past_the_limit_is_refused(tmp_path, folder, monkeypatch):
    monkeypatch.setattr(updating, "LARGEST_BYTES", 1000)
    (error,) = update([saved(tmp_path / "big.gz", gzip.compress(b" " * 5000))], folder)
    assert "over the limit" in str(error)


def test_a_damaged_update_is_reported(folder):
    saved(folder / "cwe.catalog.json", b"{")
    with pytest.raises(ThreatloomError, match=r"cwe\.catalog\.json cannot be read"):
        Catalog.load(folder)


def test_the_cache_is_mended_and_then_reused(tmp_path, folder, monkeypatch):
    cold = Catalog.load(folder)
    (cache,) = (tmp_path / "cache").iterdir()
    cache.write_bytes(cache.read_bytes()[:500])
    Catalog.load(folder)
    monkeypatch.delattr(index, "builtin_parts")
    warm = Catalog.load(folder)
    assert warm.techniques == cold.techniques and warm.lookup("APT29") == cold.lookup("APT29")


def test_it_loads_where_no_cache_can_be_written(tmp_path, folder):
    (tmp_path / "cache").write_text("a file in the folder's place")
    assert Catalog.load(folder).technique("T1566")
