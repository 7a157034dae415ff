import json
from datetime import date

import pytest

from threatloom.model.errors import InputError
from threatloom.read import read_bytes

AMBER = "marking-definition--f88d31f6-486f-44da-b317-01333bde0b82"
REPORT = {"type": "report", "id": "report--1", "name": "Tide", "description": "It spread."}


def read(*objects):
    return read_bytes(json.dumps({"type": "bundle", "objects": objects}).encode(), "a.json")


def test_a_report_with_the_objects_that_it_refers_to():
    pattern = r"[file:name = 'C:\\a.exe' OR domain-name:value = 'a.com' AND url:value != 'b']"
    members = [
        {"type": "intrusion-set", "id": "s", "name": "Cinder Heron", "aliases": ["TG-4417"]},
        {"type": "malware", "id": "m", "name": "Mudlark"},
        {"type": "relationship", "id": "r", "relationship_type": "uses"}
        | {"source_ref": "s", "target_ref": "m"},
        {"type": "indicator", "id": "i", "pattern": pattern, "object_marking_refs": [AMBER]},
    ]
    fields = {"published": "2025-04-08T10:00:00Z", "created_by_ref": "v", "object_refs": [*"smri"]}
    vendor = {"type": "identity", "id": "v", "name": "Veltrane"}
    [report] = read(REPORT | fields, vendor, *members, {"type": "tool", "name": "Unrelated"})
    assert (report.title, report.publisher) == ("Tide", "Veltrane")
    assert (report.published, report.tlp) == (date(2025, 4, 8), "amber")
    assert report.text.split("\n\n") == [
        "Tide",
        "It spread.",
        "Cinder Heron",
        "Cinder Heron is also known as TG-4417.",
        "Mudlark",
        "Cinder Heron uses Mudlark.",
        "Indicators of compromise",
        "C:\\a.exe\na.com",
    ]


def test_each_report_of_a_bundle_has_its_own_source_and_marking():
    marking = {"type": "marking-definition", "id": "x", "name": "TLP:AMBER+STRICT"}
    reports = read(REPORT, REPORT | {"object_marking_refs": ["x"]}, marking)
    assert [(r.source, r.tlp) for r in reports] == [
        ("a.json#1", None),
        ("a.json#2", "amber+strict"),
    ]


def test_a_bare_report_is_known_by_its_content():
    assert read_bytes(json.dumps(REPORT).encode("utf-16"), "-")[0].text == "Tide\n\nIt spread."


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('{"Event": {}}', "no STIX report"),
        ('{"type": "report",', "invalid JSON"),
        ('{"type": "report", "name": 4}', "invalid STIX: name"),
        ("[" * 99_999, "nesting"),
    ],
    ids=range(4),
)
def test_other_json_is_refused(text, cause):
    with pytest.raises(InputError, match=cause):
        read_bytes(text.encode(), "a.json")
