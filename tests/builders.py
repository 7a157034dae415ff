"""Small report graphs, written briefly."""

import re

from threatloom.model.graph import Attachment, Entity, Indicator, Relation, ReportGraph, Technique
from threatloom.model.ontology import INDICATOR_TYPES
from threatloom.model.report import Report, Span


def graph(text, *, relations=(), attachments=(), source=None, **fields):
    """`graph("Moth uses Wick.", threat_actor="Moth", malware=["Wick"], publisher="Acme")`.

    A keyword that is a node type lists nodes, whose ids are their names. `relations` are
    (subject, relation, object[, hedge]) and `attachments` are (node, technique id).
    """
    metadata = {key: fields.pop(key) for key in fields.keys() & Report.model_fields}
    report = Report(source=source or "", text=text, **metadata)
    whole = (Span(start=0, end=len(text)),)
    entities, iocs = [], []
    for kind, names in fields.items():
        for name in [names] if isinstance(names, str) else names:
            spans = [Span(start=m.start(), end=m.end()) for m in re.finditer(re.escape(name), text)]
            taken = any(node.id == name for node in (*entities, *iocs))
            node = {
                "id": f"{name} {kind}" if taken else name,
                "type": kind,
                "evidence": spans or whole,
            }
            if kind in INDICATOR_TYPES:
                iocs.append(Indicator(**node, value=name))
            else:
                entities.append(Entity(**node, name=name))
    return ReportGraph(
        report=report.model_copy(update={"source": source or f"{report.id}.txt"}),
        entities=entities,
        iocs=iocs,
        techniques=[Technique(id=t, evidence=whole) for t in sorted({t for _, t in attachments})],
        attachments=[Attachment(node=n, technique=t, evidence=whole) for n, t in attachments],
        relations=[
            Relation(subject=s, relation=r, object=o, hedge=next(iter(hedge), None), evidence=whole)
            for s, r, o, *hedge in relations
        ],
    )


def clusters(loom, *scope):
    """The names of each merged entity."""
    return sorted(sorted({node.name, *node.aliases}) for node in loom.graph(*scope).entities)
