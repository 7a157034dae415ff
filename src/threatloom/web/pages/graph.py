"""Pages on the merged graph: entities, the drawing, the matrix, the queue and the log."""

from collections.abc import Iterable
from typing import Annotated

from fastapi import APIRouter, Query, Request, Response

from threatloom.loom import Loom, Scope
from threatloom.model.decision import Decision
from threatloom.model.merged import NodeSummary, ReportInfo, Support
from threatloom.model.ontology import ENTITY_TYPES, INDICATOR_TYPES, NodeType
from threatloom.web.parameters import Blank, Limit, Page, Store, Words
from threatloom.web.rendering import render
from threatloom.web.views import network
from threatloom.web.views.matrix import matrix
from threatloom.web.views.profile import Dossier

router = APIRouter()
Position = Annotated[int, Query(ge=0, le=100_000)]
_LOG_PAGE = 100


@router.get("/entities")
def entities(
    request: Request,
    loom: Store,
    type: Annotated[NodeType | None, Blank] = "threat_actor",
    q: Words = "",
    limit: Limit = 120,
) -> Response:
    counts = loom.counts()
    types = [type] if type else []
    context = {
        "type": type,
        "q": q,
        "limit": limit,
        "counts": {
            t: counts[t] for t in (*ENTITY_TYPES, "technique", *INDICATOR_TYPES) if t in counts
        },
        "nodes": loom.nodes(types=types, containing=q.strip(), limit=limit + 1),
    }
    return render(request, "entities.html", context)


@router.get("/entities/{name:path}")
def entity(request: Request, loom: Store, name: str, all: str = "") -> Response:
    """`all` names the one section that is not cut short."""
    profiles = loom.profiles(name, edges=False)
    node = profiles[0].node
    context = {
        "dossier": Dossier(loom, profiles[0], all),
        "namesakes": [profile.node for profile in profiles[1:]],
        "technique": loom.catalog.technique(node.id) if node.type == "technique" else None,
        "all": all,
    }
    return render(request, "entity.html", context)


@router.get("/graph")
def graph(
    request: Request, loom: Store, selection: Annotated[network.Selection, Query()]
) -> Response:
    if not any(selection.node):
        selection.node = [node.id for node in _leading(loom)[:1]]
    context = {
        "selection": selection,
        "network": network.Network(loom, selection) if selection.node else None,
        "width": network.WIDTH,
        "most_open": network.MOST_OPEN,
    }
    return render(request, "graph.html", context)


@router.get("/matrix")
def techniques(
    request: Request,
    loom: Store,
    entity: Annotated[tuple[str, ...], Query(max_length=2)] = (),
    report: str = "",
) -> Response:
    entities = list(filter(None, entity))[: 1 if report else 2]
    context = {"matrix": matrix(loom, entities, [report], Scope()), "leading": _leading(loom)}
    return render(request, "matrix.html", context)


@router.get("/queue")
def queue(request: Request, loom: Store, at: Position = 0) -> Response:
    waiting = loom.doubt_count()
    at = max(min(at, waiting - 1), 0)
    doubts = loom.doubts(6, at)
    links = loom.links_between(*doubts[0].link.nodes) if doubts else ()
    members = [member for doubt in doubts[:1] for side in doubt.sides for member in side.members]
    context = {
        "waiting": waiting,
        "at": at,
        "doubts": doubts,
        "links": links,
        "reports": _reports(loom, [*members, *(said for link in links for said in link.support)]),
        "recent": [decision for decision in loom.decisions() if decision.sides][:-6:-1],
    }
    return render(request, "queue.html", context)


@router.get("/decisions")
def decisions(request: Request, loom: Store, page: Page = 1) -> Response:
    made = loom.decisions()[::-1]
    shown = made[(page - 1) * _LOG_PAGE : page * _LOG_PAGE]
    context = {
        "decisions": shown,
        "page": page,
        "pages": -(-len(made) // _LOG_PAGE),
        "reports": _reports(loom, shown),
    }
    return render(request, "decisions.html", context)


def _reports(loom: Loom, citing: Iterable[Support | Decision]) -> dict[str, ReportInfo]:
    scope = Scope(frozenset(each.report for each in citing if each.report))
    return {report.id: report for report in loom.reports(scope)}


def _leading(loom: Loom) -> list[NodeSummary]:
    """Somewhere to start."""
    return loom.nodes(types=["threat_actor"], limit=6) or loom.nodes(limit=6)
