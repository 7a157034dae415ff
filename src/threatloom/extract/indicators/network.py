"""Addresses, hosts, URLs and mailboxes, and the file names that look like hosts."""

import ipaddress
import re

from threatloom.extract.indicators.mention import Mention, before
from threatloom.extract.indicators.paths import has_extension
from threatloom.extract.indicators.refang import Refanged
from threatloom.extract.indicators.words import (
    COMMON_TLDS,
    EXTENSIONS,
    STOP_WORDS,
    TOP_LEVEL_DOMAINS,
    WORDLIKE_TLDS,
)

# Scripts written without spaces run straight into a name, so they are no part of one.
LETTER = r"[^\W\u0e00-\u0e7f\u2e80-\ud7ff\uff00-\uffef]"
NAME = rf"{LETTER}(?:{LETTER}++|-++(?={LETTER})|\.(?={LETTER}))*+"
SCHEME = (
    r"(?i:(?:h(?:tt|xx|xt|tx|__|\*\*|xxx|x)p|meow)s?(?: ?:[ \n]?(?://?|\\\\|/ /)|//)"
    r"|(?:s?f[tx]ps?|wss?|tcp|udp|tls|ssl|smb|ldaps?|rmi|socks[45]?|stratum\+(?:tcp|ssl))://)[ \n]?"
)
IPV6 = r"(?<![\w:.])(?:[0-9a-fA-F]{0,4}:){2,7}(?:\d{1,3}(?:\.\d{1,3}){3}|[0-9a-fA-F]{0,4})(?!\w)"

_AUTHORITY = re.compile(rf"([\w.%:+-]{{1,80}}@)?(\[[0-9a-fA-F:.]{{2,45}}\]|{NAME})")
_HOST = re.compile(NAME)
_PORT = re.compile(r":\d{1,5}(?!\w)")
_PATH = re.compile(
    r"""(?:[^\s"<>“”‘’`|\\()\[\]{}…,;\u2e80-\u303f\uff00-\uffef]++|[,;](?![\s]|h[tx]{2}p|$)
    |\([^\s()]{0,200}\)|\[[\w =.-]{0,60}\](?!\()|\{[^{}\n]{0,60}\}|<[\w -]{1,40}>(?<!<br>))*+""",
    re.VERBOSE,
)
_FOOTNOTES = re.compile(r"(?:\[\d{1,3}\]){1,9}$")
_IPV4 = re.compile(r"(\d{1,3})\.(\d{1,3})\.(\d{1,3})\.(\d{1,3})(?!\d)")
_AFTER_IPV4 = re.compile(r"|\.(?:\d{2,5}|[A-Za-z]+)|-[\d.]+|-[A-Za-z]+")
_VERSION_BEFORE = re.compile(
    r"(?i)\b(?:(?:file|product|assembly)?versions?|ver|v|builds?|firmware|release|patch|rev|oid|section)\b"
    r"(?:[\s:=.\"'(,]|\b(?:is|was|of|to|and|or|through|before|prior|up|from|number)\b|\d)*$"
    r"|[a-z]/$"
)
_VERSION_AFTER = re.compile(r"(?i) (?:(?:and|or) (?:earlier|later|below|above|prior|newer|older)|version)\b")
_SIGNATURE_BEFORE = re.compile(
    r"(?i)(?:\b(?:w32|w64|win32|win64|msil|vbs|vba|js|html|linux|osx|android|troj|mal|o97m|elf|tr)/"
    r"|\b(?:heur|trojan|backdoor|ransom|gen|not-a-virus):|detect(?:ed|s \w+) as )$"
)
_CODE_NAMES = re.compile(
    r"(?:System|Microsoft|Windows|WScript|Scripting|ADODB|Trojan|Backdoor|Win32|Win64|Ransom)\.[A-Z]"
    r"|(?:com|org|net|java|javax|android|os|sys|this|self|window|document)\."
    r"|(?i:(?:asp|vb|ado|dot)\.net$)"
)
_HOST_CUE = re.compile(
    r"(?i)\b(?:domains?|hostnames?|c2s?|c&c|servers?|sites?|websites?|resolv\w+|beacon\w*"
    r"|connect\w* to|contact\w*)\W{1,3}(?:(?:at|is|was|name|named|called)\W{1,3})?$"
)
_NEXT_WORD = re.compile(r"[ \n]([^\s|]{1,2000})")
_STARTS_ANEW = re.compile(rf"[(\[\"“]|{SCHEME}|[0-9a-fA-F]{{32,}}\W*$|[A-Za-z]:\\|CVE-|T\d{{4}}\b")
_URL_LIKE = re.compile(r"[/=&?%_]|\w-\w+-\w|[a-z]\d|\d[a-z]")


def read_url(view: Refanged, scheme: re.Match[str]) -> Mention | None:
    text = view.text
    authority = _AUTHORITY.match(text, scheme.end())
    if not authority:
        return None
    name, end = authority[2], authority.end()
    if not (host := _address(name) or _domain(name)):
        rest = _HOST.match(text, end + 1 + (text[end : end + 1] in (".", "-")))
        gap = text[end : rest.start()] if rest else ""
        if rest and gap[-1].isspace() and rest[0] not in STOP_WORDS:
            name, end = name + gap[:-1] + rest[0], rest.end()
            host = _address(name) or _domain(name)
    if not host:
        return None
    written = re.split(r"[ :/]", scheme[0].lower())[0]
    plain = re.sub(r"^(?:h.*p|meow)", "http", written).replace("fxp", "ftp")
    tail, end = _read_tail(view, end)
    netloc = f"[{host}]" if ":" in host else host
    defanged = plain != written or view.defanged(scheme.start(), end)
    value = f"{plain}://{authority[1] or ''}{netloc}{tail}"
    return Mention("url", value, scheme.start(), end, host, defanged)


def read_ipv6(view: Refanged, match: re.Match[str]) -> Mention | None:
    written = match[0] if match[0].endswith("::") else match[0].rstrip(":")
    groups = [group for group in written.split(":") if group]
    # `Cache::Add` and `a::b` are code; eight pairs of digits are a hardware address or a dump.
    if len(groups) < 2 or len(groups[0]) < 4 or written.replace(":", "").isalpha():
        return None
    if not (address := _address(f"[{written}]")):
        return None
    start, end = match.start(), match.start() + len(written)
    kind = "ipv6" if ":" in address else "ipv4"
    return Mention(kind, address, start, end, address, view.defanged(start, end))


def read_email(view: Refanged, match: re.Match[str]) -> Mention | None:
    mailbox, _, name = match[0].partition("@")
    if host := _domain(_without_next_sentence(name)):
        start = match.start()
        end = start + len(mailbox) + 1 + len(_without_next_sentence(name))
        value = f"{mailbox.lower()}@{host}"
        return Mention("email", value, start, end, host, view.defanged(start, end))
    return None


def read_dotted_name(view: Refanged, match: re.Match[str]) -> Mention | None:
    text, name, start = view.text, match[0], match.start()
    if "." not in name or len(name) > 255:
        return None
    if (quad := _IPV4.match(name)) and _AFTER_IPV4.fullmatch(name, quad.end()):
        if quad.end() == len(name) or not (_domain(name) or has_extension(name)):
            return _read_ipv4(view, quad[0], start)
    name = _without_next_sentence(name)
    end = start + len(name)
    host, defanged = _domain(name), view.defanged(start, end)
    if host and _is_host(text, name, start, defanged):
        return _with_path(view, Mention("domain", host, start, end, host, defanged))
    if has_extension(name) and text[end : end + 1] != "(":
        return _read_file_name(text, start, end)
    return None


def _read_ipv4(view: Refanged, quad: str, start: int) -> Mention | None:
    if not (address := _address(quad)):
        return None
    text, end = view.text, start + len(quad)
    mention = Mention("ipv4", address, start, end, address, view.defanged(start, end))
    if not mention.defanged:
        first, *others = map(int, address.split("."))
        is_small = first < 20 and sum(part < 20 for part in others) >= 2 and address != f"{first}." * 3 + str(first)
        if (
            _VERSION_BEFORE.search(before(text, start, 50)) and not text.endswith("//", 0, start)
            or _VERSION_AFTER.match(text, end)
            or (is_small and not re.search(r"(?i)\b(?:ips?|address\w*|c2|dns|to|from)\b", before(text, start, 30)) and before(text, start, 1) not in "\n")
        ):
            return mention._replace(lookalike="a version or section number")
    return mention if re.match(r"/\d\d?(?![\w/])", text[end : end + 4]) else _with_path(view, mention)


def _read_file_name(text: str, start: int, end: int) -> Mention:
    """A name in quotes may hold spaces; `~`, `$` and a leading dot belong to any name."""
    lead = before(text, start, 80)
    if text[end : end + 1] in ('"', "”", "’", "'", "`") or text[end : end + 2] in (".”", ",”"):
        if opening := re.search(r"(?:^|(?<=[\s(]))[\"“‘'`]([^\W_][\w ()&,+–-]*)$", lead):
            start -= len(opening[1])
    elif prefix := re.search(r"(?:^|(?<=[\s(]))[~$.!]{1,3}$", lead[-4:]):
        start -= len(prefix[0])
    lookalike = "a pattern or a part of a name" if lead[-1:] in ("*", "%", ">", "}") else ""
    return Mention("file_name", text[start:end], start, end, lookalike=lookalike)


def _is_host(text: str, name: str, start: int, defanged: bool) -> bool:
    """Many top-level domains are also file extensions, words, or members in code."""
    end = start + len(name)
    stem, _, written = name.rpartition(".")
    ending, lead = written.lower(), before(text, start, 40)
    has_path = text[end : end + 1] == "/" and text[end + 1 : end + 2].isalnum()
    if ending in EXTENSIONS:
        is_called_file = re.search(r"(?i)\b(?:file|archive|script|attachment|named)\W{1,3}$", lead)
        looks_like_host = defanged and name.islower() and "_" not in name and not is_called_file
        return bool(looks_like_host or has_path or stem.startswith("www.") or _HOST_CUE.search(lead))
    if defanged:
        return True
    if _SIGNATURE_BEFORE.search(lead) or _CODE_NAMES.match(name) or lead[-1:] in ("$", "\\"):
        return False
    if text[end : end + 1] in ("(", "!", "=") and text[end + 1 : end + 2].strip():
        return False
    if _HOST_CUE.search(lead) or stem.startswith("www."):
        return True
    if not (written.islower() or name.isupper()) or "_" in stem[1:] or len(stem) < 2:
        return False
    if ending in COMMON_TLDS:
        return True
    is_alone = lead[-1:] in ("", "\n") and text[end : end + 1] in ("", "\n")
    if not name.islower():
        return False
    if len(ending) == 2 and ending not in WORDLIKE_TLDS:
        return len(stem) > 2
    return has_path or is_alone or "-" in stem or (len(ending) == 2 and "." in stem)


def _with_path(view: Refanged, host: Mention) -> Mention:
    tail, end = _read_tail(view, host.end)
    if not tail.partition("/")[2]:
        return host
    return host._replace(type="url", value=host.value + tail, end=end)


def _read_tail(view: Refanged, start: int) -> tuple[str, int]:
    """The port, path and query after a host, joined across wraps, less trailing punctuation."""
    text = view.text
    end = port.end() if (port := _PORT.match(text, start)) else start
    pieces = [text[start:end]]
    position = end if text[end : end + 1] in ("/", "?", "#") else None
    while position is not None and (path := _PATH.match(text, position)):
        pieces.append(path[0])
        end = path.end()
        position = end + 1 if path[0] and _is_wrapped(view, path[0], end) else None
    whole = "".join(pieces)
    tail = whole.rstrip(".,:;!?'*")
    if footnotes := _FOOTNOTES.search(tail[-45:]):
        tail = tail[: -len(footnotes[0])].rstrip(".,")
    return tail, end - (len(whole) - len(tail))


def _is_wrapped(view: Refanged, path: str, end: int) -> bool:
    following = _NEXT_WORD.match(view.text, end)
    if not following or _STARTS_ANEW.match(word := following[1].rstrip(".,;:)”\"")):
        return False
    head = re.split(r"[/:]", word)[0]
    if "@" in head or _address(head) or (_domain(head) and (not has_extension(head) or view.defanged(end, end + len(head)))):
        return False
    if path[-1] in "-_" and len(path) > 1:
        return word not in STOP_WORDS
    if path[-1] == ".":
        return word in EXTENSIONS and word not in ("one", "key", "log", "out", "so")
    is_url_like = bool(_URL_LIKE.search(word)) and word != "and/or" and not re.fullmatch(r"[\d/]+|N/A", word)
    if path[-1] in "/=?&%":
        return is_url_like or has_extension(word)
    return len(path) > 30 and not has_extension(path) and is_url_like and len(word) > 7


def _without_next_sentence(name: str) -> str:
    """`evil.com.The` is a host and the start of a sentence that lost its space."""
    head, _, last = name.rpartition(".")
    return head if last.istitle() and head.rpartition(".")[2] in ("com", "net", "org", "exe", "dll") and "." in head and not has_extension(name) else name


def _address(name: str) -> str | None:
    if quad := _IPV4.fullmatch(name):
        parts = [int(part) for part in quad.groups()]
        return ".".join(map(str, parts)) if max(parts) < 256 else None
    if not name.startswith("["):
        return None
    try:
        address = ipaddress.IPv6Address(name[1:-1])
    except ValueError:
        return None
    return str(address.ipv4_mapped or address)


def _domain(name: str) -> str | None:
    if len(name) > 253:
        return None
    name = name.lower()
    if not name.isascii():
        try:
            name = name.encode("idna").decode()
        except UnicodeError:
            return None
    *labels, ending = name.split(".")
    return name if labels and ending in TOP_LEVEL_DOMAINS and max(map(len, labels)) < 64 else None
