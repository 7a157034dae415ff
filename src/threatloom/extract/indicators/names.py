"""What a dotted or colon-divided word is: an address, a host, a mailbox, a file, or nothing."""

import re

from threatloom.extract.indicators.hosts import IPV4, canonical_address, canonical_domain, host_type
from threatloom.extract.indicators.known import is_research_site
from threatloom.extract.indicators.mention import Mention, before
from threatloom.extract.indicators.refang import Refanged
from threatloom.extract.indicators.urls import with_path
from threatloom.extract.indicators.words import (
    COMMON_TLDS,
    EXTENSIONS,
    LURE_EXTENSIONS,
    MEMBERLIKE_TLDS,
    STOP_WORDS,
    WORDLIKE_TLDS,
    has_extension,
)

IPV6 = (
    r"(?<![\w.])(?:(?<![\da-fA-F:]:)|(?<=v6:))(?:[0-9a-fA-F]{0,4}:){2,7}"
    r"(?:\d{1,3}(?:\.\d{1,3}){3}|[0-9a-fA-F]{0,4})(?!\w|:\w)"
)

_AFTER_IPV4 = re.compile(r"|\.(?:\d{2,5}|[A-Za-z]+)|-[\d.]+|-[A-Za-z]+")  # A port, or a range.
_PREFIX_LENGTH = re.compile(r"/(?:[89]|[12]\d|3[0-2])(?![\w/]|\.\w)|(?<=\.0)/\d\d")
_VERSION_BEFORE = re.compile(
    r"\b(?:(?:file|product|assembly)?versions?|ver|v|builds?|firmware|release|patch|oid|section)\b"
    r"(?:[\s:=.\"'(,\d]|\b(?:is|was|of|to|and|or|through|before|prior|up|from|number)\b)*+$"
    r"|\b(?:chrome|edge?|firefox|safari|opr)/$"
)
_VERSION_AFTER = re.compile(r" (?:and|or) (?:earlier|later|below|above|prior|newer|older)\b")
_SMALL_NUMBERS = re.compile(r"1?\d\.1?\d\.1?\d\.[1-4]?\d")
_ADDRESS_CUE = re.compile(r"\b(?:ips?|address(?:es)?|c2|dns|resolver|ping|to|from)\b")
_SIGNATURE_BEFORE = re.compile(
    r"(?:\b(?:w32|w64|win32|win64|msil|vbs|vba|js|html|linux|osx|android|troj|mal|o97m|elf|tr)/"
    r"|\b(?:heur|trojan|backdoor|ransom|gen|not-a-virus):|detect(?:ed|s \w+) as )$"
)
_CODE_NAME = re.compile(
    r"(?:System|Microsoft|Windows|WScript|Scripting|ADODB|Trojan|Backdoor|Win32|Win64)\.[A-Z]"
    r"|(?:com|org|net|java|javax|android|os|sys|this|self|window|document)\."
    r"|(?i:(?:asp|vb|ado|dot)\.net$)"
)
_HOST_CUE = re.compile(
    r"\b(?:domains?|hostnames?|c2s?|c&c|servers?|sites?|websites?|resolv\w+|contact(?:s|ed)"
    r"|(?:connect|beacon)\w* to)[ :(“\"'`]{1,3}(?:(?:at|is|was|name|named|called)[ :(“\"'`]{1,3})?$"
)
_HOST_TOPIC = re.compile(r"\b(?:domains|(?:the|a) domain|c2|c&c|phishing|registered|beacon)")
_FILE_CUE = re.compile(r"\b(?:file|archive|script|attachment)s?(?: named| called)?\W{1,3}$")
_RUN_ON_SENTENCE = re.compile(r"(?<=\.(?:com|net|org|exe|dll))\.[A-Z][a-z]+$")
_OPENING_QUOTE = re.compile(r"(?<![^\s(])[\"“‘'`]([^\W_][\w\s()&,+'’–-]*(?:\)\.)?)$")
_NOT_A_TITLE = re.compile(
    r"(?:cmd|powershell|rundll32|regsvr32|[wc]script|start|del|copy)\b|.* (?:-\w|file $)"
)
_CLOSING_QUOTE = re.compile(r"[.,]?[\"”’'`]")
_TITLE_WORDS = re.compile(r"\b(?:(?:[A-Z][a-z]\w*|[A-Z]{2,15}|\d[\w-]{0,19}|\(\d\)) ){1,9}$")
_TITLE_OPENING = re.compile(r"(?:^|[\n|\t*•:–-]|[0-9a-fA-F]{8}|named|called|titled) ?$")
_CELL_AFTER_HASH = re.compile(r"[0-9a-fA-F]{4}`? ?[|\t] ?([A-Z\d][\w ()-]*)$")
_HIDING_PREFIX = re.compile(r"(?<![^\s(])[~$.!]{1,3}$")


def read_ipv6(view: Refanged, match: re.Match[str]) -> Mention | None:
    written = match[0] if match[0].endswith("::") else match[0].rstrip(":")
    groups = [group for group in written.split(":") if group]
    # `Cafe::Add` is code, and pairs of digits are a hardware address or a dump.
    if len(groups) < 2 or len(groups[0]) < 4 or written.replace(":", "").isalpha():
        return None
    if not (address := canonical_address(f"[{written}]")):
        return None
    start, end = match.start(), match.start() + len(written)
    return Mention(host_type(address), address, start, end, address, view.defanged(start, end))


def read_email(view: Refanged, match: re.Match[str]) -> Mention | None:
    written = _RUN_ON_SENTENCE.sub("", match[0])
    mailbox, _, name = written.partition("@")
    if not (host := canonical_domain(name)):
        return None
    start, end = match.start(), match.start() + len(written)
    value = f"{mailbox.lower()}@{host}"
    return Mention("email", value, start, end, host, view.defanged(start, end))


def read_dotted_name(view: Refanged, match: re.Match[str]) -> Mention | None:
    text, name, start = view.text, match[0], match.start()
    if "." not in name or len(name) > 255:
        return None
    quad = IPV4.match(name)
    is_address = quad and _AFTER_IPV4.fullmatch(name, quad.end())
    if quad and is_address and not (canonical_domain(name) or has_extension(name)):
        return _read_ipv4(view, quad[0], start)
    if not has_extension(name):
        name = _RUN_ON_SENTENCE.sub("", name)
    end = start + len(name)
    if host := canonical_domain(name):
        defanged = view.defanged(start, end)
        if _is_host(text, name, start, defanged):
            return with_path(view, Mention("domain", host, start, end, host, defanged))
    if has_extension(name) and not text.startswith(("()", '("', "('"), end):
        return _read_file_name(text, start, end)
    return None


def _read_ipv4(view: Refanged, quad: str, start: int) -> Mention | None:
    if not (address := canonical_address(quad)):
        return None
    text, end = view.text, start + len(quad)
    mention = Mention("ipv4", address, start, end, address, view.defanged(start, end))
    if not mention.defanged and _is_version(text, start, end):
        return mention._replace(lookalike="a version or section number")
    return mention if _PREFIX_LENGTH.match(text, end) else with_path(view, mention)


def _is_version(text: str, start: int, end: int) -> bool:
    lead = before(text, start, 50).lower()
    if _VERSION_AFTER.match(text, end):
        return True
    if _SMALL_NUMBERS.fullmatch(text, start, end):
        return not (_stands_alone(text, start, end) or _ADDRESS_CUE.search(lead[-25:])) or bool(
            _VERSION_BEFORE.search(lead)
        )
    return bool(_VERSION_BEFORE.search(lead.rpartition("\n")[2]))


def _stands_alone(text: str, start: int, end: int) -> bool:
    return before(text, start, 1) in "\n" and text[end : end + 1] in "\n"


def _is_host(text: str, name: str, start: int, defanged: bool) -> bool:
    """Many top-level domains are also file extensions, words, or members in code."""
    end = start + len(name)
    stem, _, written = name.rpartition(".")
    ending, lead = written.lower(), before(text, start, 40).lower()
    has_path = text[end : end + 1] == "/" and text[end + 1 : end + 2].isalnum()
    if ending in EXTENSIONS:
        is_hostlike = defanged and name.islower() and "_" not in name and not _FILE_CUE.search(lead)
        if len(ending) == 2 and is_research_site(name.lower()):
            return True
        return bool(is_hostlike or stem.startswith("www.") or _HOST_CUE.search(lead)) or (
            has_path and ending != "app"  # A Mac application is a folder.
        )
    if defanged:
        return True
    if _SIGNATURE_BEFORE.search(lead) or _CODE_NAME.match(name) or lead[-1:] in ("$", "\\"):
        return False
    if text[end : end + 1] in ("(", "!", "=") and text[end + 1 : end + 2].strip():
        return False
    if not (written.islower() or name.isupper()):
        return False
    if _HOST_CUE.search(lead) or stem.startswith("www."):
        return True
    if "_" in stem[1:] or len(stem) < 2:
        return False
    if ending in COMMON_TLDS:
        return True
    if not name.islower():
        return False
    if len(ending) == 2 and ending not in WORDLIKE_TLDS:
        return len(stem) > 2
    is_nested = len(ending) == 2 and "." in stem
    if has_path or is_nested or "-" in stem or _stands_alone(text, start, end):
        return True
    is_in_prose = lead.endswith(" ") and len(stem) > 3 and ending not in MEMBERLIKE_TLDS
    return is_in_prose and bool(_HOST_TOPIC.search(text[max(0, start - 80) : end + 40].lower()))


def _read_file_name(text: str, start: int, end: int) -> Mention:
    lead = before(text, start, 100)
    is_wildcard = lead.endswith("*") and text[end : end + 1] != "*"
    if is_wildcard or lead.endswith(("%", "}", "]")):
        return Mention("file_name", text[start:end], start, end, lookalike="part of a pattern")
    start -= len(_earlier_part(lead, text[start:end], text[end : end + 3]))
    return Mention("file_name", " ".join(text[start:end].split()), start, end)


def _earlier_part(lead: str, last_word: str, tail: str) -> str:
    """A name holds spaces if it is quoted, or is a document's title set apart from the prose."""
    if _CLOSING_QUOTE.match(tail) and (quoted := _OPENING_QUOTE.search(lead)):
        return "" if "\n\n" in quoted[1] or _NOT_A_TITLE.match(quoted[1]) else quoted[1]
    if prefix := _HIDING_PREFIX.search(lead[-4:]):
        return prefix[0]
    if not lead.endswith(" ") or last_word.rpartition(".")[2].lower() not in LURE_EXTENSIONS:
        return ""
    cell = _CELL_AFTER_HASH.search(lead) if tail.lstrip(" ")[:1] in "|\t\n" else None
    if cell and STOP_WORDS.isdisjoint(cell[1].split()):
        return cell[1]
    stem = last_word.partition(".")[0]
    is_fragment = stem.isdigit() or stem in LURE_EXTENSIONS  # `Budget 2024.xls`, `Budget pdf.scr`
    if title := _TITLE_WORDS.search(lead) if is_fragment or not last_word.islower() else None:
        words = title[0].lower().split()
        is_prose = words[0] in STOP_WORDS or words[-1] in STOP_WORDS
        if not is_prose and _TITLE_OPENING.search(lead[: title.start()]):
            has_type_label = words[0] in EXTENSIONS  # `ZIP Annual Budget.zip`
            return title[0].partition(" ")[2] if has_type_label else title[0]
    return ""
