"""Which pairs of names become one entity when two unrelated reports use them."""

import pytest

from tests.builders import clusters, graph


def add_each(loom, kind, *names):
    for name in names:
        loom.add(graph(f"We saw {name} today.", **{kind: name}))


@pytest.mark.parametrize(
    ("kind", "names"),
    [
        ("threat_actor", "APT-029; apt 29; Cozy Bear; Midnight Blizzard; the Dukes"),
        ("threat_actor", "Lazarus; Lazarus Group; Lazarus APT group; Hidden Cobra"),
        (
            "threat_actor",
            "Quillon; Quillon ransomware gang; Qu1llon; Quillon 2.0; Quillon operators",
        ),
        ("threat_actor", "DEV-9912; Storm-9912"),
        ("threat_actor", "BlackCat; ALPHV; ALPHV/BlackCat"),
        ("threat_actor", "Sandworm; Sandworm Team; Seashell Blizzard; Voodoo Bear"),
        ("malware", "LockBit; LockBit 3.0; LockBit2.0; LockBit Black; LockBit ransomware"),
        ("malware", "Tallow; Tallow RAT; TallowRAT; Tallow v2; Backdoor.Tallow; Tallow's implant"),
        ("malware", "Qakbot; QBot; Pinkslipbot; Qakbot loader"),
        ("malware", "Tallow; Tallow Android banking trojan; Tallow Linux variant"),
        ("threat_actor", "Quillon; Quillon Ransom; Quillon cyber extortion group"),
        ("tool", "HelpHand; HelpHand RMM"),
        ("organization", "Quayside; Quayside Airways; Quayside International"),
        ("malware", "Candlewick; CANDLWICK; Candle-Wick"),
        ("malware", "Lumma; Lumma Stealer; LummaC2"),
        ("malware", "Agent Tesla; AgentTesla; Agent Tesla RAT; Agent Tesla keylogger"),
        ("tool", "Cobalt Strike; Cobalt Strike Beacon; BEACON"),
        ("malware", "Trawler; Trawler EK; Trawler exploit kit"),
        ("tool", "PsExec; psexec.exe; Sysinternals PsExec"),
        ("campaign", "Operation Night Ferry; Night Ferry campaign; NightFerry"),
        ("software", "Microsoft SharePoint; SharePoint Server; Microsoft’s SharePoint servers"),
        ("software", "Windows Defender; Microsoft Defender"),
        ("software", "Windows; Microsoft Windows; Windows operating system"),
        ("software", "Remote Desktop Protocol; RDP; Remote Desktop Protocol (RDP)"),
        ("software", "Cisco Adaptive Security Appliance; Cisco ASA; ASA devices"),
        ("software", "Ivanti Connect Secure; Pulse Connect Secure; Ivanti Connect Secure VPN"),
        ("software", "Northwind FileFerry; FileFerry"),
        (
            "organization",
            "Quayside Freight Co., Ltd.; Quayside Freight; The Quayside Freight Company",
        ),
        (
            "organization",
            "FBI; Federal Bureau of Investigation; U.S. Federal Bureau of Investigation (FBI)",
        ),
        ("organization", "CISA; Cybersecurity & Infrastructure Security Agency; US CISA"),
        ("organization", "AWS; Amazon Web Services"),
        ("organization", "Kaspersky; Kaspersky Lab"),
        ("organization", "Unit 42; Palo Alto Networks Unit 42"),
        ("organization", "Northwind; Northwind Labs"),
        ("organization", "US government; U.S. Government; United States government"),
        ("organization", "U.S. Department of Justice; Justice Department; DoJ"),
        ("location", "U.S.; United States; USA; the United States of America"),
        ("location", "North Korea; DPRK; Democratic People's Republic of Korea"),
        ("location", "Southeast Asia; South-East Asia; Southeastern Asia"),
        ("sector", "finance; financial sector; financial services; financial institutions"),
        ("sector", "telecom; telecommunications providers; Telecommunication industry"),
        ("sector", "shipbuilding; shipbuilding companies"),
        ("sector", "government and defence; defense and government entities"),
    ],
)
def test_one_thing_under_several_names(loom, kind, names):
    add_each(loom, kind, *names.split("; "))
    assert clusters(loom) == [sorted(names.split("; "))]


@pytest.mark.parametrize(
    ("kind", "names"),
    [
        ("threat_actor", "APT40; APT41; Storm-1175; Storm-0506; Heron-10; Heron-100; Heron-13"),
        ("threat_actor", "Lazarus Group; APT38; Andariel"),
        ("threat_actor", "Salt Typhoon; Silk Typhoon; Volt Typhoon; Flax Typhoon"),
        ("threat_actor", "Chinese hackers; Chinese Hackers; North Korean APT group"),
        ("malware", "banking trojan; Banking Trojan"),
        ("malware", "Snake; Snake Keylogger"),
        ("malware", "Ursnif; Snifula"),
        ("software", "Android; Android apps"),
        ("malware", "Neutrino EK; Kasidet"),
        ("malware", "Medusa; Medusa Locker"),
        ("organization", "NSO Group; National Statistics Office"),
        ("malware", "Koi Loader; Koi Stealer"),
        ("malware", "Tallow ransomware; Tallow stealer"),
        ("malware", "MothLinkA; MothLinkB; XMothLinkA"),
        ("malware", "Snake ransomware; Uroburos"),
        ("malware", "Agent Tesla; Agent Smith; Agent"),
        ("software", "Windows; Windows Server; Windows Defender; Windows 10"),
        ("software", "Google Forms; Microsoft Forms"),
        ("software", "Cisco IOS; iOS"),
        ("software", "Linux; Oracle Linux; Kali Linux"),
        ("software", "Active Directory; Azure Active Directory"),
        ("software", "Cisco VPN; Cisco routers; Fortinet VPN"),
        ("organization", "American Airlines; United Airlines; China Airlines"),
        ("organization", "Ukraine's Ministry of Defence; UK Ministry of Defence"),
        ("organization", "US Department of Health; UK Department of Health"),
        ("organization", "Cloud Security Association; Cyber Security Agency"),
        ("organization", "SAP; South African Police"),
        (
            "location",
            "Iran; Iraq; Niger; Nigeria; Austria; Australia; East Asia; Southeast Asia; Asia",
        ),
        ("sector", "government; local government; banking; energy"),
    ],
)
def test_different_things_under_like_names(loom, kind, names):
    add_each(loom, kind, *names.split("; "))
    assert clusters(loom) == sorted([name] for name in names.split("; "))


@pytest.mark.parametrize(
    ("kind", "bridge", "others"),
    [
        ("software", "Forms", ["Google Forms", "Microsoft Forms"]),
        ("malware", "Tallow", ["Tallow ransomware", "Tallow stealer"]),
        ("organization", "HSA", ["Harbour Signals Agency", "Highland Safety Authority"]),
    ],
)
def test_a_name_that_fits_two_things_joins_neither(loom, kind, bridge, others):
    add_each(loom, kind, bridge, *others)
    assert clusters(loom) == sorted([name] for name in (bridge, *others))
    assert {name for doubt in loom.doubts() for name in doubt.link.names} == {bridge, *others}
