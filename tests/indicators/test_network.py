import pytest


@pytest.mark.parametrize(
    "written",
    [
        "gate.korvex.net",
        "gate[.]korvex[.]net",
        "gate(.)korvex(.)net",
        "gate{.}korvex{.}net",
        "gate[dot]korvex[DOT]net",
        "gate (dot) korvex (dot) net",
        "gate [.] korvex [.] net",
        "gate[ . ]korvex[[.]]net",
        "gate DOT korvex DOT net",
        "gate.korvex[.net",
        "gate.korvex.]net",
        "gate.korvex[.net]",
        r"gate\.korvex\.net",
        r"gate\[.\]korvex\[.\]net",
        "gate.kor\u200bvex．net",
        "GATE.KORVEX.NET",
        "gate[.]\nkorvex[.]net",
        "gate[.]korvex [.]net",
        "[.]gate[.]korvex[.]net",
        "*.gate.korvex[.]net",
        "gate.korvex[.]net:8443",
        "tcp://gate.korvex[.]net:8443",
        "(gate.korvex.net)",
    ],
)
def test_a_domain_however_written(found, written):
    assert found(f"It polls {written} hourly.") == ["domain gate.korvex.net"]


@pytest.mark.parametrize(
    "written",
    [
        "hxxps://korvex[.]net/a/b.php?id=1",
        "hXXps[:]//korvex[.]net/a/b[.]php?id=1",
        "hxxps[://]korvex.net/a/b.php?id=1",
        "https[:][/][/]korvex.net[/]a/b.php?id=1",
        "h[tt]ps://korvex.net/a/b.php?id=1",
        "h__ps://korvex.net/a/b.php?id=1",
        "meows://korvex.net/a/b.php?id=1",
        r"hxxps:\\korvex.net/a/b.php?id=1",
        "hxxps//korvex.net/a/b.php?id=1",
        "HTTPS://KORVEX.NET/a/b.php?id=1",
        "“hxxps://korvex[.]net/a/b.php?id=1”,",
        "(hxxps://korvex[.]net/a/b.php?id=1):",
        "<hxxps://korvex[.]net/a/b.php?id=1>",
        "DownloadString('https://korvex.net/a/b.php?id=1');",
        "hxxps://korvex[.]net/a/b.php?id=1.[12]",
    ],
)
def test_a_url_however_written(found, written):
    assert found(f"It fetches {written} daily.") == ["url https://korvex.net/a/b.php?id=1"]


@pytest.mark.parametrize("gap", ["\n", " "])
@pytest.mark.parametrize(
    "wrapped",
    [
        "hxxps://|cdn-korvex[.]net/get-it/now.php?id=7",
        "hxxps://cdn-|korvex[.]net/get-it/now.php?id=7",
        "hxxps://cdn-kor|vex[.]net/get-it/now.php?id=7",
        "hxxps://cdn-korvex[.]|net/get-it/now.php?id=7",
        "hxxps://cdn-korvex.|net/get-it/now.php?id=7",
        "hxxps://cdn-korvex[.]net/|get-it/now.php?id=7",
        "hxxps://cdn-korvex[.]net/get-|it/now.php?id=7",
        "hxxps://cdn-korvex[.]net/get-it/|now.php?id=7",
        "hxxps://cdn-korvex[.]net/get-it/now.php?|id=7",
    ],
)
def test_a_wrapped_url_is_whole(found, wrapped, gap):
    text = f"It fetches {wrapped.replace('|', gap)} and waits."
    assert found(text) == ["url https://cdn-korvex.net/get-it/now.php?id=7"]


@pytest.mark.parametrize("gap", ["\n", " "])
@pytest.mark.parametrize(
    "neighbour", ["hxxp://plim[.]org/b", "plim[.]org", "91.212.4.18", "and", "2024-03-01", "SHA256"]
)
def test_a_url_does_not_swallow_its_neighbour(found, neighbour, gap):
    assert found(f"hxxp://korvex[.]net/a/{gap}{neighbour}")[0] == "url http://korvex.net/a/"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("From hr-desk[at]korvex[.]net.", ["email hr-desk@korvex.net"]),
        ("From HR.desk (at) korvex (dot) net.", ["email hr.desk@korvex.net"]),
        ("From drop9[@]gmail[.]com.", ["email drop9@gmail.com"]),
        ("It calls relay.datacrate.com over TLS.", ["domain relay.datacrate.com"]),
        ("It looks at korvex.net.", ["domain korvex.net"]),
        ("It stole passwords. [In May it left.]", []),
        ("It stole passwords.It then left.to be sure", []),
        ("It polls korvex.net.The reply is a key.", ["domain korvex.net"]),
        ("It registered société-korvex[.]com.", ["domain xn--socit-korvex-eebb.com"]),
        ("木马连接korvex.net下载", ["domain korvex.net"]),
        ("It polls korvex[.]net/plim[.]org.", ["domain korvex.net", "domain plim.org"]),
        ("Logins came from 91.212[.]4[.]18.", ["ipv4 91.212.4.18"]),
        ("Logins came from 091.212.004.018:443.", ["ipv4 91.212.4.18"]),
        ("Sessions: 91.212.4.18.8443, 91.212.4.19.ssh", ["ipv4 91.212.4.18", "ipv4 91.212.4.19"]),
        ("Scans from 91.212.4.0/24 rose.", ["ipv4 91.212.4.0"]),
        ("Scans from 91.212.4.1-91.212.4.9 rose.", ["ipv4 91.212.4.1", "ipv4 91.212.4.9"]),
        ("It gets 91.212.4[.]18/i/x.exe now.", ["url 91.212.4.18/i/x.exe"]),
        ("This version connects to 91.212.4.18.", ["ipv4 91.212.4.18"]),
        ("It is 300.1.2.3 or 1.2.840.113549.1.1.5 or 2.5.29.37.0.", []),
        ("Versions 22.7.2.4 and 22.7.2.5, v3.1.44.2, Chrome/120.0.0.0 and Korvex 7.2.1.4.", []),
        ("Gateway 23.1.49.15 and earlier are flawed.", []),
        ("From 2A0B:7E40:0:0::5D, at 03:17:52.", ["ipv6 2a0b:7e40::5d"]),
        ("To [2a0b:7e40::5d]:443.", ["ipv6 2a0b:7e40::5d"]),
        ("IPv6:2a0b[:]7e40[:][:]5d", ["ipv6 2a0b:7e40::5d"]),
        ("Get http://[2a0b:7e40::5d]:81/a", ["url http://[2a0b:7e40::5d]:81/a"]),
        ("[Convert]::ToInt32, Face::Add, 00:1a:2b:3c:4d:5e:6f:70", []),
        ("Detected as W64/Korvex.RU!tr, Trojan:MSIL/Korvex.CO and Win32/Korvex.cc.", []),
        ("It uses System.IO, ASP.NET, os.name, user.id and com.korvex.app.store.", []),
        ("It hits CVE–2024–3400, cve-2023‑4966", ["cve CVE-2024-3400", "cve CVE-2023-4966"]),
        ("It hits CVE-2024-\n21887.", ["cve CVE-2024-21887"]),
    ],
)
def test_boundaries_and_types(found, text, expected):
    assert found(text) == expected


def test_a_host_is_an_indicator_only_where_it_stands_alone(found):
    assert found("It gets hxxp://korvex[.]net/a.") == ["url http://korvex.net/a"]
    assert "domain korvex.net" in found("It gets hxxp://korvex[.]net/a, so block korvex[.]net.")
