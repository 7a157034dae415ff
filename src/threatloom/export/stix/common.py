"""What all our STIX objects share: ids, times, markings and the extension."""

from datetime import date
from typing import Any

from threatloom.export.streaming import Json, given, stable_uuid
from threatloom.model.merged import MergedFact
from threatloom.model.report import Tlp, marking

# Admiralty's "probably true", "possibly true" and "doubtful". OpenCTI reads none as "confirmed".
STATED, HEDGED, DOUBTFUL = 70, 50, 30

_MARKINGS: dict[Tlp, str] = {
    "clear": "marking-definition--613f2e26-407d-48c7-9eca-b8e91df99dc9",
    "green": "marking-definition--34098fce-860f-48ae-8e50-ebd3cc5e41da",
    "amber": "marking-definition--f88d31f6-486f-44da-b317-01333bde0b82",
    "amber+strict": "marking-definition--939a9414-2ddd-4d32-a0cd-375ea402b003",
    "red": "marking-definition--5e57c739-391a-4eb3-b6be-7d15ca92d5ed",
}
_TLP_2 = "extension-definition--60a3c5c5-0d10-413e-aab3-9e08dde9e88d"
_UNDATED, _DEFINED = date(1970, 1, 1), date(2026, 1, 1)
_PROPERTIES = {
    "x_threatloom_confidence": "how sure the extractor is, from 0 to 1",
    "x_threatloom_hedge": "the author's word of doubt",
    "x_threatloom_sources": "how many independent sources agree",
    "x_threatloom_relation": "the relation in Threatloom's ontology",
    "x_threatloom_time": "the year, month or day that the report gives the fact",
    "x_threatloom_other_names": "merged names that are not certain enough to be aliases",
    "x_opencti_aliases": "aliases, where STIX has no property for them",
    "x_opencti_location_type": "Country, Region or Position",
    "x_opencti_main_observable_type": "what an indicator matches",
}


def identifier(kind: str, *key: str) -> str:
    return f"{kind}--{stable_uuid(kind, *key)}"


PRODUCER = identifier("identity", "threatloom")
_EXTENSION = identifier("extension-definition", "threatloom")


def timestamp(day: date | None) -> str:
    return f"{(day or _UNDATED).isoformat()}T00:00:00.000Z"


def marking_refs(tlp: Tlp | None) -> list[str]:
    return [_MARKINGS[tlp]] if tlp else []


def stix_object(
    stix_id: str, tlp: Tlp | None, first: date | None, last: date | None = None, **fields: Any
) -> Json:
    """Times come from the reports and never from the clock, so an export can be repeated."""
    item = given(
        type=stix_id.partition("--")[0],
        spec_version="2.1",
        id=stix_id,
        created=timestamp(first),
        modified=timestamp(last or first),
        **fields,
        object_marking_refs=marking_refs(tlp),
    )
    if not _PROPERTIES.keys().isdisjoint(item):
        item["extensions"] = {_EXTENSION: {"extension_type": "toplevel-property-extension"}}
    return item


def fact_object(stix_id: str, fact: MergedFact, **fields: Any) -> Json:
    shared: Json = {
        "created_by_ref": PRODUCER,
        "confidence": STATED,
        "x_threatloom_confidence": round(fact.confidence, 3),
        "x_threatloom_sources": fact.sources,
    }
    days = fact.first_reported, fact.last_reported
    return stix_object(stix_id, fact.tlp, *days, **shared | fields)


def preamble() -> list[Json]:
    extension = stix_object(
        _EXTENSION,
        None,
        _DEFINED,
        created_by_ref=PRODUCER,
        name="Threatloom properties",
        description="Keeps the extractor's certainty, the author's hedge and corroboration apart.",
        schema="; ".join(f"{name}: {meaning}" for name, meaning in _PROPERTIES.items()),
        version="1.0.0",
        extension_types=["toplevel-property-extension"],
        extension_properties=list(_PROPERTIES),
    )
    producer = stix_object(PRODUCER, None, _DEFINED, name="Threatloom", identity_class="system")
    return [producer, extension]


def marking_definition(tlp: Tlp) -> Json:
    """The standard's own object, unchanged. It has no AMBER+STRICT, and calls CLEAR "white"."""
    shared = {"type": "marking-definition", "spec_version": "2.1", "id": _MARKINGS[tlp]}
    if tlp == "amber+strict":
        return shared | {
            "created": timestamp(date(2022, 10, 1)),
            "name": marking(tlp),
            "extensions": {_TLP_2: {"extension_type": "property-extension", "tlp_2_0": tlp}},
        }
    level = tlp.replace("clear", "white")
    return shared | {
        "created": timestamp(date(2017, 1, 20)),
        "name": f"TLP:{level.upper()}",
        "definition_type": "tlp",
        "definition": {"tlp": level},
    }
