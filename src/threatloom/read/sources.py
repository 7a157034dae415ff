"""Where reports come from: files, folders, standard input and addresses that the user names."""

import os
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

from pydantic import ValidationError

from threatloom.model.errors import InputError
from threatloom.model.graph import ReportGraph
from threatloom.model.report import Report
from threatloom.read import limits
from threatloom.read.characters import decode
from threatloom.read.formats import read_bytes
from threatloom.read.limits import Unreadable

SUFFIXES = frozenset(".pdf .html .htm .xhtml .docx .md .markdown .txt .text .json .jsonl".split())


def expand(paths: Iterable[str | os.PathLike[str]]) -> Iterator[str]:
    """Replace each folder by the reports in it; anything else stays as given."""
    for path in map(os.fspath, paths):
        yield from _walk(path) if Path(path).is_dir() else [path]


def _walk(top: str) -> Iterator[str]:
    for folder, _, names in sorted(os.walk(top)):
        yield from (str(Path(folder, n)) for n in sorted(names) if Path(n).suffix.lower() in SUFFIXES)


def read_source(source: str) -> list[Report]:
    return read_bytes(_load(source), source)


def read_graphs(source: str) -> Iterator[ReportGraph | InputError]:
    for number, line in enumerate(decode(_load(source)).split("\n"), start=1):
        if line.strip():
            try:
                yield ReportGraph.model_validate_json(line)
            except ValidationError as error:
                yield InputError(f"{source}:{number}", error.errors()[0]["msg"])


def _load(source: str) -> bytes:
    try:
        if source == "-":
            return sys.stdin.buffer.read(limits.FILE_BYTES + 1)
        with Path(source).open("rb") as file:
            return file.read(limits.FILE_BYTES + 1)
    except (OSError, Unreadable) as error:
        raise InputError(source, str(error)) from error
