"""AES keys and mutex names, which have no shape of their own: the words around them tell."""

import re
from collections.abc import Iterator

from threatloom.extract.indicators.mention import Mention, before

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
_API_CALL = re.compile(r"(?:Create|Open|Release)Mut|GetLastError|ERROR_")
_ANOTHER_KIND = re.compile(r"[.:]|^(?:[0-9a-fA-F]{32,}|C2|MD5|SHA-?\d+|IPv\d|CVE-.*|IoCs?)$")
_MADE_UP = re.compile(r"[\d_\\{]|[a-z][A-Z]")
_NEXT_LINE = re.compile(r"\n\n?(?:[*•-] )?([\w{][^\s|/]{3,99})(?=\n|$)")


def find_keys(text: str) -> Iterator[Mention]:
    cursor = 0
    for cipher in _AES.finditer(text):
        match = _KEY.search(text, max(cursor, cipher.start() - 100), cipher.end() + 220)
        if not match or not match.lastgroup or _OTHER_KEY.search(before(text, match.start(), 12)):
            continue
        cursor, value = match.end(), match[match.lastgroup]
        if match["hex"]:
            value = value.replace(" ", "").lower()
        if len(value) in (16, 24, 32, 44, 48, 64):
            yield Mention("aes_key", value, *match.span(match.lastgroup))


def find_mutexes(text: str) -> Iterator[Mention]:
    cursor = 0
    while word := _MUTEX_WORD.search(text, cursor):
        cursor = word.end()
        for mention in _named_by(text, word):
            cursor = max(cursor, mention.end)
            yield mention
    for match in _NAMESPACED.finditer(text):
        start = match.start() - (6 if text.endswith("Global", 0, match.start()) else 5)
        is_about_mutexes = _MUTEX_WORD.search(text, max(0, start - 300), start + 300)
        if is_about_mutexes and before(text, start, 1) != "\\":
            yield _mutex(text[start : match.end()].rstrip("."), start)


def _named_by(text: str, word: re.Match[str]) -> Iterator[Mention]:
    lead = before(text, word.start(), 120)
    match = _MUTEX_NAME.match(text, word.end())
    if match and match["quoted"]:
        yield _mutex(match["quoted"], match.start("quoted"))
    elif quoted := _MUTEX_BEFORE.search(lead):
        yield _mutex(quoted[1], word.start() - len(lead) + quoted.start(1))
    elif match and not lead[-1:].isalpha():
        name = match["bare"].rstrip(".:")
        is_field = ":" in match["link"] and text[match.end() : match.end() + 1] in "\n"
        if (_MADE_UP.search(name) or is_field) and not _API_CALL.match(name):
            yield _mutex(name, match.start("bare"))
            if word[0].lower() == "mutexes":
                yield from _rest_of_list(text, match.end())


def _rest_of_list(text: str, position: int) -> Iterator[Mention]:
    while (line := _NEXT_LINE.match(text, position)) and _MADE_UP.search(line[1]):
        if _ANOTHER_KIND.search(line[1]):
            return
        yield _mutex(line[1], line.start(1))
        position = line.end()


def _mutex(name: str, start: int) -> Mention:
    return Mention("mutex", name.replace("\\\\", "\\"), start, start + len(name))
