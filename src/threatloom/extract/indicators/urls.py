"""URLs: where they end, and how they go on after a line break."""

import re

from threatloom.extract.indicators.hosts import NAME, canonical_host, host_type
from threatloom.extract.indicators.mention import Mention
from threatloom.extract.indicators.refang import Refanged
from threatloom.extract.indicators.words import EXTENSIONS, STOP_WORDS, has_extension

SCHEME = (
    r"(?i:(?:h(?:tt|xx|xt|tx|__|\*\*|xxx|x)p|meow)s?(?: ?:[ \n]?(?:/ /|//?|\\\\)|//)"
    r"|(?:s?f[tx]ps?|wss?|tcp|udp|tls|ssl|smb|ldaps?|rmi|socks[45]?|stratum\+\w{3})://)[ \n]?"
)
_SOCKET_SCHEMES = ("tcp", "udp", "tls", "ssl", "socks", "stratum")
_AUTHORITY = re.compile(rf"([\w.%:+-]{{1,80}}@)?(\[[0-9a-fA-F:.]{{2,45}}\]|{NAME})")
_REST_OF_HOST = re.compile(rf"([.-]?)[ \n](\.?{NAME})")
_PORT = re.compile(r":\d{1,5}(?!\w)")
_PATH = re.compile(
    r"""(?:[^\s"<>“”‘’'`|\\()\[\]{}…,;\u2e80-\u303f\uff00-\uffef]++
      | [,;](?!\s|h[tx]{2}p|$) | '(?=\w)
      | \([^\s()]{0,200}\) | \[[\w =.-]{0,60}\](?!\() | \{[^{}\n]{0,60}\} | <[\w -]{1,40}>(?<!<br>)
    )*+""",
    re.VERBOSE,
)
_FOOTNOTES = re.compile(r"(?<=[./])(?:\[\d{1,3}\]){1,9}$|(?<=\w)\[\d{1,3}\]$")
_NEXT_WORD = re.compile(r"[ \n]([^\s|]{1,2000})")
_STARTS_ANEW = re.compile(
    rf"[(\[\"“$]|-\w|{SCHEME}|%\w{{3,}}%|CVE-|T\d{{4}}\b|HTTP/|N/A|and/or"
    r"|(?i:[0-9a-f]{32}|[0-9a-f]{40}|[0-9a-f]{64}|[\d/:-]+|sha-?\d+|md5|ipv\d)$"
)
_URL_LIKE = re.compile(r"[/=&?%]|\w-\w+-\w|[A-Za-z]\d+[A-Za-z]+\d")
_EXTENSIONS_THAT_ARE_WORDS = frozenset("one key log out so app service class lock".split())


def read_url(view: Refanged, scheme: re.Match[str]) -> Mention | None:
    authority = _AUTHORITY.match(view.text, scheme.end())
    if not authority:
        return None
    host, end = _read_host(view.text, authority)
    if not host:
        return None
    written = re.split(r"[ :/]", scheme[0].lower())[0]
    plain = re.sub(r"^(?:h.*p|meow)", "http", written).replace("fxp", "ftp")
    tail, end = _read_tail(view, end)
    defanged = plain != written or view.defanged(scheme.start(), end)
    if plain.startswith(_SOCKET_SCHEMES) and not tail.partition("/")[2]:
        return Mention(host_type(host), host, scheme.start(), end, host, defanged)
    netloc = f"[{host}]" if ":" in host else host
    value = f"{plain}://{authority[1] or ''}{netloc}{tail}"
    return Mention("url", value, scheme.start(), end, host, defanged)


def with_path(view: Refanged, host: Mention) -> Mention:
    """A host that a path follows is a URL without a scheme."""
    tail, end = _read_tail(view, host.end)
    path = tail.partition("/")[2]
    if not path or (canonical_host(path) and not has_extension(path)):  # `a.com/b.com` is a pair.
        return host
    return host._replace(type="url", value=host.value + tail, end=end)


def _read_host(text: str, authority: re.Match[str]) -> tuple[str | None, int]:
    name, end = authority[2], authority.end()
    host = canonical_host(name)
    rest = _REST_OF_HOST.match(text, end, end + 256)
    if rest and rest[2] not in STOP_WORDS:
        goes_on = rest[1] and rest[2].islower() and text[rest.end() : rest.end() + 1] == "/"
        if (not host or goes_on) and (whole := canonical_host(name + rest[1] + rest[2])):
            return whole, rest.end()
    return host, end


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
    tail = whole.rstrip(".,:;!?*")
    if footnotes := _FOOTNOTES.search(tail[-46:]):
        tail = tail[: -len(footnotes[0])].rstrip(".,")
    return tail, end - (len(whole) - len(tail))


def _is_wrapped(view: Refanged, path: str, end: int) -> bool:
    following = _NEXT_WORD.match(view.text, end)
    if not following or _STARTS_ANEW.match(word := following[1].rstrip('.,;:)”"')):
        return False
    head = re.split(r"[/:]", word)[0]
    is_file = has_extension(head) and not view.defanged(end, end + len(head))
    if "@" in head or "\\" in word or (canonical_host(head) and not is_file):
        return False
    if path[-1] in "-_":
        return word not in STOP_WORDS
    if path[-1] == ".":
        return word in EXTENSIONS and word not in _EXTENSIONS_THAT_ARE_WORDS
    if path[-1] in "/=?&%":
        return bool(_URL_LIKE.search(word)) or has_extension(word)
    is_cut_at_margin = len(path) > 30 and not has_extension(path)
    return is_cut_at_margin and len(word) > 7 and bool(_URL_LIKE.search(word))
