"""File hashes and CVE ids."""

import re
from collections.abc import Iterator

from threatloom.extract.indicators.mention import Mention, before
from threatloom.model.ontology import HASH_TYPES

_LONG_HEX = re.compile(r"[0-9a-fA-F][0-9a-fA-F]{7,}+")
_NEXT_PIECE = re.compile(r"(?: ?\n\n?| |-[ \n])([0-9a-fA-F]++)(?![^\W_]|[./:-]\w)")
_CELL_BORDER = re.compile(r"[|\t]")
_MOST_PIECES = 15
_ALGORITHM = re.compile(r"md-?5|sha[- ]?(?:1|256|512)(?!\d)")
_LENGTHS = {"5": 32, "1": 40, "6": 64, "2": 128}  # By the last digit of the algorithm's name.
_LINK = r"(?:\W{1,6}(?:is|was|of|value|hash|string|hex|md5|sha-?1|sha-?256)\b){0,3}"
_FINGERPRINTS = (
    r"imphash|import hash|authentihash|vhash|rich (?:pe )?header|ja[34]s?|jarm|hassh|commit"
    r"|serial(?: number)?|thumbprint|fingerprint"
)
_FINGERPRINT = re.compile(rf"\b(?:{_FINGERPRINTS})\b")
_OTHER_DIGEST = re.compile(
    rf"\b({_FINGERPRINTS}){_LINK}\W{{0,12}}$"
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
    announced: set[int] = set()  # The lengths that the latest label or header leads to expect.
    header: list[str] = []
    while match := _LONG_HEX.search(text, cursor):
        start, cursor = match.span()
        if before(text, start, 1).isalnum() or text[cursor : cursor + 1].isalnum():
            continue
        lead = text[max(looked, start - 200) : start].lower()
        if start - looked > 200:
            announced, header = set(), []
        announced = {_LENGTHS[name[-1]] for name in _ALGORITHM.findall(lead)} or announced
        header = _table_header(lead) or header
        digits, end = _rejoin(text, match, announced)
        if not (kind := HASH_TYPES.get(len(digits))):
            continue
        cursor = looked = end
        if announced == {len(match[0])}:  # There is room for a whole one, so none will be wrapped.
            announced = set()
        if not digits.isdigit() and len(set(digits)) > 5:
            label = _column(text, start, header) if header else _label(lead)
            lookalike = label and f"labelled “{label}”, not a file's hash"
            yield Mention(kind, digits.lower(), start, end, lookalike=lookalike)


def _label(lead: str) -> str:
    label = _OTHER_DIGEST.search(lead, len(lead) - 40)
    return label[1] or label[2] if label else ""


def _table_header(lead: str) -> list[str]:
    """The cells of a row that heads both a column of file hashes and one of other digests."""
    for line in lead.split("\n")[:-1]:
        if _CELL_BORDER.search(line) and _ALGORITHM.search(line) and _FINGERPRINT.search(line):
            return _CELL_BORDER.split(line)
    return []


def _column(text: str, position: int, header: list[str]) -> str:
    index = len(_CELL_BORDER.findall(before(text, position, 400).rpartition("\n")[2]))
    label = _FINGERPRINT.search(header[index]) if index < len(header) else None
    return label[0] if label else ""


def _rejoin(text: str, first: re.Match[str], announced: set[int]) -> tuple[str, int]:
    """The whole of a hash that a narrow column broke into lines, and where it ends."""
    best = digits, end = first[0], first.end()
    width = len(digits)
    if width in announced or (digits.isdigit() and not announced):
        return best
    for _ in range(_MOST_PIECES):
        if not (following := _NEXT_PIECE.match(text, end, end + 140)):
            break
        piece = following[1]
        if len(piece) > width and len(piece) in HASH_TYPES:  # A date or a size, then a whole hash.
            break
        digits, end = digits + piece, following.end()
        if len(digits) in announced:
            return digits, end
        # What is a hash already grows only by a scrap that can be nothing else.
        is_scrap = len(piece) not in HASH_TYPES and not piece.isdigit() and not piece.isalpha()
        if len(digits) in HASH_TYPES and (len(best[0]) not in HASH_TYPES or is_scrap):
            best = digits, end
        if len(piece) < width - 8:
            break
    return best
