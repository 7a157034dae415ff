"""Reads gold labels and systems' outputs, telling the formats apart by their fields."""

import csv
import json
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from threatloom.audit.corpus import Cluster, Corpus, Document, Item, Triple, document_id, from_graph
from threatloom.audit.vocabulary import entity_type
from threatloom.model.errors import InputError, first_fault
from threatloom.model.graph import ReportGraph
from threatloom.read import decode, limits, tables
from threatloom.read.tables import Row

Json = dict[str, Any]

_COLUMN_NAMES = {
    "sub": "subject", "head": "subject", "rel": "relation", "predicate": "relation",
    "obj": "object", "tail": "object", "doc": "document", "doc_id": "document",
    "document_id": "document", "file_name": "document", "file": "document", "report": "document",
}  # fmt: skip
_ENDS = ("subject", "relation", "object")


def read_corpus(path: Path, *, gold: bool = False) -> Corpus:
    """A file, or a folder of them. CTIKG's CSV holds both sides, hence `gold`."""
    files = [path]
    if path.is_dir():
        files = [
            f for f in sorted(path.glob("[!.]*")) if f.suffix.lower() in (".json", ".jsonl", ".csv")
        ]
    documents: list[Document] = []
    clusters: list[Cluster] = []
    for file in files:
        with explaining(file):
            text = read_text(file)
            if not text.lstrip().startswith(("{", "[")):
                documents += _table(read_rows(text), gold)
                continue
            for record in _records(text):
                if "reports" in record:
                    group = _beacon(record, file.stem)
                    documents += group.documents
                    clusters += group.clusters
                else:
                    documents.append(_document(record, file.stem))
    if not documents:
        raise InputError(str(path), "holds no documents")
    return Corpus(path.stem or path.resolve().name, tuple(documents), tuple(clusters))


def read_clusters(path: Path, system: Corpus) -> tuple[Cluster, ...]:
    """The merges in the file that `export --format json` writes, over the system's own nodes."""
    ids = {document.source: document.id for document in system.documents}
    with explaining(path):
        merged = json.loads(read_text(path))
        clusters = tuple(
            frozenset((ids[m["source"]], m["id"]) for m in node["members"] if m["source"] in ids)
            for node in (*merged["entities"], *merged.get("iocs", ()))
        )
    if not any(clusters):
        raise InputError(str(path), f"holds none of the reports of {system.name}")
    return clusters


def read_text(path: Path) -> str:
    limits.refuse_above(limits.GRAPH_FILE_BYTES, path.stat().st_size, "bytes")
    return decode(path.read_bytes()).removeprefix("\ufeff")


def read_rows(text: str) -> list[Row]:
    return tables.read_rows(text, _COLUMN_NAMES)


@contextmanager
def explaining(path: Path) -> Iterator[None]:
    """Turns whatever goes wrong with a file's contents into a message that names it."""
    try:
        yield
    except OSError as error:
        raise InputError(str(path), str(error.strerror).lower()) from error
    except ValidationError as error:
        raise InputError(str(path), first_fault(error)) from error
    except KeyError as error:
        raise InputError(str(path), f"a record lacks the field {error}") from error
    except (limits.Unreadable, ValueError, csv.Error) as error:
        raise InputError(str(path), str(error)) from error
    except (TypeError, AttributeError, IndexError, RecursionError) as error:
        raise InputError(str(path), "is in none of the formats that audit reads") from error


def _records(text: str) -> Iterator[Json]:
    """One JSON value, a list of them, or one to a line."""
    decoder, position = json.JSONDecoder(), 0
    start = re.compile(r"\S")
    while match := start.search(text, position):
        value, position = decoder.raw_decode(text, match.start())
        yield from value if isinstance(value, list) else [value]


def _document(record: Json, stem: str) -> Document:
    if "report" in record:
        return from_graph(ReportGraph.model_validate(record))
    if "explicit_triplets" in record:  # CTINexus
        entities = [
            (name, entity.get("entity_type"))
            for entity in record.get("entities", [])
            for name in [entity["entity_name"], *entity.get("mentions", [])]
        ]
        edges = [[edge[end] for end in _ENDS] for edge in record["explicit_triplets"]]
    else:  # GRID
        entities = [(entity["name"], entity.get("type")) for entity in record.get("entities", [])]
        edges = [[edge[end] for end in ("sub", "rel", "obj")] for edge in record["relations"]]
    types = {str(name): entity_type(label) for name, label in entities}
    triples = (
        Triple(subject, relation, target, types.get(subject), types.get(target))
        for subject, relation, target in (map(str, edge) for edge in edges)
    )
    name = document_id(record["file_name"]) if "file_name" in record else stem
    return Document(name, str(record.get("text", "")), tuple(triples), _items(types))


def _table(rows: list[Row], gold: bool) -> list[Document]:
    if rows and "ground_truth" in rows[0]:
        column = "ground_truth" if gold else "yi_final"
        return [
            Document(f"sentence-{number}", row["sentence"], _bracketed(row[column]))
            for number, row in enumerate(rows, start=1)
        ]
    if rows and not set(_ENDS) <= rows[0].keys():
        raise ValueError("a table of triples needs the headings subject, relation and object")
    by_document: dict[str, list[Triple]] = defaultdict(list)
    for row in rows:
        triples = by_document[document_id(row.get("document") or "document")]
        if any(row[end] for end in _ENDS):  # A bare document name says that it has no triples.
            types = (entity_type(row.get(f"{end}_type")) for end in ("subject", "object"))
            triple = Triple(
                row["subject"], row["relation"], row["object"], next(types), next(types)
            )
            triples.append(triple._replace(evidence=row.get("evidence", "")))
    return [
        Document(name, "", tuple(triples), _items(_end_types(triples)))
        for name, triples in by_document.items()
    ]


def _end_types(triples: list[Triple]) -> dict[str, str | None]:
    return {t.subject: t.subject_type for t in triples} | {t.object: t.object_type for t in triples}


def _items(types: Mapping[str, str | None]) -> tuple[Item, ...]:
    return tuple(Item(name, name, kind) for name, kind in types.items())


def _bracketed(cell: str) -> tuple[Triple, ...]:
    """CTIKG writes [subject, relation, object], and leaves commas inside them unquoted."""
    lists = (found.split(",") for found in re.findall(r"\[([^\[\]]+)\]", cell))
    return tuple(
        Triple(parts[0].strip(), ",".join(parts[1:-1]).strip(), parts[-1].strip())
        for parts in lists
    )


def _beacon(group: Json, stem: str) -> Corpus:
    documents: list[Document] = []
    members: dict[tuple[str, ...], tuple[str, str]] = {}
    for report in group["reports"]:
        name = f"{stem}-{report['id']}"
        items: dict[str, list[Item]] = {"entities": [], "iocs": []}
        for kind, listed in items.items():
            for number, (label, spelling, _, techniques) in enumerate(report[kind]):
                item = Item(
                    f"{kind[0]}{number}", spelling, entity_type(label), frozenset(techniques)
                )
                listed.append(item)
                members[report["id"], label, spelling] = name, item.id
        sentences = (report["sentences"][n] for n in sorted(report["sentences"], key=int))
        text = "\n\n".join(" ".join(sentence.split()) for sentence in sentences)
        nodes = tuple(items["entities"]), tuple(items["iocs"]), frozenset(report["techniques"])
        documents.append(Document(name, text, (), *nodes))
    clusters = (
        frozenset(members[key] for key in map(tuple, cluster) if key in members)
        for cluster in group.get("clusters", [])
    )
    return Corpus(stem, tuple(documents), tuple(clusters))
