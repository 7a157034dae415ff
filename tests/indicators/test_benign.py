import pytest

from threatloom.extract.indicators import find_indicators
from threatloom.model.report import Report

DEFANGING = "It beacons to one-kvx[.]net and two-kvx[.]net.\n\n"
PROSE = "\n\n" + "The intrusion lasted for nine days. " * 50


def verdicts(text, **metadata):
    indicators, records = find_indicators(Report(**{"source": "r.txt", "text": text} | metadata))
    return {i.value: "real" for i in indicators} | {r.before["value"]: r.reason for r in records}


@pytest.mark.parametrize(
    ("text", "value", "reason"),
    [
        ("It moved to 10.2.3[.]4.", "10.2.3.4", "private or reserved"),
        ("It gets http://192.168.1.5/a.", "http://192.168.1.5/a", "private or reserved"),
        ("It pings 8.8.8[.]8.", "8.8.8.8", "public DNS resolver"),
        ("Indicators\n\nwww.google[.]com", "www.google.com", "widely used"),
        ("It asks hxxps://api.ipify[.]org/?x=1.", "https://api.ipify.org/?x=1", "widely used"),
        ("It mails bob@example.com.", "bob@example.com", "placeholder"),
        ("It mimics the legitimate bank site plimbank[.]com.", "plimbank.com", "legitimate"),
        ("For more details, see https://plimlabs.io/a.", "https://plimlabs.io/a", "reference"),
        ("A [study](https://plimlabs.io/c2) of its C2.", "https://plimlabs.io/c2", "reference"),
        ("References\n\nIts C2. https://plimlabs.io/a\n", "https://plimlabs.io/a", "reference"),
        ("[3] Korvex C2, https://plimlabs.io/a", "https://plimlabs.io/a", "reference"),
        ("It hit Plim (https://plim.jp).", "https://plim.jp", "reference"),
        ("Write to press@plimlabs.io.", "press@plimlabs.io", "reference"),
        ("It uses https://attack.mitre.org/a.", "https://attack.mitre.org/a", "research"),
        ("Staff of mail.trade.gov[.]lv were hit.", "mail.trade.gov.lv", "government"),
        (DEFANGING + "Our friends at plimlabs.io agree.", "plimlabs.io", "left live"),
        ("Korvex returns\nplimlabs.io/blog/korvex" + PROSE, "plimlabs.io/blog/korvex", "publisher"),
    ],
)
def test_a_benign_mention_is_recorded_with_its_reason(text, value, reason):
    assert reason in verdicts(text)[value]


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("We also saw korvex.net that week.", "korvex.net"),
        ("Korvex returns\n\nIt beacons to korvex.net/a.php." + PROSE, "korvex.net/a.php"),
        (DEFANGING + "The implant then connects to korvex.net.", "korvex.net"),
        (DEFANGING + "Logins came from 91.212.4.18.", "91.212.4.18"),
        (DEFANGING + "Also seen:\n\n* korvex.net\n* plim.org", "korvex.net"),
        (DEFANGING + "Appendix B: IOCs\n\nDropper\n\nhttp://korvex.net/a", "http://korvex.net/a"),
        ("References\n\nNone.\n\nIndicators\n\nhttp://korvex.net/a", "http://korvex.net/a"),
        ("According to Plim, the group kept korvex.net for months.", "korvex.net"),
        ("Users who visit korvex.net are infected.", "korvex.net"),
        ("Its domains were plim.work and korvex.support.", "korvex.support"),
        ("As we can see, it polls korvex.net.", "korvex.net"),
        ("It abused the legitimate site plimbank[.]com.", "plimbank.com"),
        ("It polls kvx7.workers.dev.", "kvx7.workers.dev"),
        ("It polls kvx7.duckdns[.]org.", "kvx7.duckdns.org"),
        ("It polls kvx7.s3.amazonaws[.]com.", "kvx7.s3.amazonaws.com"),
        ("It polls kvx7.anondns[.]net.", "kvx7.anondns.net"),
        ("It polls kvx7.ddns.net.", "kvx7.ddns.net"),
        ("It gets hxxps://github[.]com/kvx7/a.", "https://github.com/kvx7/a"),
        ("It downloads https://pastebin.com/raw/Kvx7.", "https://pastebin.com/raw/Kvx7"),
    ],
)
def test_a_real_indicator_is_kept(text, value):
    assert verdicts(text)[value] == "real"


@pytest.mark.parametrize(
    "metadata", [{"publisher": "Plim Labs"}, {"source": "https://blog.plim-labs.io/korvex"}]
)
def test_the_publisher_is_known_from_metadata(metadata):
    text = "The tool is on tools.plim-labs.io."
    assert verdicts(text) == {"tools.plim-labs.io": "real"}
    assert "publisher" in verdicts(text, **metadata)["tools.plim-labs.io"]
