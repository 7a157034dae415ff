from datetime import date

import pytest

from threatloom.read import read_bytes

BODY = "The group sent lures to shipping clerks on May 3, 2021 and stole their passwords."
LEGEND = (
    "TLP:RED Not for disclosure.\n\nTLP:AMBER Limited disclosure.\n\n"
    "TLP:GREEN Recipients may share with peers.\n\nTLP:CLEAR Disclosure is not limited."
)


def read(*paragraphs):
    return read_bytes("\n\n".join(paragraphs).encode(), "report.txt")[0]


@pytest.mark.parametrize(
    ("paragraphs", "level"),
    [
        (["TLP:WHITE", BODY], "clear"),
        (["tlp: Amber + Strict", BODY], "amber+strict"),
        (["| TLP | GREEN |", BODY], "green"),
        (["[TLP:RED] Port intrusions", BODY], "red"),
        (["Traffic Light Protocol: AMBER", BODY], "amber"),
        ([BODY, "This report is marked TLP:AMBER."], "amber"),
        ([BODY, "Please handle the appendix as TLP:RED."], "red"),
        (["TLP:CLEAR", BODY, "(TLP:AMBER) The victim is a ferry line."], "amber"),
        (["(TLP:GREEN) One.", "(TLP:RED) Two.", "(TLP:AMBER) Three."], "red"),
        (["TLP:GREEN", BODY, LEGEND], "green"),
        (["TLP:AMBER Recipients may share it with clients.", LEGEND], "amber"),
        (["TLP:CLEAR", "The thieves leaked several TLP:RED documents."], "clear"),
        ([BODY, LEGEND], None),
        ([BODY, 'rule a {\nclassification = "TLP:WHITE"\n}'], None),
        ([BODY, 'rule a {\ntlp = "amber"\n}'], "amber"),
        ([BODY], None),
    ],
)
def test_marking(paragraphs, level):
    assert read(*paragraphs).tlp == level


@pytest.mark.parametrize(
    ("line", "day"),
    [
        ("Apr 08, 2025", date(2025, 4, 8)),
        ("8th April 2025", date(2025, 4, 8)),
        ("Last updated: 2025-06-01 | Published: 2025-04-08", date(2025, 4, 8)),
        ("Date: 28/04/2025", date(2025, 4, 28)),
        ("Date: 08/04/2025", None),
        ("First seen: April 8, 2025", None),
        ("February 30, 2025", None),
    ],
)
def test_the_date_is_the_reports_own_or_none(line, day):
    assert read("Lures for shipping clerks", line, BODY).published == day


@pytest.mark.parametrize(
    ("paragraphs", "publisher"),
    [
        (["Publisher: Brindlewick Labs", BODY], "Brindlewick Labs"),
        ([BODY, "© 2025 Brindlewick Labs, Inc. All rights reserved."], "Brindlewick Labs"),
        (["blog.brindlewick.com/lures-for-clerks", BODY], "brindlewick.com"),
        (["berth-plan.com/a.exe\nquay-side.net/b.exe\nquay-side.net/c.exe"], None),
    ],
)
def test_publisher(paragraphs, publisher):
    assert read("Lures for shipping clerks", *paragraphs).publisher == publisher


def test_the_title_is_neither_a_marking_nor_a_sentence():
    assert read("TLP:GREEN", "Lures for shipping clerks", BODY).title == "Lures for shipping clerks"
    assert read(BODY, BODY).title is None
