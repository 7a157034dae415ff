import json

import pytest

from threatloom.cli import main


@pytest.fixture
def run(folder, monkeypatch, capsys):
    monkeypatch.setenv("THREATLOOM_CATALOG_DIR", str(folder))

    def run(*args):
        with pytest.raises(SystemExit) as exit:
            main(["catalog", *map(str, args)])
        return exit.value.code, *capsys.readouterr()

    return run


def test_update_show_and_reset(run, tmp_path):
    weaknesses = tmp_path / "weaknesses.csv"
    weaknesses.write_text("CWE-ID,Name\n79,Stray Script\n")
    status, out, err = run("update", weaknesses, tmp_path / "absent.json")
    assert status == 1 and "Updated CWE: 1 entry" in out and "absent.json" in err
    assert "CWE-79 Stray Script" in run("show", "cwe-79")[1]
    assert json.loads(run("--json")[1])["sources"][-1]["origin"] == str(weaknesses)
    assert "Deleted 1 update." in run("reset")[1]
    assert run("show", "CWE-79")[0] == 2


def test_show_looks_up_techniques_and_aliases(run):
    assert "T1059.001 PowerShell (enterprise, execution)" in run("show", "t1086")[1]
    assert json.loads(run("show", "--json", "Cozy", "Bear")[1])["names"][0]["id"] == "G0016"
