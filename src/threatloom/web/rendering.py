"""Templates, and the filters that make a report's words safe to show."""

import re
from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import Any
from urllib.parse import urlencode

from fastapi import Request
from fastapi.responses import HTMLResponse
from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from threatloom.extract.indicators import defang_text
from threatloom.model import ontology
from threatloom.model.defang import defang
from threatloom.model.facts import fact_id
from threatloom.model.plurals import count
from threatloom.model.report import TLP_LEVELS

FAMILIES = {
    "actor": "Actors and campaigns",
    "malware": "Malware and tools",
    "technique": "Techniques",
    "flaw": "Vulnerabilities",
    "indicator": "Indicators",
    "target": "Organisations, sectors and places",
    "other": "Software and the rest",
}
"""Node types that share a colour."""
_FAMILY_OF = dict.fromkeys(ontology.INDICATOR_TYPES, "indicator") | {
    kind: family
    for family, kinds in {
        "actor": "threat_actor campaign",
        "malware": "malware tool",
        "technique": "technique tactic",
        "flaw": "vulnerability cve",
        "target": "organization sector location",
    }.items()
    for kind in kinds.split()
}
_ACRONYMS = {"ipv4": "IPv4", "ipv6": "IPv6", "aes_key": "AES key"} | {
    kind: kind.upper() for kind in ("url", "cve", "md5", "sha1", "sha256", "sha512")
}
# These would hide text, or turn "gpj.exe" into "exe.jpg".
_INVISIBLE = re.compile("[\x00-\x08\x0b\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def family(node_type: str) -> str:
    return _FAMILY_OF.get(node_type, "other")


def words(term: str) -> str:
    return _ACRONYMS.get(term) or term.replace("_", " ")


def visible(text: str) -> str:
    return _INVISIBLE.sub("\ufffd", text)


@lru_cache(maxsize=4096)
def prose(text: str) -> str:
    """A report's words as they are shown: addresses defanged."""
    return visible(defang_text(text))


def label(node: Any) -> str:
    """The name of a report's node, a merged one or a summary."""
    if node.type in ontology.INDICATOR_TYPES:
        return visible(defang(node.type, node.name))
    return prose(node.name or node.id)


def emphasised(text: str, names: Iterable[str] = ()) -> Markup:
    """Prose in which the words that start with one of these names stand out."""
    wanted = sorted({re.escape(prose(name)) for name in names if name}, key=len, reverse=True)
    pieces = re.split(rf"(?<!\w)({'|'.join(wanted) or '(?!)'})", prose(text), flags=re.IGNORECASE)
    bold = Markup("<b>{}</b>")
    return Markup().join(bold.format(p) if n % 2 else p for n, p in enumerate(pieces))


def cited(text: str) -> Markup:
    """An answer in which each [1] leads to its quote."""
    link = Markup('<a class="badge" href="#c{0}">{0}</a>')
    pieces = re.split(r"\[([0-9]{1,3})\]", prose(text))
    return Markup().join(link.format(p) if n % 2 else p for n, p in enumerate(pieces))


def url(path: str, **query: Any) -> str:
    given = {key: value for key, value in query.items() if value or value == 0}
    return f"{path}?{urlencode(given, doseq=True)}".removesuffix("?")


_templates = Environment(
    loader=PackageLoader("threatloom.web"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_templates.filters |= {
    f.__name__: f for f in (cited, count, emphasised, fact_id, family, label, prose, words)
}
_templates.globals |= {
    "url": url, "ontology": ontology, "FAMILIES": FAMILIES, "TLP_LEVELS": TLP_LEVELS
}  # fmt: skip


def render(
    request: Request, template: str, context: Mapping[str, Any], status: int = 200
) -> HTMLResponse:
    def here(**changes: Any) -> str:
        """This page's address, with some parameters changed."""
        query = {key: request.query_params.getlist(key) for key in request.query_params}
        return url(request.url.path, **query | changes)

    page = _templates.get_template(template).render(context, request=request, here=here)
    return HTMLResponse(page, status)


def compile_templates() -> None:
    for name in _templates.list_templates():
        _templates.get_template(name)
