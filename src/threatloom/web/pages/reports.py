"""The list of reports, and one report beside its facts."""

from collections import Counter
from typing import Annotated, Literal

from fastapi import APIRouter, Query, Request, Response

from threatloom.consolidate.revision import nodes_ever, recorded_fact
from threatloom.extract.indicators import parse_indicator
from threatloom.model.facts import AnyFact, every_fact, fact_id, kind_of
from threatloom.model.graph import Entity, Indicator
from threatloom.model.ontology import ENTITY_TYPES, INDICATOR_TYPES
from threatloom.model.report import Span
from threatloom.store.facts import Quoter
from threatloom.web.parameters import Page, Store, Words
from threatloom.web.rendering import family, render
from threatloom.web.views.document import lay_out

router = APIRouter()
PAGE = 50
Tab = Literal["entity", "ioc", "technique", "relation", "rejected", "add"]


@router.get("/")
def reports(request: Request, loom: Store, q: Words = "", page: Page = 1) -> Response:
    shown, matching = loom.latest(q.strip(), (page - 1) * PAGE, PAGE)
    totals: Counter[str] = Counter()
    for kind, number in loom.counts().items():
        totals[family(kind)] += number
    context = {
        "q": q,
        "stored": loom.latest(limit=0)[1],
        "sources": loom.source_count(),
        "totals": totals,
        "reports": shown,
        "page": page,
        "pages": -(-matching // PAGE),
        "actors": loom.nodes(types=["threat_actor", "campaign"], limit=6),
        "malware": loom.nodes(types=["malware", "tool"], limit=6),
        "waiting": loom.doubt_count(),
    }
    return render(request, "reports.html", context)


@router.get("/reports/{report}")
def report(
    request: Request,
    loom: Store,
    report: str,
    tab: Tab = "entity",
    fact: str = "",
    at: Annotated[str, Query(pattern=r"^([0-9]{1,9}-[0-9]{1,9})?$")] = "",
    name: Words = "",
) -> Response:
    """`at` is a span to go to. With `name`, it is the selection that a new fact is made from."""
    graph, decided = loom.report_graph(report), loom.decided(report)
    facts = sorted(every_fact(graph), key=_reading_order)
    chosen = next((each for each in facts if fact_id(each) == fact), None)
    tabs: dict[str, list[AnyFact]] = {"entity": [], "ioc": [], "technique": [], "relation": []}
    for each in facts:
        tabs[_tab(each)].append(each)
    records = [(n, record, recorded_fact(record)) for n, record in enumerate(graph.rejected)]
    start, _, end = at.partition("-")
    merged = loom.merged_id(report, fact) if chosen else None
    context = {
        "info": loom.report(report),
        "graph": graph,
        # Choosing a fact replaces only the panel, however long the text is.
        "paragraphs": [] if request.headers.get("x-parts") == "panel" else lay_out(graph),
        "nodes": nodes_ever(graph),
        "tabs": tabs,
        "tab": _tab(chosen) if chosen else tab,
        "chosen": chosen,
        "merged": merged,
        "decided": decided,
        "records": sorted(records, key=lambda r: (r[1].rule != "analyst", r[1].action != "reject")),
        "kind_of": kind_of,
        "quote": Quoter(graph.report.text),
        "at": Span(start=int(start), end=int(end)) if at else None,
        "name": name.strip(),
        "indicator": parse_indicator(name),
    }
    return render(request, "report.html", context)


def _tab(fact: AnyFact) -> str:
    return kind_of(fact).replace("attachment", "relation")


def _reading_order(fact: AnyFact) -> tuple[int, int]:
    start = min((span.start for span in fact.evidence), default=0)
    if isinstance(fact, Entity | Indicator):
        return (*ENTITY_TYPES, *INDICATOR_TYPES).index(fact.type), start
    return int(kind_of(fact) == "attachment"), start
