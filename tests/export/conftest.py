from datetime import date, timedelta

import pytest

from tests.builders import graph

SHA256 = "9c1f0b7a5d3e48c2a6b4f1e0d9c8b7a65f4e3d2c1b0a99887766554433221100"


@pytest.fixture
def woven(loom):
    """Three vendors on one campaign. All that is RED has "Nightjar" or "kestrel" in it."""
    loom.add(
        graph(
            "Amber Moth, also known as TA-9911, uses Wickfire against banks in Poland. Wickfire "
            "calls wick-relay.net and 185.12.77.4, and runs PowerShell to delete shadow copies. "
            f"It exploits CVE-2031-10001 and drops C:\\Users\\Public\\wick.dll, {SHA256}. "
            "Operation Candle is possibly the work of APT29.",
            source="/home/analyst/acme.pdf",
            title="The Moth and the candle",
            publisher="Acme",
            published=date.today() - timedelta(days=100),
            tlp="green",
            threat_actor=["Amber Moth", "TA-9911", "APT29"],
            campaign="Operation Candle",
            malware="Wickfire",
            sector="banks",
            location="Poland",
            other="shadow copies",
            domain="wick-relay.net",
            ipv4="185.12.77.4",
            cve="CVE-2031-10001",
            file_path="C:\\Users\\Public\\wick.dll",
            sha256=SHA256,
            relations=[
                ("Amber Moth", "alias_of", "TA-9911"),
                ("Amber Moth", "uses", "Wickfire"),
                ("Amber Moth", "targets", "Poland"),
                ("Amber Moth", "exploits", "CVE-2031-10001"),
                ("Wickfire", "communicates_with", "wick-relay.net"),
                ("Wickfire", "targets", "shadow copies"),
                ("Operation Candle", "attributed_to", "APT29", "possibly"),
            ],
            attachments=[("Wickfire", "T1059.001"), ("wick-relay.net", "T1071.001")],
        )
    )
    loom.add(
        graph(
            "TA-9911 still uses Wickfire and Cobalt Strike, through wick-relay.net.",
            source="https://reader:hunter2@blog.birch.example/ta 9911",
            publisher="Birch",
            published=date.today() - timedelta(days=3),
            threat_actor="TA-9911",
            malware="Wickfire",
            tool="Cobalt Strike",
            domain="wick-relay.net",
            relations=[("TA-9911", "uses", "Wickfire"), ("TA-9911", "uses", "Cobalt Strike")],
            attachments=[("Wickfire", "T1059.001")],
        )
    )
    loom.add(
        graph(
            "Nightjar, also known as Amber Moth, moved Wickfire to kestrel-gate.org.",
            source="kestrel.txt",
            publisher="Kestrel",
            tlp="red",
            threat_actor=["Nightjar", "Amber Moth"],
            malware="Wickfire",
            domain="kestrel-gate.org",
            relations=[
                ("Nightjar", "alias_of", "Amber Moth"),
                ("Wickfire", "communicates_with", "kestrel-gate.org"),
            ],
            attachments=[("Wickfire", "T1486")],
        )
    )
    return loom
