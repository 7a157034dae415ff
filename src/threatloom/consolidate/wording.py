"""The words that reports put around a name without changing what it names."""

from collections.abc import Mapping
from functools import cache
from importlib.resources import files

from threatloom.catalog import name_key
from threatloom.model.ontology import EntityType

Descriptors = Mapping[str, str]
"""A word, and the kind of thing that it implies. Names of unlike kinds are not merged."""


def _words(neutral: str, **kinds: str) -> Descriptors:
    table = dict.fromkeys(neutral.split(), "")
    return table | {word: kind for kind, words in kinds.items() for word in words.split()}


_PROGRAM = _words(
    """malware family trojan backdoor implant payload variant strain virus worm bot botnet rootkit
    spyware webshell shell tool toolkit utility framework agent software sample binary banker
    banking remote access administration c2 beacon exe dll ps1 py raas maas phaas phishing rmm
    android linux macos windows javascript""",
    ransomware="ransomware ransom encryptor",
    stealer="stealer stealing infostealer info information keylogger",
    rat="rat",
    loader="loader downloader dropper",
    crypter="crypter packer",
    wiper="wiper",
    miner="miner cryptominer",
    exploit_kit="ek exploit kit",
)
TRAILING: Mapping[EntityType, Descriptors] = {
    "threat_actor": _words(
        """group gang team crew apt actor threat operator operation hacker hacking collective cartel
        syndicate affiliate cluster activity ransomware ransom raas extortion cybercrime espionage
        cyber cybercriminal cyberespionage hacktivist"""
    ),
    "campaign": _words("campaign operation attack activity incident"),
    "malware": _PROGRAM,
    "tool": _PROGRAM,
    "vulnerability": _words("vulnerability vulnerabilities flaw bug exploit"),
    "software": _words(
        """software product platform application app system os operating device appliance solution
        suite tool instance service server web managed file transfer mft hypervisor messenger
        messaging database library protocol exe rmm cms erp webmail collaboration""",
        vpn="vpn ssl",
        firewall="firewall",
        router="router",
        gateway="gateway",
        browser="browser",
        client="client",
    ),
    "organization": _words(
        """inc incorporated ltd limited llc llp corp corporation co company gmbh ag sa srl spa plc
        bv nv oy ab kk pte pty pvt jsc pjsc ooo group holding technologies international""",
        airline="airlines airways",
        carrier="communications",
    ),
    "sector": _words(
        """sector industry industries vertical organization entity entities company companies firm
        institution agency agencies provider business businesses target service bodies"""
    ),
    "location": _words("region area"),
}
LEADING: Mapping[EntityType, frozenset[str]] = {
    "threat_actor": frozenset({"apt"}),
    "campaign": frozenset({"operation", "op"}),
    "malware": frozenset({"trojan", "backdoor", "ransom", "win32", "win64", "w32"}),
}
# These are often written into the name itself: "RemcosRAT".
GLUED = ("RAT", "Rat", "Stealer", "Loader", "Ransomware", "C2")
# A company's research arm publishes under its name.
RESEARCH_ARM = frozenset(
    """lab labs research researchers threat intelligence team threatlabz hunter security
    technologies software""".split()
)
# Too general to be the name of one product once the maker is taken off.
GENERAL = frozenset(
    """linux unix cloud web email mail security antivirus endpoint protection network mobile desktop
    store account http ftp ssh dns sql smb edr api sdk driver kernel enterprise online portal
    manager management update support search chat services software networks systems""".split()
)
# Every country has one of these, so its name stays part of theirs.
NATIONAL = frozenset(
    "ministry government embassy armed military army navy police parliament central".split()
)
INSTITUTIONS = frozenset(
    """administration agency authority bureau center command commission committee corps council
    department directorate institute office organization service services union
    university""".split()
)
SPELLINGS = {
    "defence": "defense", "centre": "center", "organisation": "organization",
    "organisations": "organizations", "dept": "department", "northern": "north",
    "southern": "south", "eastern": "east", "western": "west", "southeastern": "southeast",
    "southwestern": "southwest", "northeastern": "northeast", "northwestern": "northwest",
}  # fmt: skip
SMALL_WORDS = frozenset("the of and for in on de".split())


@cache
def vendors() -> Mapping[str, str]:
    """From the key of a maker or brand to the key of the maker."""
    lines = files(__package__).joinpath("vendors.txt").read_text("utf-8").splitlines()
    rows = [line.replace(":", ";").split(";") for line in lines if not line.startswith("#")]
    return {name_key(name): name_key(row[0]) for row in rows for name in row}
