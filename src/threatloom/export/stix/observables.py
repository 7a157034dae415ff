"""Indicators as cyber-observable objects, under the ids that the standard prescribes."""

import base64
import json
import re
import uuid
from typing import Any

from threatloom.export.streaming import Json
from threatloom.export.wording import uri

_NAMESPACE = uuid.UUID("00abedb4-aa42-466c-9c01-fed23315a9b7")
# The observable's type, and OpenCTI's name for it.
_VALUES = {
    "ipv4": ("ipv4-addr", "IPv4-Addr"),
    "ipv6": ("ipv6-addr", "IPv6-Addr"),
    "domain": ("domain-name", "Domain-Name"),
    "url": ("url", "Url"),
    "email": ("email-addr", "Email-Addr"),
}
_HASHES = {"md5": "MD5", "sha1": "SHA-1", "sha256": "SHA-256", "sha512": "SHA-512"}
_PATH = re.compile(r"(.*[\\/])(.*)", re.DOTALL)
# Attackers use names that STIX's schemas refuse: `_` in a host, `<port>`, an apostrophe in mail.
_HOST = r"(?:[a-z0-9](?:[a-z0-9-]{0,61}[a-z0-9])?\.?)++"
_WELL_FORMED = {
    "domain": re.compile(rf"(?!(?:.*\.)?(?!xn)[^.]{{2}}--){_HOST}"),
    "email": re.compile(rf"[\w.+-]+@{_HOST}", re.ASCII),
    "url": re.compile(r"[^/]+//(?:[^/?#@]*@)?(?:\[[0-9a-f:.]+\]|[^/?#:@\[]*)(?::\d*)?(?:[/?#].*)?"),
}


def observables(kind: str, value: str) -> list[Json]:
    """The observable, after any folder that it refers to; or nothing, if STIX cannot hold it."""
    value = uri(value) if kind == "url" else value
    if kind in _WELL_FORMED and not _WELL_FORMED[kind].fullmatch(value):
        return []
    if kind in _VALUES:
        return [_observable(_VALUES[kind][0], value=value)]
    if kind in _HASHES:
        return [_observable("file", hashes={_HASHES[kind]: value})]
    if kind == "registry_key":
        return [_observable("windows-registry-key", key=value)]
    if kind == "aes_key":
        payload = base64.b64encode(value.encode()).decode()
        return [_observable("artifact", payload_bin=payload) | {"mime_type": "text/plain"}]
    if kind == "file_path" and (path := _PATH.fullmatch(value)):
        is_root = len(path[1]) == 1 or path[1][-2] == ":"
        folder = _observable("directory", path=path[1] if is_root else path[1][:-1])
        if not path[2]:
            return [folder]
        return [folder, _observable("file", name=path[2], parent_directory_ref=folder["id"])]
    return [_observable("mutex" if kind == "mutex" else "file", name=value)]


def detection(kind: str, value: str) -> Json:
    """An indicator's properties, for an address or a hash."""
    observable, opencti = _VALUES.get(kind, ("file", "StixFile"))
    field = f"hashes.'{_HASHES[kind]}'" if kind in _HASHES else "value"
    literal = value.replace("\\", "\\\\").replace("'", "\\'")
    return {
        "pattern": f"[{observable}:{field} = '{literal}']",
        "pattern_type": "stix",
        "indicator_types": ["malicious-activity"],
        "x_opencti_main_observable_type": opencti,
    }


def _observable(kind: str, **identifying: Any) -> Json:
    canonical = json.dumps(identifying, sort_keys=True, separators=(",", ":"), ensure_ascii=False)
    stix_id = f"{kind}--{uuid.uuid5(_NAMESPACE, canonical)}"
    return {"type": kind, "spec_version": "2.1", "id": stix_id, **identifying}
