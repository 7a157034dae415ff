"""Where reports come from: files, folders, standard input and addresses that the user names."""

import os
import re
import sys
from collections.abc import Iterable, Iterator
from fnmatch import fnmatch
from pathlib import Path

from pydantic import ValidationError

from threatloom.model.errors import InputError, first_fault
from threatloom.model.graph import ReportGraph
from threatloom.model.report import Report
from threatloom.read import limits
from threatloom.read.characters import decode
from threatloom.read.formats import read_bytes
from threatloom.read.limits import Unreadable, refuse_above

SUFFIXES = frozenset(
    ".pdf .html .htm .xhtml .docx .md .markdown .adoc .txt .text .json .jsonl".split()
)
IGNORE_FILE = ".threatloomignore"

# Hidden files, Word's lock files, and what a Mac adds to an archive.
_ALWAYS_IGNORED = (".*", "~$*", "__MACOSX")
_URL = re.compile(r"https?://", re.I)
_NOT_LINES = re.compile(r"\s*+(?:\[|\{[ \r]*+\n)")


def expand(paths: Iterable[str | os.PathLike[str]]) -> Iterator[str]:
    """Replace each folder by the reports in it. One without any stays, to be reported when read."""
    for path in paths:
        name = os.fspath(path)
        # Unlike Path.is_dir, this takes an empty or overlong name for no folder.
        is_folder = name != "-" and os.path.isdir(name)  # noqa: PTH112
        found = list(_walk(Path(name), _ALWAYS_IGNORED)) if is_folder else []
        yield from found or [name]


def _walk(folder: Path, ignored: tuple[str, ...]) -> Iterator[str]:
    try:
        entries = sorted(folder.iterdir())
        if (folder / IGNORE_FILE).is_file():
            lines = decode((folder / IGNORE_FILE).read_bytes()).splitlines()
            ignored += tuple(line.strip().strip("/") for line in lines if not line.startswith("#"))
    except (OSError, Unreadable):
        yield str(folder)
        return
    # "Save page" in a browser puts a page's frames and scripts in a folder beside it.
    saved = {f"{entry.stem}_files" for entry in entries if entry.suffix.lower().startswith(".htm")}
    for entry in entries:
        if entry.name in saved or any(fnmatch(entry.name, pattern) for pattern in ignored):
            continue
        if entry.is_dir():
            yield from () if entry.is_symlink() else _walk(entry, ignored)
        elif entry.suffix.lower() in SUFFIXES and entry.is_file():
            yield str(entry)


def read_source(source: str) -> list[Report]:
    """Read a file, standard input ("-") or a web address."""
    try:
        return read_bytes(_load(source, limits.FILE_BYTES), source)
    except Unreadable as error:
        raise InputError(source, str(error)) from error


def holds_graphs(source: str) -> bool:
    return source.lower().endswith(".jsonl")


def read_graphs(source: str, data: bytes | None = None) -> Iterator[ReportGraph | InputError]:
    """The graphs that `extract --json` wrote. A bad line is an error, and the rest go on.

    Given its `data`, the source is not opened.
    """
    try:
        text = decode(_load(source, limits.GRAPH_FILE_BYTES) if data is None else data)
    except Unreadable as error:
        yield InputError(source, str(error))
        return
    if not text.strip():
        yield InputError(source, "an empty file")
    if _NOT_LINES.match(text):
        yield InputError(source, "a JSON array or indented JSON; write one graph on each line")
        return
    for number, line in enumerate(text.split("\n"), start=1):
        try:
            if line.strip():
                yield ReportGraph.model_validate_json(line)
        except ValidationError as error:
            yield InputError(source, f"line {number}: {first_fault(error, 'not a report graph')}")


def _load(source: str, limit: int) -> bytes:
    if _URL.match(source):
        from threatloom.read.download import download

        return download(source, limits.FILE_BYTES, limits.DOWNLOAD_SECONDS)
    try:
        if source == "-":
            data = sys.stdin.buffer.read(limit + 1)
        else:
            refuse_above(limit, Path(source).stat().st_size, "bytes")
            with Path(source).open("rb") as file:
                data = file.read(limit + 1)
    except IsADirectoryError as error:
        raise Unreadable("a folder with no PDF, HTML, DOCX, text or JSON file in it") from error
    except (OSError, ValueError) as error:
        raise Unreadable(str(getattr(error, "strerror", error)).lower()) from error
    refuse_above(limit, len(data), "bytes")
    return data
