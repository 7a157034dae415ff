import ipaddress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from threatloom.extract.indicators import find_indicators, parse_indicator
from threatloom.model.defang import defang
from threatloom.model.report import Report

quick = settings(derandomize=True, deadline=None, max_examples=200, database=None)

labels = st.from_regex(r"k[a-z0-9]{2,8}(-[a-z0-9]{1,5})?", fullmatch=True)
domains = st.builds("{}.{}".format, labels, st.sampled_from(["com", "co.uk", "xyz", "ru"]))
values = st.one_of(
    st.tuples(st.just("domain"), domains),
    st.tuples(st.just("email"), st.builds("{}@{}".format, labels, domains)),
    st.tuples(st.just("url"), st.builds("https://{}/{}.php".format, domains, labels)),
    st.tuples(st.just("ipv4"), st.builds("91.{}.{}.{}".format, *[st.integers(0, 255)] * 3)),
    st.tuples(
        st.just("ipv6"),
        st.integers(1, 2**96).map(lambda n: str(ipaddress.IPv6Address((0x2A0B << 112) + n))),
    ),
)
FRAGMENTS = (
    r"[.] [ ] ( ) . : / \ \. @ - hxxp :// C: HKLM %TEMP% mutex AES key com exe a 1 25 "
    'deadbeef12345678 Global " “ ” é 木 \u200b * < > CVE-2024-1234 \n'
).split(" ")


@quick
@given(values)
def test_defanging_is_undone(indicator):
    assert parse_indicator(defang(*indicator)) == indicator
    assert parse_indicator(indicator[1]) == indicator


@quick
@given(st.lists(values, min_size=1, max_size=6, unique=True), st.sampled_from([", ", "\n", " | "]))
def test_evidence_is_the_value_as_written(planted, separator):
    written = [defang(*indicator) for indicator in planted]
    report = Report(source="r", text="Seen\u00ad [.] lately: " + separator.join(written))
    indicators, _ = find_indicators(report)
    assert [(i.type, i.value) for i in indicators] == planted
    assert [report.quote(i.evidence[0]) for i in indicators] == written


@settings(quick, max_examples=1000)
@given(st.lists(st.sampled_from([*FRAGMENTS, " "]), max_size=25).map("".join))
def test_any_text_gives_spans_inside_it(text):
    indicators, _ = find_indicators(Report(source="r", text=text))
    assert [i.id for i in indicators] == [f"i{n + 1}" for n in range(len(indicators))]
    assert all(0 <= s.start < s.end <= len(text) for i in indicators for s in i.evidence)


@pytest.mark.parametrize("unit", ["a1", "a.", "../", "1.", "[.]", "a-", "/a+", "\\a", "a@", "1:"])
def test_a_long_run_hides_nothing_after_it(found, unit):
    assert found(unit * 20_000 + " and then 91.212.4[.]18")[-1] == "ipv4 91.212.4.18"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (' "Korvex[.]NET" ', ("domain", "korvex.net")),
        ("91.212.4.18:443", ("ipv4", "91.212.4.18")),
        ("cve-2024-3400", ("cve", "CVE-2024-3400")),
        ("korvex.support", ("domain", "korvex.support")),
        ("Annual Budget.xlsm", ("file_name", "Annual Budget.xlsm")),
        ("APT29", None),
        ("see korvex.net", None),
        ("", None),
    ],
)
def test_parsing_one_value(text, expected):
    assert parse_indicator(text) == expected


def test_defanged_values_hold_no_live_link():
    url = "https://korvex.net/go?to=http://plim.org"
    assert defang("url", url) == "hxxps[://]korvex[.]net/go?to=http[://]plim.org"
    assert defang("email", "a@korvex.net") == "a[@]korvex[.]net"
    assert defang("file_name", "kvx.exe") == "kvx.exe"
