"""One place in a text where something has the shape of an indicator."""

from typing import NamedTuple

from threatloom.model.ontology import IndicatorType

NETWORK_TYPES = frozenset({"ipv4", "ipv6", "domain", "url", "email"})


class Mention(NamedTuple):
    """Offsets are into the refanged text."""

    type: IndicatorType
    value: str
    start: int
    end: int
    host: str = ""
    defanged: bool = False
    lookalike: str = ""  # What the text shows it to be instead, such as "a version number".


def before(text: str, position: int, reach: int) -> str:
    return text[max(0, position - reach) : position]
