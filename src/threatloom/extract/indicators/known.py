"""What is known to be harmless, from MISP's warning lists and a few lists of our own."""

import json
import re
from collections.abc import Iterator
from functools import cache
from itertools import chain

from threatloom.catalog.builtin import package_folder

_SECOND_LEVEL = frozenset("ac co com edu go gob gouv gov govt mil ne net or org".split())
_RESOLVERS = frozenset(
    """1.0.0.1 1.1.1.1 4.2.2.1 4.2.2.2 8.8.4.4 8.8.8.8 9.9.9.9 77.88.8.8 114.114.114.114
    149.112.112.112 208.67.220.220 208.67.222.222 223.5.5.5 2001:4860:4860::8844
    2001:4860:4860::8888 2606:4700:4700::1111""".split()
)
# Sites whose pages are about a file, and are named by its hash.
_SANDBOXES = frozenset(
    """abuse.ch alienvault.com any.run filescan.io hybrid-analysis.com intezer.com joesandbox.com
    kaspersky.com malshare.com tria.ge unpac.me virustotal.com vmray.com""".split()
)
_AUTHORITIES = frozenset(
    """cisecurity.org cve.org first.org ic3.gov malpedia.caad.fkie.fraunhofer.de mitre.org
    openxmlformats.org shodan.io snort.org stopransomware.gov urlscan.io xmlsoap.org""".split()
)
_ADDRESS_SERVICES = frozenset(
    "checkip.amazonaws.com ip-api.com ipapi.co ipify.org ipinfo.io".split()
)
# Anyone can publish here: the site is harmless, but a page or a subdomain may not be.
_OPEN_TO_ALL = frozenset(
    """appspot.com azureedge.net blogspot.com cloudapp.net discord.com discordapp.com
    dropboxusercontent.com github.com github.io githubusercontent.com gitlab.com mail.ru
    netlify.app pages.dev r2.dev steamcommunity.com t.me telegram.org trycloudflare.com vercel.app
    webhook.site windows.net workers.dev""".split()
)
_SERVICE_LABELS = frozenset(
    """api app cdn docs drive dl files gist graph login m mail raw run s3 script sites storage
    www""".split()
)

SYSTEM_FILES = frozenset(
    [
        f"{name}.exe"
        for name in """
        arp at attrib bash bcdedit bitsadmin calc certutil chrome cipher cmd cmstp conhost
        control csc cscript csrss curl dism dllhost dsquery esentutl excel expand explorer findstr
        firefox forfiles fsutil hostname icacls iexplore installutil ipconfig lsass makecab mmc
        msbuild msedge mshta msiexec mstsc nbtstat net net1 netsh netstat nltest notepad nslookup
        ntdsutil ntoskrnl outlook ping powerpnt powershell pwsh qwinsta quser reg regasm regedit
        regsvcs regsvr32 robocopy route rundll32 sc schtasks services smss spoolsv svchost
        systeminfo taskkill tasklist taskmgr timeout userinit vssadmin w3wp wbadmin wevtutil whoami
        wininit winlogon winword wmic wmiprvse wscript wusa xcopy fodhelper eventvwr perfmon resmon
        shutdown msdt odbcconf sdclt werfault powershell_ise""".split()
    ]
    + [
        f"{name}.dll"
        for name in """
        advapi32 amsi comsvcs crypt32 gdi32 kernel32 kernelbase msvcrt ntdll ole32 oleaut32
        shell32 shlwapi urlmon user32 winhttp wininet ws2_32""".split()
    ]
    + [f"{name}.msc" for name in "compmgmt eventvwr gpedit services taskschd".split()]
    + "boot.ini desktop.ini ntds.dit ntuser.dat readme.md robots.txt thumbs.db".split()
)
PRODUCT_NAMES = frozenset(
    f"{name}.js"
    for name in "angular chart d3 electron ember express next node nuxt react three vue".split()
)
STOCK_PATH = re.compile(
    r"""(?:[a-z]:|%\w+%|\$env:\w+|csidl_\w+|~)
    (?:[\\/](?:windows|system32|syswow64|sysnative
        |drivers|program\ ?(?:data|files(?:\ \(x86\))?)|users
        |public|username|appdata|local|roaming|temp|desktop|documents|downloads|microsoft
        |<[^\\]*>|\[[^\\]*\]|%\w+%))*
    |/(?:usr/)?s?bin/(?:(?:ba|da|z)?sh|env|python\d?|perl|curl|wget)|/dev/(?:null|zero|u?random)
    |api-ms-win-[\w-]+\.dll
    |/etc/(?:passwd|shadow|hosts)|/var/(?:tmp|log)|/usr/(?:s?bin|lib|local)""",
    re.VERBOSE,
)
SYSTEM_FOLDER = re.compile(
    r"(?:[a-z]:\\windows|%windir%|%systemroot%)"
    r"(?:\\sys(?:tem32|wow64)(?:\\wbem|\\windowspowershell\\v1\.0)?)?"
)
_OFFICIAL = re.compile(r"(?:^|\.)(?:gov|mil|(?:gov|mil|gouv|gob|go)\.[a-z]{2}|europa\.eu)$")


def site_of(host: str) -> str:
    """The name that someone registered: `evil.co.uk` for `a.b.evil.co.uk`."""
    labels = host.split(".")
    is_third_level = len(labels) > 2 and len(labels[-1]) == 2 and labels[-2] in _SECOND_LEVEL
    return ".".join(labels[-3 if is_third_level else -2 :])


def is_resolver(address: str) -> bool:
    return address in _RESOLVERS


def is_sandbox(host: str) -> bool:
    return site_of(host) in _SANDBOXES


def is_stock_hash(digest: str) -> bool:
    return digest in _listed("empty-hashes", "common-ioc-false-positive", "eicar.com")


def is_popular(host: str) -> bool:
    """Part of a site in wide use. A customer's subdomain on a hosting service is not."""
    if is_famous(host):
        return True
    return not _is_tenant(host) and site_of(host) in _listed("tranco10k", "moz-top500")


def is_famous(host: str) -> bool:
    """A host that nobody could block, whatever a report says of it."""
    if _is_tenant(host):
        return False
    if any(name in _listed("microsoft") or name in _AUTHORITIES for name in _suffixes(host)):
        return True
    name = front_door(host)
    return _is_service(name) or name in _listed("moz-top500", "cisco_top1000")


def front_door(host: str) -> str:
    """The host less a first label such as `www` or `api`, which no customer could have chosen."""
    label, _, parent = host.partition(".")
    return parent if label in _SERVICE_LABELS and "." in parent else host


def is_official(host: str) -> bool:
    return bool(_OFFICIAL.search(host))


def tells_own_address(host: str) -> bool:
    """A what-is-my-IP service: malware asks it, and so does everything else."""
    listed = _listed("whats-my-ip")
    return any(name in listed or name in _ADDRESS_SERVICES for name in _suffixes(host))


def is_research_site(host: str) -> bool:
    is_listed = host.removeprefix("www.") in _listed("security-provider-blogpost")
    is_authority = any(name in _AUTHORITIES for name in _suffixes(host))
    is_cert = site_of(host).startswith("cert.")
    return is_sandbox(host) or is_authority or is_cert or (is_listed and not _is_service(host))


def is_open_to_all(host: str) -> bool:
    return any(map(_is_service, _suffixes(host)))


def _is_service(name: str) -> bool:
    return name in _OPEN_TO_ALL or name in _listed("lots-project", "url-shortener")


def _is_tenant(host: str) -> bool:
    if _is_service(host) or _is_service(front_door(host)):
        return False
    parents = list(_suffixes(host))[1:]
    shared = _listed("second-level-tlds")
    own = len(site_of(host))
    return any(_is_service(name) or (name in shared and len(name) >= own) for name in parents)


def _suffixes(host: str) -> Iterator[str]:
    while "." in host:
        yield host
        host = host.partition(".")[2]


@cache
def _listed(*names: str) -> frozenset[str]:
    # The package's own loader parses all of its 65 MB; these few files take milliseconds.
    folder = package_folder("pymispwarninglists") / "data/misp-warninglists/lists"
    lists = (json.loads((folder / name / "list.json").read_bytes())["list"] for name in names)
    return frozenset(entry.lstrip(".").removeprefix("www.") for entry in chain(*lists))
