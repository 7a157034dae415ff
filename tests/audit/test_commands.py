import json

import pytest


@pytest.fixture
def gold(table):
    return table("gold", "d, Heron, uses, SNOWCAT")


def test_compare_writes_json_a_page_and_a_record_for_each_triple(run, gold, table, tmp_path):
    ours = table("ours", "d, Heron, employs, SNOWCAT", "d, Acme, makes, Zenith")
    page, records = tmp_path / "audit.html", tmp_path / "records.jsonl"
    outputs = ("--json", "--html", page, "--records", records)
    status, out, err = run(
        "audit", "compare", "--gold", gold, *outputs, "-p", "exact,soft,embed-60", ours
    )
    assert status == 0 and "embed-60 was skipped" in err
    assert json.loads(out)["f1"] == {"ours": {"exact": 0, "soft": pytest.approx(2 / 3)}}
    assert "Range of F1" in page.read_text(encoding="utf-8")
    decisions = [json.loads(line) for line in records.read_text().splitlines()]
    assert [d["matched"] for d in decisions if d["matcher"] == "soft/1"] == [
        ["Heron", "uses", "SNOWCAT"],
        None,
        ["Heron", "employs", "SNOWCAT"],
    ]


def test_the_table_names_each_matcher(run, gold, table):
    status, out, _ = run(
        "audit", "compare", "--gold", gold, gold, table("[red]other", "d, a, b, c")
    )
    assert status == 0
    assert all(text in out for text in ("exact/1", "alias/1", "[red]other", "0 of 1 pairwise"))


def test_an_output_never_replaces_an_input(run, gold):
    before = gold.read_bytes()
    status, _, err = run("audit", "compare", "--gold", gold, "--html", gold, gold)
    assert (status, gold.read_bytes()) == (2, before) and "one of the inputs" in err


def test_extract_needs_the_documents_texts(run, gold):
    status, _, err = run("audit", "extract", "--gold", gold)
    assert status == 2 and "holds no text for the document d" in err
