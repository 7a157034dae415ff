"""Reports, their own graphs, and passages."""

import re
from collections import defaultdict
from collections.abc import Sequence

from threatloom.cli.terminal import Cell, quoted, say, styled, table
from threatloom.model.defang import defang
from threatloom.model.facts import fact_id
from threatloom.model.graph import ReportGraph
from threatloom.model.merged import Passage, ReportInfo
from threatloom.model.plurals import count
from threatloom.model.report import Report, marking
from threatloom.store.search import terms


def byline(report: Report | ReportInfo) -> str:
    parts = (report.publisher, report.published, marking(report.tlp))
    return ", ".join(str(part) for part in parts if part)


def section(
    title: str, rows: Sequence[Sequence[Cell]], limit: int | None = None, lead: int | None = None
) -> None:
    if rows:
        say(styled(title, "bold"))
        table(rows[:limit], lead=lead)
        if limit and len(rows) > limit:
            say(styled(f"and {len(rows) - limit} more", "dim"), indent=2)


def print_reports(reports: Sequence[ReportInfo]) -> None:
    rows = (
        (r.id, str(r.published or ""), r.publisher or "", (r.tlp or "").upper(), r.label)
        for r in reports
    )
    table(rows, "id", "published", "publisher", "TLP", "title", indent=0)
    say(count(len(reports), "report"), ".")


def print_report(graph: ReportGraph, *, with_ids: bool = False) -> None:
    report = graph.report
    say(
        styled(report.title or report.source, "bold underline"),
        styled(f"  {byline(report)}", "dim"),
    )
    name = {key: defang(node.type, node.name) for key, node in graph.nodes().items()}
    entities, actors = defaultdict(list), defaultdict(list)
    for entity in (entity for entity in graph.entities if with_ids or entity.type != "other"):
        details = ", ".join(filter(None, (entity.id if with_ids else "", entity.role)))
        entities[entity.type].append(f"{entity.name} ({details})" if details else entity.name)
    for attachment in graph.attachments:
        actors[attachment.technique].append(hedged(name[attachment.node], attachment.hedge))
    first = 0 if with_ids else 1
    section("Entities", [(styled(k, "dim"), ", ".join(v)) for k, v in sorted(entities.items())])
    section("Indicators", [(i.id, styled(i.type, "dim"), name[i.id])[first:] for i in graph.iocs])
    section(
        "Techniques",
        [
            (t.id, t.name, "cited" if t.cited else f"{t.confidence:.2f}", ", ".join(actors[t.id]))
            for t in graph.techniques
        ],
    )
    section(
        "Relations",
        [
            (
                fact_id(r),
                name[r.subject],
                styled(hedged(r.relation, r.hedge), "cyan"),
                name[r.object],
                r.time or "",
            )[first:]
            for r in graph.relations
        ],
    )
    if rejected := sum(record.action == "reject" for record in graph.rejected):
        why = f"`threatloom review rejected {report.id[:8]}`" if with_ids else "--json"
        say(styled(f"{count(rejected, 'candidate')} rejected; {why} says why.", "dim"))
    say()


def hedged(text: str, hedge: str | None) -> str:
    return f'{text} ("{hedge}")' if hedge else text


def print_passages(passages: Sequence[Passage], query: str) -> None:
    wanted = set(terms(query))
    for passage in passages:
        place = ", ".join(
            filter(None, (byline(passage.report), f"page {passage.page}" if passage.page else ""))
        )
        say(styled(passage.report.label, "bold"), styled(f"  {place}", "dim"))
        text = styled(quoted(passage.text))
        for word in re.finditer(r"\w+", text.plain):
            if wanted.intersection(terms(word[0])):
                text.stylize("bold yellow", *word.span())
        say(text, indent=2)
        say()
    if not passages:
        say("No passage holds all of those words.")
