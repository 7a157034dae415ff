"""What a line looks like: prose, a list item, a heading, a value or code."""

import re

from threatloom.model.report import BlockKind

# The private-use range holds the bullets of symbol fonts.
BULLET = re.compile("(?:[-*+–o] +|[•◦▪■□●○‣⁃·►▶➢➤✓✔\ue000-\uf8ff] *)(?=\\S)")
NUMBER = re.compile(r"(?:\d{1,2}|[a-z])[.)] +(?=\S)|\[\d{1,3}\] +(?=[A-Z]|http)")
LABEL = re.compile(r"[A-Z][\w&/()-]{0,20}(?: [\w&/()-]{1,20}){0,2} ?: +\S")

_VALUE = re.compile(r"\[[.:@]|\(\.\)|://|\\|\w[./@][a-z0-9]{2}|^[0-9a-fA-F]{16}|^CVE-|\d\.\d+\.\d")
_CODE = re.compile(
    r"[{}]$|\);$|^(?:\$\w* ?=|//|/\*|[{}])|^\w+ ?= ?[\"'“]|^(?:meta|strings|condition):$"
)
_FINISHED = re.compile(r"(?<!\[)[.!?:][\"'”’)\]*_]{0,3}(?:\[?\d{1,3}\]?)?$")
_LOWER_WORD = re.compile(r"[(\"“]?[a-z][a-z'’-]*[,.;:)\"”]{0,3}(?: |$)")
_WORD = re.compile(r"(?<!\S)[(\"“*\[]{0,2}[^\W\d_][\w'’-]*[,.;:!?)\"”*\]]{0,3}(?!\S)")
_LEADING_ON = frozenset(
    "a an the of to in on at by for from with and or as that which is are was were has have its "
    "their into via named called including".split()
)
_ENDS = 200


def first_token(line: str) -> str:
    return line.lstrip()[:_ENDS].partition(" ")[0]


def last_token(line: str) -> str:
    return line.rstrip()[-_ENDS:].rpartition(" ")[2]


def is_value(token: str) -> bool:
    """A token shaped like an address, a path or a hash. Whether it is one is not decided here."""
    return bool(_VALUE.search(token[:_ENDS]))


def is_item(line: str) -> bool:
    return bool(BULLET.match(line) or NUMBER.match(line))


def is_code(line: str) -> bool:
    return len(line) < 1000 and bool(_CODE.search(line))


def count_words(line: str) -> int:
    return len(_WORD.findall(line[:1000]))


def is_prose(line: str) -> bool:
    return count_words(line) >= 4 and not is_code(line)


def is_finished(line: str) -> bool:
    ending = _FINISHED.search(line[-12:])
    # A footnote number may follow a full stop, but "version 2.1" ends no sentence.
    return bool(ending) and not re.search(r"\d\W{1,3}\d+$", line[-12:])


def starts_in_lower_case(line: str) -> bool:
    return bool(_LOWER_WORD.match(line[:_ENDS]))


def leads_on(line: str) -> bool:
    """No sentence or list item ends this way."""
    token = last_token(line)
    return token in _LEADING_ON or (token.endswith((",", "-")) and len(token) > 1)


def breaks_mid_sentence(line: str, following: str) -> bool:
    if not is_prose(line) or is_code(following):
        return False
    return leads_on(line) or (not is_finished(line) and starts_in_lower_case(following))


def is_listed(line: str) -> bool:
    """A line of a listing, which keeps its neighbours on the next line."""
    if is_code(line) or is_value(first_token(line)):
        return not (is_prose(line) and is_finished(line))
    return count_words(line) < 6 and is_value(last_token(line)) and not is_finished(line)


def listing_kind(lines: list[str]) -> BlockKind:
    return "code" if 4 * sum(map(is_code, lines)) >= len(lines) else "table"


def is_heading(line: str) -> bool:
    tokens = line[:_ENDS].split()
    return (
        0 < len(tokens) <= 9
        and (line[0].isupper() or line[0].isdigit())
        and count_words(line) > 0
        and not (is_finished(line) or leads_on(line) or is_listed(line) or line.endswith(";"))
    )
