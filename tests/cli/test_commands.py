import json
import subprocess
import sys
from pathlib import Path

import pytest

from tests.builders import graph

EXAMPLES = Path(__file__).parents[2] / "examples"


@pytest.fixture
def stored(run, db, tmp_path, monkeypatch):
    monkeypatch.setenv("THREATLOOM_DB", db)
    found = graph(
        "Moth (aka Heron) [bold]\x1b[2J\u202e used http://wick.example.net/a and "
        "Lanternjam or Lanternjaw.",
        threat_actor=["Moth", "Heron"],
        malware=["Lanternjam", "Lanternjaw"],
        url="http://wick.example.net/a",
        relations=[("Moth", "uses", "http://wick.example.net/a", "possibly")],
        title="[red]Night\x1b]0;x\x07 moves",
        publisher="Acme",
        source="night.txt",
    )
    (path := tmp_path / "graphs.jsonl").write_text(found.model_dump_json(), "utf-8")
    assert run("ingest", path).status == 0
    return path


def test_help_loads_nothing_heavy():
    code = "import sys, threatloom.cli.app; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"pydantic", "sqlalchemy", "numpy", "rich"}.intersection(loaded)


def test_the_examples_go_from_files_to_a_profile(run, db, tmp_path):
    extracted = run("extract", "--json", EXAMPLES)
    graphs = list(map(json.loads, extracted.out.splitlines()))
    done = run("ingest", "--db", db, EXAMPLES)
    assert (done.status, f"{len(graphs)} reports added" in done.out) == (0, True)
    shown = run("show", "--db", db, graphs[0]["iocs"][0]["value"])
    assert graphs[0]["report"]["title"] in shown.out
    (lines := tmp_path / "again.jsonl").write_text(extracted.out, "utf-8")
    assert "already stored" in run("ingest", "--db", db, lines).out


def test_exit_statuses(run, stored, tmp_path):
    missing = tmp_path / "missing.txt"
    assert run("ingest", stored, missing).status == 1
    assert run("extract", missing).status == 2
    assert run("ingest", stored, "--tlp", "purple").status == 2
    assert run("remove", "nothing").status == 2
    failed = run("ingest", "--db", tmp_path / "new.db", missing)
    assert (failed.status, failed.out, "missing.txt" in failed.err) == (2, "", True)
    assert not (tmp_path / "new.db").exists()


@pytest.mark.parametrize("command", ["show Heron", "search used", "extract {}", "reports"])
def test_report_text_stays_text(run, stored, command):
    out = run(*(word.format(stored) for word in command.split())).out
    assert "[red]Night" in out
    assert not any(live in out for live in ("\x1b", "\x07", "\u202e", "http://", "wick.example"))


def test_a_profile_gives_the_reason_for_a_merge_and_keeps_a_hedge(run, stored):
    out = run("show", "heron").out
    assert "stated 0.95" in out and '("possibly")' in out


def test_a_pasted_list_of_indicators(run, stored):
    pasted = '"hxxp://wick[.]example[.]net/a", 198.51.100.7\r\n\r\n'
    found = json.loads(run("show", "--json", pasted).out)
    assert [len(row["profiles"]) for row in found] == [1, 0]
    assert "not in the store" in run("show", pasted).out


def test_flags_override_metadata(run, stored):
    run("ingest", stored, "--tlp", "TLP:AMBER", "--published", "2024-02-29", "--title", "Mine")
    [report] = json.loads(run("reports", "--json").out)
    assert (report["tlp"], report["published"], report["title"]) == ("amber", "2024-02-29", "Mine")


def test_the_review_queue(run, stored):
    pair = run("review").out.split()[0]
    assert run("review", "accept", pair).status == 0
    assert "No merge is waiting" in run("review").out
    assert "merged Lantern" in run("review", "log").out
    run("review", "undo")
    assert run("review").out.startswith(pair)
    assert run("review", "correct", "night.txt", "Heron", "type=weather").status == 2
    assert run("review", "reject", "night.txt", "Heron").status == 0
    assert "knows nothing" in run("show", "Heron").out


def test_ordinary_slips_in_naming_things(run, stored, tmp_path):
    found = graph("Grey Gull struck.", threat_actor="Grey Gull", source="in/gull.txt")
    stored.write_text(found.model_dump_json(), "utf-8")
    run("ingest", stored)
    assert run("show", "Grey", "Gull").out == run("show", "Grey Gull").out
    assert "Did you mean Grey Gull?" in run("show", "gray gull").out
    assert "did you mean Grey Gull?" in run("export", "--entity", "Gray Gull").err
    assert run("review", "reject", "night.txt", "hxxp://wick[.]example[.]net/a").status == 0
    assert run("remove", "./in/gull.txt").status == 0


def test_a_suggestion_names_nothing_from_a_hidden_report(run, stored):
    run("ingest", stored, "--tlp", "red")
    assert "Heron" in run("show", "Herron").out
    assert "Heron" not in run("show", "Herron", "--max-tlp", "amber").out


def test_a_marking_that_is_not_lowered_says_so(run, stored):
    run("ingest", stored, "--tlp", "red")
    assert "stays TLP:RED" in run("ingest", stored, "--tlp", "clear").err
    run("ingest", stored, "--tlp", "clear", "--replace")
    assert "CLEAR" in run("reports").out


def test_an_export_takes_its_format_from_its_name(run, stored, tmp_path):
    run("export", "-o", tmp_path / "out.stix.json")
    assert json.loads((tmp_path / "out.stix.json").read_bytes())["type"] == "bundle"


def test_facts_are_added_and_restored(run, stored):
    assert run("review", "add", "night.txt", "uses", "Moth", "Lanternjam").status == 0
    assert "--quote" in run("review", "add", "night.txt", "technique", "T1105").err
    assert run("review", "add", "night.txt", "technique", "T1105", "--quote", "used").status == 0
    assert run("review", "add", "night.txt", "weather", "fog").status == 2
    run("review", "reject", "night.txt", "Lanternjam")
    listed = run("review", "rejected", "night.txt").out
    assert "Moth uses Lanternjam" in listed
    [number] = [line.split()[0] for line in listed.splitlines() if "malware Lanternjam" in line]
    assert run("review", "restore", "night.txt", number).status == 0
    assert "Uses\n" in (shown := run("show", "Moth").out) and "  Lanternjam  " in shown


@pytest.mark.parametrize("command", ["reports", "review", "reports night.txt"])
def test_tables_keep_to_the_width_that_is_set(run, stored, monkeypatch, command):
    monkeypatch.setenv("COLUMNS", "80")
    assert max(map(len, run(*command.split()).out.splitlines())) <= 80


@pytest.mark.parametrize("flag", ["--replaces", "--title"])
def test_a_flag_for_one_report_is_not_applied_to_a_folder(run, stored, tmp_path, flag):
    for name in "ab":
        (tmp_path / f"{name}.txt").write_text(f"Report {name} is short.", "utf-8")
    before = run("reports").out
    refused = run("ingest", tmp_path, flag, "night.txt")
    assert (refused.status, "for one report" in refused.err) == (2, True)
    assert run("reports").out == before


def test_a_correction_needs_a_value_and_a_split_names_what_stays(run, stored):
    assert run("review", "correct", "night.txt", "Heron", "role").status == 2
    assert "split Heron from Moth" in run("review", "split", "Heron").out


def test_a_narrow_terminal_keeps_an_indicator_on_one_line(run, stored, monkeypatch):
    monkeypatch.setenv("COLUMNS", "60")
    shown = "hxxp[://]wick[.]example[.]net/a"
    assert f'{shown} ("possibly")' in run("show", "Moth").out
    assert shown in run("show", "http://wick.example.net/a", "198.51.100.7").out.splitlines()


def test_a_profile_lists_a_phrase_once_and_quotes_the_unhedged_report(run, loom, db):
    for day, hedge in (("1", ["possibly"]), ("2", [])):
        text = f"Moth {''.join(hedge)} uses Wick and proxies."
        edges = [("Moth", "uses", "Wick", *hedge), ("Moth", "uses", "proxies")]
        nodes = {"threat_actor": "Moth", "malware": "Wick", "other": "proxies"}
        loom.add(graph(text, relations=edges, published=f"2025-01-0{day}", **nodes))
    wick, _ = run("show", "--db", db, "Moth").out.partition("Uses\n")[2].strip().splitlines()
    assert wick.startswith("Wick") and "possibly" not in wick
