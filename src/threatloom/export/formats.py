"""The formats that there are."""

from typing import NamedTuple


class Format(NamedTuple):
    """`module` is the one in this package that writes it; `filters` are those it takes."""

    module: str
    suffix: str
    media_type: str
    filters: tuple[str, ...] = ()


FORMATS = {
    "json": Format("native", ".json", "application/json"),
    "stix": Format("stix", ".stix.json", "application/stix+json;version=2.1"),
    "misp": Format("misp", ".misp.json", "application/json"),
    "navigator": Format("navigator", ".layer.json", "application/json", ("domain",)),
    "csv": Format("spreadsheet", ".csv", "text/csv"),
    "blocklist": Format("blocklist", ".txt", "text/plain", ("types", "max_age", "min_sources")),
    "graphml": Format("graphml", ".graphml", "application/graphml+xml"),
    "neo4j": Format("neo4j", ".zip", "application/zip"),
}
