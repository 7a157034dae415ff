import pytest


def names(catalog, text):
    return [(text[m.start : m.end], m.type) for m in catalog.find_names(text)]


def test_techniques_of_all_three_domains_have_their_details(builtin):
    phishing = builtin.technique("T1566")
    assert (phishing.name, phishing.tactics) == ("Phishing", ("initial-access",))
    assert phishing.stix_id.startswith("attack-pattern--")
    assert "phishing" in phishing.definition and "Citation:" not in phishing.definition
    assert [builtin.technique(i).domain for i in ("T1417", "T0803")] == ["mobile", "ics"]


def test_revoked_and_renumbered_ids_lead_to_the_current_one(builtin):
    assert builtin.technique("T1086").id == "T1059.001"
    assert builtin.technique("T1685").id == "T1562.001"
    assert builtin.technique("T1064").deprecated
    assert not {"T1086", "T1064"} & builtin.techniques.keys()
    assert builtin.technique("T9999") is None


def test_rarity_follows_use(builtin):
    rarity = [builtin.technique(i).rarity for i in ("T1059", "T1059.001", "T1542.002")]
    assert 0 <= rarity[0] < rarity[1] < rarity[2] <= 1


def test_added_techniques_revive_nothing_and_leave_the_original(builtin):
    wider = builtin.with_techniques({"T1059.099": "New Shell", "T1086": "Old", "T1566": "Renamed"})
    assert wider.technique("T1059.099").tactics == ("execution",)
    assert [wider.technique(i).name for i in ("T1086", "T1566")] == ["PowerShell", "Phishing"]
    assert builtin.technique("T1059.099") is None


def test_an_alias_leads_to_its_entries_with_their_sources(builtin):
    first, *others = builtin.lookup("cozy-bear")
    assert (first.name, first.id, first.source) == ("APT29", "G0016", "MITRE ATT&CK")
    assert "MISP threat-actor" in {known.source for known in others}
    assert builtin.lookup("Frost Heron") == builtin.lookup("--") == ()


@pytest.mark.parametrize(
    ("name", "code"),
    [("the U.S.", "US"), ("DPRK", "KP"), ("Ukrainian", "UA"), ("Turkiye", "TR"), ("Chile", "CL")],
)
def test_countries_by_short_form_and_demonym(builtin, name, code):
    assert builtin.country(name).id == code


def test_regions_and_sectors(builtin):
    assert builtin.place("South-East Asia").name == "Southeast Asia"
    assert builtin.country("Europe") is None
    assert builtin.sector("the telecom industry").id == "telecommunications"
    assert builtin.sector("Emotet") is None


def test_distinctive_names_are_found_at_character_offsets(builtin):
    text = "😀 Fancy Bear (APT28) ran Cobalt Strike and Emotet's loader in Poland; see CWE-79."
    assert names(builtin, text) == [
        ("Fancy Bear", "threat_actor"),
        ("APT28", "threat_actor"),
        ("Cobalt Strike", "tool"),
        ("Emotet", "malware"),
        ("Poland", "location"),
        ("CWE-79", "vulnerability"),
    ]


@pytest.mark.parametrize(
    "text",
    [
        "Play will run at noon. Net income, Ping, Reg, Tor, Empire, Maze, Hive and Royal rose.",
        "Jordan ate turkey. The Equation is Silence. Keylogger and Rootkit are kinds of malware.",
        "See C:\\Temp\\Mimikatz, Mimikatz.exe, Trojan.Emotet, Emotetish or example.test/Emotet.",
        "APT2899 is not a shorter name.",
    ],
)
def test_ordinary_words_and_parts_of_longer_strings_are_not_names(builtin, text):
    assert names(builtin, text) == []
