"""Bytes to text, and text without the characters that only typesetters care about."""

import re
import unicodedata

from threatloom.read.limits import Unreadable

_ENCODINGS = ["utf_8", "utf_32", "utf_16", "cp1252"]
_SPACE = re.compile("[\xa0\u1680\u2000-\u200a\u202f\u205f\u3000]")
_LINE_END = re.compile("\r\n?|[\x0b\x0c\x85\u2028\u2029]")
_INVISIBLE = re.compile(
    "\xad\n?|[\x00-\x08\x0e-\x1f\x7f-\x9f\u200b\u200e\u200f\u202a-\u202e\u2060-\u2069\ufeff"
    "\ud800-\udfff\ufffe\uffff]"
)
_COLOUR_CODE = re.compile(r"\x1b\[[\d;]{0,30}[mK]")
_LIGATURE = re.compile("[\ufb00-\ufb06]")


def decode(data: bytes) -> str:
    from charset_normalizer import from_bytes

    # Hashes and code look like noise to its scoring, so the first encoding that fits is taken.
    fitting = from_bytes(data, cp_isolation=_ENCODINGS, threshold=99, preemptive_behaviour=False)
    match = min(fitting, key=lambda match: _ENCODINGS.index(match.encoding), default=None)
    if match is None:
        raise Unreadable("not text in UTF-8, UTF-16 or Windows-1252")
    return str(match)


def clean(text: str) -> str:
    """Quotes and dashes stay as written, so that a quotation can be found again."""
    text = _LINE_END.sub("\n", _SPACE.sub(" ", text))
    text = _INVISIBLE.sub("", _COLOUR_CODE.sub("", text))
    text = _LIGATURE.sub(lambda match: unicodedata.normalize("NFKC", match[0]), text)
    return unicodedata.normalize("NFC", text)


def one_line(text: str) -> str:
    return " ".join(clean(text).split())
