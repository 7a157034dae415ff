"""The shapes and canonical forms of addresses and domain names."""

import ipaddress
import re
from typing import Literal

from threatloom.extract.indicators.words import TOP_LEVEL_DOMAINS

# Scripts written without spaces run straight into a name, so they are no part of one.
_LETTER = r"[^\W\u0e00-\u0e7f\u2e80-\ud7ff\uff00-\uffef]"
NAME = rf"{_LETTER}++(?:(?:-++|\.){_LETTER}++)*+"
IPV4 = re.compile(r"(\d{1,3})\.(\d{1,3})\.(\d{1,3})\.(\d{1,3})(?!\d)", re.ASCII)


def canonical_address(name: str) -> str | None:
    """An IPv6 address comes in brackets, as in a URL."""
    if quad := IPV4.fullmatch(name):
        parts = [int(part) for part in quad.groups()]
        return ".".join(map(str, parts)) if max(parts) < 256 else None
    if not name.startswith("["):
        return None
    try:
        address = ipaddress.IPv6Address(name[1:-1])
    except ValueError:
        return None
    return str(address.ipv4_mapped or address)


def canonical_domain(name: str) -> str | None:
    if len(name) > 253:
        return None
    name = name.lower()
    if not name.isascii():
        try:
            name = name.encode("idna").decode()
        except UnicodeError:
            return None
    *labels, ending = name.split(".")
    is_valid = labels and ending in TOP_LEVEL_DOMAINS and max(map(len, labels)) < 64
    return name if is_valid else None


def canonical_host(name: str) -> str | None:
    return canonical_address(name) or canonical_domain(name)


def host_type(host: str) -> Literal["ipv4", "ipv6", "domain"]:
    return "ipv6" if ":" in host else "ipv4" if IPV4.fullmatch(host) else "domain"
