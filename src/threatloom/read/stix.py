"""STIX 2.1 reports: the description, then the objects that the report refers to, as text."""

import json
import re
from collections.abc import Iterator
from typing import Any

from pydantic import BaseModel, ConfigDict, ValidationError

from threatloom.model.errors import first_fault
from threatloom.model.report import Tlp, strictest
from threatloom.read import limits
from threatloom.read.characters import one_line
from threatloom.read.dates import find_date
from threatloom.read.document import Document, Part, listing, table_row
from threatloom.read.limits import Unreadable, refuse_above
from threatloom.read.marking import find_marking
from threatloom.read.plain import read_plain

# The standard's own markings, which a bundle may refer to without including them.
_MARKINGS: dict[Tlp, str] = {
    "clear": "613f2e26-407d-48c7-9eca-b8e91df99dc9 94868c89-83c2-464b-929b-a1a8aa3c8487",
    "green": "34098fce-860f-48ae-8e50-ebd3cc5e41da bab4a63c-aed9-4cf5-a766-dfca5abac2bb",
    "amber": "f88d31f6-486f-44da-b317-01333bde0b82 55d920b0-5e8b-4f79-9ee9-91f868d9b421",
    "amber+strict": "826578e1-40ad-459f-bc73-ede076f81f37 939a9414-2ddd-4d32-a0cd-375ea402b003",
    "red": "5e57c739-391a-4eb3-b6be-7d15ca92d5ed e828b379-4e03-4974-9ac4-e53a884c97c1",
}
_LEVELS = {f"marking-definition--{i}": tlp for tlp, ids in _MARKINGS.items() for i in ids.split()}
_COMPARED_VALUE = re.compile(r"(?<![!<>])= ?'((?:[^'\\]|\\.)*+)'")
_NAMED_TYPES = frozenset(
    "threat-actor intrusion-set campaign malware tool attack-pattern vulnerability "
    "infrastructure".split()
)


class _Object(BaseModel):
    """The properties that hold text, across all types of STIX object."""

    model_config = ConfigDict(defer_build=True)

    type: str
    id: str = ""
    name: str | None = None
    description: str | None = None
    published: str | None = None
    created_by_ref: str | None = None
    object_refs: list[str] = []
    object_marking_refs: list[str] = []
    granular_markings: list[dict[str, Any]] = []
    external_references: list[dict[str, Any]] = []
    labels: list[str] = []
    definition: dict[str, Any] = {}
    aliases: list[str] = []
    pattern: str = ""
    value: Any = None
    hashes: dict[str, str] = {}
    source_ref: str = ""
    target_ref: str = ""
    relationship_type: str = ""


def read_stix(text: str) -> list[Document]:
    objects = _objects(text)
    by_id = {item.id: item for item in objects if item.id}
    reports = [item for item in objects if item.type == "report"]
    if not reports:
        raise Unreadable("JSON that holds no STIX report object")
    documents, size = [], 0
    for report in reports:
        documents.append(_document(report, by_id))
        size += sum(len(part.text) for part in documents[-1].parts)
        refuse_above(limits.MARKUP_BYTES, size, "characters in one bundle's reports")
    return documents


def _objects(text: str) -> list[_Object]:
    refuse_above(limits.MARKUP_BYTES, len(text), "characters of JSON")
    try:
        data = json.loads(text)
        items = data.get("objects", [data]) if isinstance(data, dict) else data
        items = items if isinstance(items, list) else []
        return [_Object.model_validate(i) for i in items if isinstance(i, dict) and "type" in i]
    except ValidationError as error:
        raise Unreadable(f"invalid STIX: {first_fault(error)}") from error
    except ValueError as error:
        raise Unreadable(f"invalid JSON: {error}") from error
    except RecursionError as error:
        raise Unreadable(f"over the limit of {limits.NESTING} levels of nesting") from error


def _document(report: _Object, by_id: dict[str, _Object]) -> Document:
    members = [by_id[ref] for ref in dict.fromkeys(report.object_refs) if ref in by_id]
    passages = [report.description, *(text for m in members for text in _passages(m, by_id))]
    parts = [Part("heading", one_line(report.name or ""))]
    parts += read_plain("\n\n".join(filter(None, passages))).parts
    if rows := [one_line(row) for member in members for row in _indicator_rows(member)]:
        parts += [Part("heading", "Indicators of compromise"), listing("table", rows)]
    creator = by_id.get(report.created_by_ref or "")
    return Document(
        parts,
        title=report.name,
        publisher=creator.name if creator else None,
        published=find_date(report.published or ""),
        tlp=strictest(level for item in (report, *members) for level in _markings(item, by_id)),
    )


def _passages(item: _Object, by_id: dict[str, _Object]) -> Iterator[str | None]:
    if item.type in _NAMED_TYPES and item.name:
        ids = [str(ref.get("external_id")) for ref in item.external_references]
        cited = "".join(f" ({id_})" for id_ in ids if re.fullmatch(r"T\d{4}(\.\d{3})?", id_))
        yield f"# {item.name}{cited}"
        if aliases := [alias for alias in item.aliases if alias != item.name]:
            yield f"{item.name} is also known as {', '.join(aliases)}."
    source, target = by_id.get(item.source_ref), by_id.get(item.target_ref)
    if source and target and source.name and target.name and source.type != "indicator":
        yield f"{source.name} {item.relationship_type.replace('-', ' ')} {target.name}."
    if item.type not in ("indicator", "identity", "report"):
        yield item.description


def _indicator_rows(item: _Object) -> Iterator[str]:
    compared = (re.sub(r"\\(.)", r"\1", value) for value in _COMPARED_VALUE.findall(item.pattern))
    for value in (*compared, item.value, *item.hashes.values()):
        if isinstance(value, str):
            yield table_row([value, (item.description or "")[:300]])


def _markings(item: _Object, by_id: dict[str, _Object]) -> Iterator[Tlp | None]:
    granular = [str(marking.get("marking_ref")) for marking in item.granular_markings]
    labels = list(item.labels)
    for ref in item.object_marking_refs + granular:
        yield _LEVELS.get(ref)
        if marking := by_id.get(ref):
            labels += [marking.name or "", f"TLP:{marking.definition.get('tlp')}"]
    yield find_marking("", labels)
