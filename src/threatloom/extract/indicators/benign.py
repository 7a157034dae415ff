"""Whether a value is an indicator or only a benign mention."""

import ipaddress
import re
from typing import NamedTuple

from threatloom.extract.indicators import known
from threatloom.extract.indicators.context import Context
from threatloom.extract.indicators.hosts import host_type
from threatloom.extract.indicators.mention import Mention
from threatloom.model.ontology import HASH_TYPES

_PLACEHOLDER_HOST = re.compile(
    r"(?:^|\.)(?:example|redacted|contoso|victim|x{3,}"
    r"|(?:your|my|victim|target)?-?(?:domain|company|site))\.(?:com|net|org)$"
)


class Verdict(NamedTuple):
    confidence: float
    benign_because: str = ""


CERTAIN, LIKELY, PLAUSIBLE = Verdict(0.99), Verdict(0.9), Verdict(0.7)


def _benign(reason: str) -> Verdict:
    return Verdict(0, reason)


def weigh(mentions: list[Mention], context: Context) -> Verdict:
    """One verdict for all the mentions of a value."""
    first = mentions[0]
    if not (mentions := [mention for mention in mentions if not mention.lookalike]):
        return _benign(first.lookalike)
    if first.host:
        is_named = host_type(first.host) == "domain"
        return _weigh_host(mentions, context) if is_named else _weigh_address(mentions)
    if first.type in ("file_name", "file_path"):
        return _weigh_file(mentions, context)
    if first.type in HASH_TYPES.values() and known.is_stock_hash(first.value):
        return _benign("the hash of an empty or stock file")
    return LIKELY if first.type in ("registry_key", "mutex", "aes_key") else CERTAIN


def _weigh_address(mentions: list[Mention]) -> Verdict:
    address = ipaddress.ip_address(mentions[0].host)
    if not address.is_global or address.is_multicast:
        return _benign("a private or reserved address")
    if known.is_resolver(mentions[0].host):
        return _benign("a public DNS resolver")
    return CERTAIN if any(mention.defanged for mention in mentions) else LIKELY


def _weigh_host(mentions: list[Mention], context: Context) -> Verdict:
    first = mentions[0]
    if _PLACEHOLDER_HOST.search(first.host):
        return _benign("a placeholder")
    if known.tells_own_address(first.host) or (first.is_whole_site and known.is_famous(first.host)):
        return _benign("a widely used site")
    if not any(mention.defanged for mention in mentions) and not first.host.endswith(".onion"):
        return _weigh_live(mentions, context)
    if first.is_whole_site and not any(map(context.is_listed, mentions)):
        if any(map(context.is_called_innocent, mentions)):
            return _benign("the text calls it legitimate")
        # A popular site may hand out subdomains without any list knowing.
        is_front_door = known.front_door(first.host) == known.site_of(first.host)
        if is_front_door and known.is_popular(first.host):
            return _benign("a widely used site")
        if known.is_official(first.host):
            return _benign("a government's address")
    return CERTAIN


def _weigh_live(mentions: list[Mention], context: Context) -> Verdict:
    """A value that the author did not defang: a link for the reader, or an indicator left raw."""
    first = mentions[0]
    if context.is_publishers(first.host):
        return _benign("the publisher's own address")
    if known.is_research_site(first.host):
        return _benign("a link to security research")
    if not (told := [mention for mention in mentions if not context.is_cited(mention)]):
        return _benign("a reference for the reader")
    if any(map(context.is_called_innocent, told)):
        return _benign("the text calls it legitimate")
    if known.is_official(first.host) and not any(map(context.is_listed, told)):
        return _benign("a government's address")
    is_accused = any(context.is_listed(m) or context.is_hostile(m) for m in told)
    if first.type != "email" and known.is_popular(first.host):
        is_upload = known.is_open_to_all(first.host) and not first.is_whole_site
        is_abused = is_upload and is_accused and not context.defangs
        return PLAUSIBLE if is_abused else _benign("a widely used site")
    if context.defangs and not is_accused and not any(map(context.is_bare_item, told)):
        return _benign("left live in a report that defangs its indicators")
    return LIKELY if is_accused else PLAUSIBLE


def _weigh_file(mentions: list[Mention], context: Context) -> Verdict:
    value = mentions[0].value.lower()
    folder, _, name = value.rpartition("\\")
    if value in known.PRODUCT_NAMES:
        return _benign("a product's name")
    is_in_place = not folder or known.SYSTEM_FOLDER.fullmatch(folder)
    if known.STOCK_PATH.fullmatch(value) or (name in known.SYSTEM_FILES and is_in_place):
        return _benign("a folder or file of the operating system")
    return LIKELY if any(map(context.is_listed, mentions)) else PLAUSIBLE
