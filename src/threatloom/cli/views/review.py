"""The merge queue."""

from collections.abc import Sequence

from threatloom.cli.terminal import say, styled, table
from threatloom.cli.views.profile import excerpt, why
from threatloom.loom.review import Doubt

_ID_LENGTH = 8


def print_doubts(doubts: Sequence[Doubt]) -> None:
    for link, sides in doubts:
        say(styled(link.id[:_ID_LENGTH], "cyan"), "  ", styled(" ~ ".join(link.names), "bold"))
        say(why(link), indent=2)
        for support in link.support[:1]:
            say(excerpt(support), indent=2)
        table((side.name, styled(side.type, "dim"), excerpt(side.members[0])) for side in sides)
        say()
    if doubts:
        say("Decide with ", styled("threatloom review accept ID", "cyan"), " or reject ID.")
    else:
        say("No merge is waiting for review.")
