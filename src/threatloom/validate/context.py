"""What the checks may consult: the report's own text, the catalogue and the accepted nodes."""

from bisect import bisect_left, bisect_right
from dataclasses import dataclass, field
from functools import cached_property

from threatloom.catalog import Catalog, name_key
from threatloom.model.graph import Fact, Node
from threatloom.model.report import Report, Span, in_order
from threatloom.read.sentences import split_sentences


@dataclass
class Context:
    report: Report
    catalog: Catalog
    imported: bool
    nodes: dict[str, Node] = field(default_factory=dict)
    _mentions: dict[str, tuple[Span, ...]] = field(default_factory=dict)

    def quote(self, fact: Fact) -> str:
        return "\n".join(map(self.report.quote, fact.evidence))

    def locate(self, name: str) -> tuple[Span, ...]:
        """Whole-word mentions. Short names must match in case too, lest "US" find "us"."""
        return tuple(self.report.spelt(name, any_case=len(name) > 3))

    def position(self, node_id: str, edge: Fact) -> int | None:
        """Where the edge's evidence first mentions the node, if it does."""
        node = self.nodes[node_id]
        if node_id not in self._mentions:
            self._mentions[node_id] = in_order(node.evidence)
        mentions = self._mentions[node_id]
        for span in edge.evidence:
            first = bisect_left(mentions, span.start, key=lambda mention: mention.start)
            for mention in mentions[max(first - 1, 0) : first + 1]:
                if mention.overlaps(span):
                    return mention.start
        for span in edge.evidence:
            offset = self.report.quote(span).lower().find(node.name.lower())
            if offset >= 0 and len(name_key(node.name)) > 3:
                return span.start + offset
        return None

    def shared_sentence(self, first: str, second: str) -> Span | None:
        """The first sentence that mentions both nodes."""
        if shared := (self._holders[first] & self._holders[second]) - {-1}:
            start, end = self._sentences[min(shared)]
            return Span(start=start, end=end)
        return None

    @cached_property
    def _sentences(self) -> list[tuple[int, int]]:
        return split_sentences(self.report.text)

    @cached_property
    def _holders(self) -> dict[str, set[int]]:
        """The numbers of the sentences that mention each node."""
        starts = [start for start, _ in self._sentences]
        return {
            node_id: {bisect_right(starts, span.start) - 1 for span in node.evidence}
            for node_id, node in self.nodes.items()
        }
