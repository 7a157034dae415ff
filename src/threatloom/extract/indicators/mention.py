"""One place in a text where something has the shape of an indicator."""

from typing import NamedTuple

from threatloom.model.ontology import IndicatorType


class Mention(NamedTuple):
    """Offsets are into the refanged text."""

    type: IndicatorType
    value: str
    start: int
    end: int
    host: str = ""
    defanged: bool = False
    lookalike: str = ""  # What the text shows it to be instead, such as "a version number".

    @property
    def is_whole_site(self) -> bool:
        return self.type != "email" and not self.value.partition(self.host)[2].strip("/")


def before(text: str, position: int, reach: int) -> str:
    return text[max(0, position - reach) : position]
