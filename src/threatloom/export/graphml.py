"""GraphML, for Gephi, yEd, Cytoscape and NetworkX."""

from collections.abc import Iterator
from typing import IO
from xml.sax.saxutils import escape, quoteattr

from threatloom.export import properties, wording
from threatloom.export.job import Job
from threatloom.export.streaming import Json
from threatloom.model.report import marking, strictest

_KEYS = {
    "graph": {"marking": "string"},
    "node": properties.NODE_TYPES | {"label": "string", "evidence": "string"},
    "edge": properties.EDGE_TYPES | {"label": "string"},
}


def write(job: Job, out: IO[bytes]) -> None:
    out.writelines(f"{line}\n".encode() for line in _lines(job))


def _lines(job: Job) -> Iterator[str]:
    yield '<?xml version="1.0" encoding="UTF-8"?>'
    yield '<graphml xmlns="http://graphml.graphdrawing.org/xmlns">'
    for owner, types in _KEYS.items():
        for key, kind in types.items():
            yield f'<key id="{owner}_{key}" for="{owner}" attr.name="{key}" attr.type="{kind}"/>'
    yield '<graph edgedefault="directed">'
    tlp = strictest(report.tlp for report in job.reports.values())
    yield _data("graph", {"marking": marking(tlp)})
    for node in job.nodes():
        evidence = properties.SEPARATOR.join(wording.citations(node.members, job.reports))
        data = _data("node", properties.of_node(node) | {"label": node.name, "evidence": evidence})
        yield f"<node id={quoteattr(node.id)}>{data}</node>"
    for source, target, fields in properties.edges(job):
        label = wording.hedged(fields["relation"].replace("_", " "), fields.get("hedge"))
        data = _data("edge", fields | {"label": label})
        yield f"<edge source={quoteattr(source)} target={quoteattr(target)}>{data}</edge>"
    yield "</graph></graphml>"


def _data(owner: str, fields: Json) -> str:
    texts = ((key, properties.text(value)) for key, value in fields.items())
    return "".join(f'<data key="{owner}_{k}">{escape(text)}</data>' for k, text in texts if text)
