"""Files, folders, standard input and web addresses to reports."""

from threatloom.read.characters import decode
from threatloom.read.formats import read_bytes
from threatloom.read.language import looks_english
from threatloom.read.sources import expand, holds_graphs, read_graphs, read_source

__all__ = [
    "decode",
    "expand",
    "holds_graphs",
    "looks_english",
    "read_bytes",
    "read_graphs",
    "read_source",
]
