"""Hashes, keys, mutexes and CVE ids: values told by their length or by their label."""

import re
from collections.abc import Iterator

from threatloom.extract.indicators.mention import Mention, before
from threatloom.model.ontology import IndicatorType

_HASHES: dict[int, IndicatorType] = {32: "md5", 40: "sha1", 64: "sha256", 128: "sha512"}
_LONG_HEX = re.compile(r"[0-9a-fA-F][0-9a-fA-F]{9,}+")
_NEXT_PIECE = re.compile(r"(?: ?\n\n?| |-[ \n])([0-9a-fA-F]++)(?![^\W_]|[./:-]\w)")
_MOST_PIECES = 8
_ALGORITHM = re.compile(r"md-?5|sha[- ]?(?:1|256|512)(?!\d)")
_LENGTHS = {"5": 32, "1": 40, "6": 64, "2": 128}  # By the last digit of the algorithm's name.
_GAP = r"""(?:\W{1,6}(?:is|was|of|value|hash|string|hex|md5|sha-?1|sha-?256)\b){0,3}\W{0,8}$"""
_NOT_A_FILE_HASH = re.compile(
    r"\b(imphash|import hash|authentihash|vhash|rich (?:pe )?header|ja[34]s?|jarm|hassh|commit"
    r"|serial(?: number)?|thumbprint|fingerprint|ntlm|nt hash|iv|nonce|salt|guid|uuid|token"
    r"|(?:session|victim|bot|client|campaign|build|transaction) id|password|key)" + _GAP
)
_CVE = re.compile(r"[Cc][Vv][Ee][-‒–—−_ ]\s?((?:19|20)\d\d)[-‒–—−_]\s?(\d{4,7})(?!\d)")
_AES = re.compile(r"AES|Rijndael")
_KEY = re.compile(
    r"""\b[Kk]ey\b(?:[ ](?:is|was|of|value|string|used|being|set[ ]to|hard-?coded|as)\b){0,3}
    [\s:=(,]{1,4}(?:
        (?:0x)?(?P<hex>(?:[0-9a-fA-F]{2}[ ]?){15,31}[0-9a-fA-F]{2})(?!\w)
      | ["“'‘`](?P<quoted>[^\s"”'’`]{16,44})["”'’`]
      | (?P<bare>(?=[A-Za-z+/]{0,43}\d)[\w+/!@#$%^&*]{16,44}+={0,2})(?![\w\\-])
    )""",
    re.VERBOSE,
)
_OTHER_KEY = re.compile(r"(?i)\b(?:rsa|rc4|xor|public|private|registry|api|hmac|chacha\d*) $")
_MUTEX_WORD = re.compile(r"[Mm](?:utex(?:es)?|UTEX(?:ES)?|utant)\b")
_MUTEX_NAME = re.compile(
    r"""(?P<link>(?:[ ](?:objects?|names?|named|called|values?|strings?|with|the|a|of|is|was|are
        |created|used|hard-?coded|following|set[ ]to|as|like|such[ ]as)\b){0,5}[\s:=(,|–-]{1,5})
    (?:["“'‘`](?P<quoted>[^\n"”'’`]{3,100}?)[.,]?["”'’`]|(?P<bare>[\w{$!@#][^\s,;|"”)]{3,99}+))""",
    re.VERBOSE,
)
_MUTEX_BEFORE = re.compile(r"""["“'‘`]([^\s"”'’`]{3,100})["”'’`] (?:as (?:a|its|the) )?$""")
_NAMESPACED = re.compile(r"\\(?:(?<=\bGlobal\\)|(?<=\bLocal\\))\\?[\w{][\w{}.$@#!-]*+(?!\\)")
_MADE_UP = re.compile(r"[\d_\\{]|[a-z][A-Z]")


def find_cves(text: str) -> Iterator[Mention]:
    for match in _CVE.finditer(text):
        yield Mention("cve", f"CVE-{match[1]}-{match[2]}", *match.span())


def find_hashes(text: str) -> Iterator[Mention]:
    cursor = looked = 0
    announced: set[int] = set()
    while match := _LONG_HEX.search(text, cursor):
        start, cursor = match.span()
        if text[start - 1 : start].isalnum() or text[cursor : cursor + 1].isalnum():
            continue
        lead = text[max(looked, start - 200) : start].lower()
        if names := _ALGORITHM.findall(lead):
            announced = {_LENGTHS[name[-1]] for name in names}
        elif start - looked > 200:
            announced = set()
        digits, cursor = _rejoin(text, match, announced)
        looked = cursor
        if (kind := _HASHES.get(len(digits))) and not digits.isdigit() and len(set(digits)) > 5:
            label = _NOT_A_FILE_HASH.search(lead[-40:]) if len(lead) > 2 else None
            lookalike = f"labelled “{label[1]}”, not a file's hash" if label else ""
            yield Mention(kind, digits.lower(), start, cursor, lookalike=lookalike)


def _rejoin(text: str, first: re.Match[str], announced: set[int]) -> tuple[str, int]:
    """The whole of a hash that a narrow column broke into lines, and where it ends."""
    best = digits, end = first[0], first.end()
    width = len(digits)
    if width in announced:
        return best
    for _ in range(_MOST_PIECES):
        following = _NEXT_PIECE.match(text, end)
        if not following or len(piece := following[1]) > width + 8:
            break
        digits, end = digits + piece, following.end()
        if len(digits) in announced:
            return digits, end
        if len(digits) in _HASHES:
            # What is a hash already grows only by a scrap that can be nothing else.
            is_scrap = len(piece) not in _HASHES and not piece.isdigit() and not piece.isalpha()
            if len(best[0]) not in _HASHES or is_scrap:
                best = digits, end
        if len(piece) < width - 8:
            break
    return best


def find_keys(text: str) -> Iterator[Mention]:
    cursor = 0
    for cipher in _AES.finditer(text):
        match = _KEY.search(text, max(cursor, cipher.start() - 40), cipher.end() + 220)
        if not match or not match.lastgroup or _OTHER_KEY.search(before(text, match.start(), 12)):
            continue
        cursor, value = match.end(), match[match.lastgroup]
        if match["hex"]:
            value = value.replace(" ", "").lower()
        if len(value) in (16, 24, 32, 44, 48, 64):
            yield Mention("aes_key", value, *match.span(match.lastgroup))


def find_mutexes(text: str) -> Iterator[Mention]:
    for word in _MUTEX_WORD.finditer(text):
        lead = before(text, word.start(), 120)
        match = _MUTEX_NAME.match(text, word.end())
        if match and match["quoted"]:
            yield Mention("mutex", match["quoted"], *match.span("quoted"))
        elif quoted := _MUTEX_BEFORE.search(lead):
            start = word.start() - len(lead) + quoted.start(1)
            yield Mention("mutex", quoted[1], start, start + len(quoted[1]))
        elif match and not lead[-1:].isalpha():
            name, start = match["bare"].rstrip(".:"), match.start("bare")
            is_field = ":" in match["link"] and text[match.end() : match.end() + 1] in ("", "\n")
            if (_MADE_UP.search(name) or is_field) and not re.match(r"(Create|Open)Mutex", name):
                yield Mention("mutex", name, start, start + len(name))
    for match in _NAMESPACED.finditer(text):
        lead = before(text, match.start(), 7)
        start = match.start() - (6 if lead.endswith("Global") else 5)
        if text[start - 1 : start] != "\\" and "mutex" in text[max(0, start - 300) : start + 300].lower():
            name = text[start : match.end()].rstrip(".")
            yield Mention("mutex", name.replace("\\\\", "\\"), start, start + len(name))
