"""Files as people save them, through the command."""

import json
import os
import subprocess
import sys
import textwrap

import pytest

from threatloom.catalog import Catalog
from threatloom.read.tables import read_rows

TEXT = (
    "Velvet Moth sent spearphishing attachments to Café Orión, a chain in Chile. The group's "
    "Wickfire backdoor beacons to lamp-relay[.]net over HTTPS, and its operators run Mimikatz.\n\n"
    "They exploited CVE-2024-3400 from wick-gate[.]org.\n"
)
SAVED = {
    "a clean one.txt": TEXT.encode(),
    "bom.txt": TEXT.encode("utf-8-sig"),
    "wide.TXT": TEXT.replace("\n", "\r\n").encode("utf-16"),
    "windows.txt": TEXT.replace("a chain", "a\xa0chain").encode("cp1252"),
    "wrapped.txt": "\n".join(textwrap.fill(line, 60) for line in TEXT.split("\n")).encode(),
}


def test_every_way_of_saving_a_report_gives_one_graph(run, tmp_path):
    (folder := tmp_path / "Équipe 解").mkdir()
    for name, data in SAVED.items():
        (folder / name).write_bytes(data)
    graphs = list(map(json.loads, run("extract", "--json", folder).out.splitlines()))
    assert [graph["report"].pop("source") for graph in graphs] == [str(folder / n) for n in SAVED]
    assert (len(graphs[0]["iocs"]), graphs) == (3, graphs[:1] * len(SAVED))


@pytest.mark.parametrize(
    ("environment", "shown"),
    [
        ({"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}, "Orión 解".encode()),
        ({"PYTHONIOENCODING": "cp1252"}, b"Ori\xf3n \\u89e3"),
    ],
)
def test_a_narrow_locale_loses_no_argument_and_no_output(run, tmp_path, environment, shown):
    (report := tmp_path / "Café.txt").write_text(TEXT, "utf-8")
    run("ingest", report, "--title", "Orión 解", "--db", db := tmp_path / "é.db")
    command = [sys.executable, "-m", "threatloom.cli", "reports", "Café.txt", "--db", db]
    assert shown in subprocess.check_output(command, env=os.environ | environment)


def test_indented_graphs_get_one_message(run, tmp_path):
    (path := tmp_path / "g.jsonl").write_text(json.dumps({"report": {"text": TEXT}}, indent=1))
    [line] = run("extract", path).err.splitlines()
    assert "one graph on each line" in line


@pytest.mark.parametrize(
    "text",
    [
        'CWE-ID,Name\n79,"XSS, naïve"\n',
        "sep=;\r\ncwe id;NAME;\r\n;;\r\n79;XSS,\xa0naïve;\r\n",
        'Name, CWE-ID\r"XSS, naïve", "79"\r',
    ],
)
def test_a_table_is_read_as_spreadsheets_save_it(text):
    assert [(row["cwe_id"], row["name"]) for row in read_rows(text)] == [("79", "XSS, naïve")]


def test_a_catalogue_saved_by_a_spreadsheet_is_taken(run, tmp_path):
    (path := tmp_path / "cwe.csv").write_text("CWE-ID\tName\r\n79\tXSS, naïve\r\n", "utf-16")
    assert run("catalog", "update", path).status == 0
    assert Catalog.load().title("CWE-79") == "XSS, naïve"
