"""The formats that there are."""

from typing import NamedTuple


class Format(NamedTuple):
    """`module` is the one in this package that writes it; `filters` are those it takes."""

    module: str
    suffix: str
    media_type: str
    description: str
    filters: tuple[str, ...] = ()


FORMATS = {
    "json": Format("native", ".json", "application/json", "The merged graph, in full"),
    "stix": Format("stix", ".stix.json", "application/stix+json;version=2.1", "A STIX 2.1 bundle"),
    "misp": Format("misp", ".misp.json", "application/json", "A MISP event for each report"),
    "navigator": Format(
        "navigator", ".layer.json", "application/json", "An ATT&CK Navigator layer", ("domain",)
    ),
    "csv": Format("spreadsheet", ".csv", "text/csv", "A spreadsheet of facts and quotes"),
    "blocklist": Format(
        "blocklist",
        ".txt",
        "text/plain",
        "Indicators, one a line",
        ("types", "max_age", "min_sources"),
    ),
    "graphml": Format(
        "graphml", ".graphml", "application/graphml+xml", "For Gephi, yEd and Cytoscape"
    ),
    "neo4j": Format("neo4j", ".zip", "application/zip", "Files for neo4j-admin import"),
}


def format_of(file_name: str) -> str:
    """The format whose suffix a file has, or else json."""
    fitting = [name for name, known in FORMATS.items() if file_name.lower().endswith(known.suffix)]
    return max(fitting, key=lambda name: len(FORMATS[name].suffix), default="json")
