import json


def test_update_show_and_reset(run, tmp_path, folder):
    weaknesses = tmp_path / "weaknesses.csv"
    weaknesses.write_text("CWE-ID,Name\n79,Stray Script\n")
    status, out, err = run("catalog", "update", weaknesses, tmp_path / "absent.json")
    assert status == 1 and "Updated CWE: 1 entry" in out and "absent.json" in err
    assert "CWE-79 Stray Script" in run("catalog", "show", "cwe-79")[1]
    assert json.loads(run("catalog", "--json")[1])["sources"][-1]["origin"] == str(weaknesses)
    assert "Deleted 1 update." in run("catalog", "reset")[1]
    assert run("catalog", "show", "CWE-79")[0] == 2


def test_show_looks_up_techniques_and_aliases(run):
    assert "T1059.001 PowerShell (enterprise, execution)" in run("catalog", "show", "t1086")[1]
    assert (
        json.loads(run("catalog", "show", "--json", "Cozy", "Bear")[1])["names"][0]["id"] == "G0016"
    )
