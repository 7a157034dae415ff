"""The merge queue, and what was rejected from a report."""

from collections.abc import Sequence

from threatloom.cli.terminal import quoted, say, styled, table
from threatloom.cli.views.profile import excerpt, why
from threatloom.consolidate.revision import nodes_ever, recorded_fact
from threatloom.loom.review import Doubt
from threatloom.model.facts import edge_parts
from threatloom.model.graph import Attachment, Relation, ReportGraph, Technique

_ID_LENGTH = 8


def print_doubts(doubts: Sequence[Doubt]) -> None:
    for link, sides in doubts:
        say(styled(link.id[:_ID_LENGTH], "cyan"), "  ", styled(" ~ ".join(link.names), "bold"))
        say(why(link), indent=2)
        for support in link.support[:1]:
            say(excerpt(support), indent=2)
        rows = ((side.name, styled(side.type, "dim"), excerpt(side.members[0])) for side in sides)
        table(rows, lead=2)
        say()
    if doubts:
        say("Decide with ", styled("threatloom review accept ID", "cyan"), " or reject ID.")
    else:
        say("No merge is waiting for review.")


def print_rejected(graph: ReportGraph) -> None:
    names = {key: node.name or key for key, node in nodes_ever(graph).items()}
    rows = []
    for number, record in enumerate(graph.rejected):
        fact = recorded_fact(record)
        if isinstance(fact, Relation | Attachment):
            what = " ".join(names.get(part, part) for part in edge_parts(fact))
        elif fact:
            what = f"{fact.id if isinstance(fact, Technique) else fact.type} {fact.name}"
        else:
            continue
        rows.append((str(number), quoted(what), quoted(f"{record.rule}: {record.reason}")))
    table(rows, "no.", "fact", "why", indent=0)
    if rows:
        command = f"threatloom review restore {graph.report.id[:_ID_LENGTH]} NO"
        say("Bring one back with ", styled(command, "cyan"), ".")
    else:
        say("Nothing that could be restored was rejected.")
