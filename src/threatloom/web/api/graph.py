"""The merged graph: nodes, profiles, matrices and exports."""

import io
import json
from typing import Annotated

from fastapi import APIRouter, Query, Response

from threatloom.catalog.entries import Domain
from threatloom.export import FORMATS
from threatloom.model.merged import MergedGraph, NodeSummary, Profile
from threatloom.model.ontology import IndicatorType, NodeType
from threatloom.web.parameters import Blank, Limit, MaxTlp, Store, Visible, Words
from threatloom.web.views.matrix import Matrix, matrix

router = APIRouter()
Entities = Annotated[
    tuple[str, ...], Query(description="A name, alias, indicator or id. Repeatable.")
]
Reports = Annotated[tuple[str, ...], Query(description="A report's id or title. Repeatable.")]


@router.get("/counts")
def count_nodes(loom: Store, scope: Visible) -> dict[str, int]:
    """How many merged nodes there are of each type."""
    return loom.counts(scope)


@router.get("/nodes")
def list_nodes(
    loom: Store,
    scope: Visible,
    type: Annotated[tuple[NodeType, ...], Query()] = (),
    containing: Words = "",
    limit: Limit = 100,
) -> list[NodeSummary]:
    """Entities, indicators and techniques, the most reported first."""
    return loom.nodes(scope, types=type, containing=containing, limit=limit)


@router.get("/profiles")
def read_profiles(loom: Store, scope: Visible, name: Words) -> list[Profile]:
    """Each node of this name, alias, indicator or id, with its facts, quotes and merges."""
    return loom.profiles(name, scope)


@router.get("/graph")
def read_graph(
    loom: Store, entity: Entities = (), report: Reports = (), max_tlp: MaxTlp = None
) -> MergedGraph:
    """The merged graph: all of it, some reports' part, or some nodes with their neighbours."""
    return loom.graph(loom.scope(report, max_tlp), around=entity)


@router.get("/matrix")
def read_matrix(loom: Store, scope: Visible, entity: Entities = (), report: Reports = ()) -> Matrix:
    """Techniques by tactic, for entities and reports side by side or for the whole store."""
    return matrix(loom, entity, report, scope)


@router.get("/export", response_class=Response)
def download_export(
    loom: Store,
    format: Annotated[str, Query(json_schema_extra={"enum": list(FORMATS)})] = "json",
    entity: Entities = (),
    report: Reports = (),
    max_tlp: MaxTlp = None,
    type: Annotated[tuple[IndicatorType, ...], Query(description="For a blocklist.")] = (),
    max_age: Annotated[int | None, Blank, Query(description="For a blocklist, in days.")] = None,
    min_sources: Annotated[int | None, Blank, Query(description="For a blocklist.")] = None,
    domain: Annotated[Domain | None, Blank, Query(description="For a Navigator layer.")] = None,
) -> Response:
    """The same graph as a file for another tool. `X-Warnings` lists what had to be left out."""
    file = io.BytesIO()
    warnings = loom.export_to(
        file,
        format,
        loom.scope(filter(None, report), max_tlp),
        around=filter(None, entity),
        types=type,
        max_age=max_age,
        min_sources=min_sources,
        domain=domain,
    )
    headers = {
        "Content-Disposition": f'attachment; filename="threatloom{FORMATS[format].suffix}"',
        "X-Warnings": json.dumps([warning[:300] for warning in warnings[:10]]),
    }
    return Response(file.getvalue(), headers=headers, media_type=FORMATS[format].media_type)
