"""File hashes and CVE ids."""

import re
from collections.abc import Iterator

from threatloom.extract.indicators.mention import Mention
from threatloom.model.ontology import IndicatorType

_HASHES: dict[int, IndicatorType] = {32: "md5", 40: "sha1", 64: "sha256", 128: "sha512"}
_LONG_HEX = re.compile(r"[0-9a-fA-F][0-9a-fA-F]{9,}+")
_NEXT_PIECE = re.compile(r"(?: ?\n\n?| |-[ \n])([0-9a-fA-F]++)(?![^\W_]|[./:-]\w)")
_MOST_PIECES = 8
_ALGORITHM = re.compile(r"md-?5|sha[- ]?(?:1|256|512)(?!\d)")
_LENGTHS = {"5": 32, "1": 40, "6": 64, "2": 128}  # By the last digit of the algorithm's name.
_LINK = r"(?:\W{1,6}(?:is|was|of|value|hash|string|hex|md5|sha-?1|sha-?256)\b){0,3}"
_OTHER_DIGEST = re.compile(
    r"\b(imphash|import hash|authentihash|vhash|rich (?:pe )?header|ja[34]s?|jarm|hassh|commit"
    rf"|serial(?: number)?|thumbprint|fingerprint){_LINK}\W{{0,12}}$"
    # Everyday words, which may just as well end the line above.
    r"|\b(ntlm|nt hash|iv|nonce|salt|guid|uuid|token|password|key"
    rf"|(?:session|victim|bot|client|campaign|build|transaction) id){_LINK}[^\w\n|.]{{1,8}}$"
)
_CVE = re.compile(r"[Cc][Vv][Ee][-‒–—−_ ]\s?((?:19|20)\d\d)[-‒–—−_]\s?(\d{4,7})(?!\d)")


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
            label = _OTHER_DIGEST.search(lead, len(lead) - 40) if len(lead) > 2 else None
            lookalike = f"labelled “{label[1] or label[2]}”, not a file's hash" if label else ""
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
