"""An entity's profile, and a table of looked-up indicators."""

import textwrap
from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import PurePath

from threatloom.cli.terminal import Cell, quoted, say, styled, table
from threatloom.cli.views.report import byline, hedged, section
from threatloom.extract.indicators import parse_indicator
from threatloom.model.defang import defang
from threatloom.model.merged import Link, MergedEdge, Profile, ReportInfo, Support
from threatloom.model.plurals import count
from threatloom.model.report import marking
from threatloom.read.shapes import is_finished

_QUOTE_WIDTH = 220
Reports = Mapping[str, ReportInfo]


def excerpt(support: Support, reports: Reports | None = None) -> Cell:
    """The first sentence, and who wrote it."""
    if not support.evidence:
        return ""
    # A heading names a thing without saying anything of it.
    quote = max(support.evidence, key=lambda quote: is_finished(quote.text))
    words = textwrap.shorten(quoted(quote.text), _QUOTE_WIDTH, placeholder=" …")
    author = reports[support.report].author if reports else PurePath(support.source).name
    return styled(f'"{words}" {author}', "dim")


def why(link: Link) -> str:
    return f"{link.signal} {link.score:.2f}: {link.reason}"


def print_profile(profile: Profile, limit: int) -> None:
    node, graph = profile.node, profile.graph
    nodes, reports = graph.nodes(), {report.id: report for report in graph.reports}
    own = profile.own_reports()
    facts = (
        node.type,
        node.catalog_id,
        node.title,
        marking(node.tlp),
        f"id {node.id}",
    )
    say(styled(node.label, "bold underline"), styled("  " + ", ".join(filter(None, facts)), "dim"))
    say(f"{count(len(own), 'report')}, {count(node.sources, 'independent source')}.")
    dated = [report for report in own if report.published] or own
    ends = {"First": dated[0], "Last": dated[-1]} if len(dated) > 1 else {"In": dated[0]}
    table((end, report.label, styled(byline(report), "dim")) for end, report in ends.items())
    say(excerpt(node.members[0], reports), indent=2)

    if node.aliases:
        users: dict[str, dict[str, None]] = {name: {} for name in (node.name, *node.aliases)}
        for member in node.members:
            users.setdefault(member.name, {})[reports[member.report].author] = None
        section(
            "Names", [(name, _few(list(by)) or "given as an alias") for name, by in users.items()]
        )
    section("Merged because", _link_rows(node.reasons(), reports), lead=1)
    section("Related, not merged", _link_rows(graph.links, reports), limit, lead=1)

    groups: dict[str, list[MergedEdge]] = defaultdict(list)
    edges = sorted((*graph.relations, *graph.attachments), key=MergedEdge.rank)
    for edge in sorted(edges, key=lambda edge: nodes[edge.object].type == "other"):
        words = edge.relation.replace("_", " ")
        if edge.relation != "alias_of":
            groups[words.capitalize() if edge.subject == node.id else f"What {words} it"].append(
                edge
            )
    for title, edges in sorted(groups.items()):
        # A phrase never merges, so several reports may each bring the same one.
        best: dict[str, MergedEdge] = {}
        for edge in edges:
            end = nodes[edge.object if edge.subject == node.id else edge.subject]
            best.setdefault(hedged(end.label, edge.hedge), edge)
        rows = [
            (label, count(edge.sources, "source"), excerpt(_firmest(edge), reports))
            for label, edge in best.items()
        ]
        section(_TITLES.get(title, title), rows, limit, lead=2)
    say()


_TITLES = {
    "Takes part in": "Techniques",
    "What takes part in it": "Used by",
    "What attributed to it": "Attributed to it",
    "What variant of it": "Variants",
    "What located in it": "Located in it",
    "What mitigated by it": "Mitigates",
    "What associated with it": "Associated with it",
    "What related to it": "Related to it",
}


def print_sightings(found: Mapping[str, Sequence[Profile]]) -> None:
    rows: list[tuple[Cell, ...]] = []
    for query, profiles in found.items():
        for profile in profiles:
            node, own = profile.node, profile.own_reports()
            dated = [report for report in own if report.published] or own
            first, last = (f"{r.published or ''} {r.author}".strip() for r in (dated[0], dated[-1]))
            graph = profile.graph
            sure = {end for e in graph.relations if not e.hedge for end in (e.subject, e.object)}
            ties = [
                e.name + ("" if e.id in sure else " (hedged)")
                for e in graph.entities
                if e.id != node.id and e.type != "other"
            ]
            rows.append(
                (node.label, str(node.sources), first, last, (node.tlp or "").upper(), _few(ties))
            )
        if not profiles:
            shown = defang(*indicator) if (indicator := parse_indicator(query)) else query
            rows.append((styled(shown, "dim"), "0", styled("not in the store", "dim"), "", "", ""))
    headers = "indicator", "sources", "first report", "last report", "TLP", "tied to"
    table(rows, *headers, indent=0, lead=1)


def _firmest(edge: MergedEdge) -> Support:
    return min(edge.support, key=lambda said: bool(said.hedge))


def _few(items: Sequence[str], most: int = 4) -> str:
    return ", ".join(items[:most]) + (f" and {len(items) - most} more" if len(items) > most else "")


def _link_rows(links: Sequence[Link], reports: Reports) -> list[tuple[Cell, ...]]:
    rows: list[tuple[Cell, ...]] = []
    for link in links:
        reason = styled(why(link))
        if link.support:
            reason.append("\n").append(excerpt(link.support[0], reports))
        rows.append(((" = " if link.status == "merged" else " ~ ").join(link.names), reason))
    return rows
