"""Whether a value is an indicator or only a benign mention."""

import ipaddress
import re
from typing import NamedTuple

from threatloom.extract.indicators import known
from threatloom.extract.indicators.context import Context
from threatloom.extract.indicators.mention import Mention

_PLACEHOLDER_HOST = re.compile(
    r"(?:^|\.)(?:example|redacted|contoso|(?:your|my|victim|target)?-?(?:domain|company|site)|victim|x{3,})"
    r"\.(?:com|net|org)$"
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
        is_address = ":" in first.host or first.host.replace(".", "").isdigit()
        return (_weigh_address if is_address else _weigh_host)(mentions, context)
    if first.type in ("file_name", "file_path"):
        return _weigh_file(mentions, context)
    if first.type in ("md5", "sha1", "sha256", "sha512") and known.is_stock_hash(first.value):
        return _benign("the hash of an empty or stock file")
    return LIKELY if first.type in ("registry_key", "mutex", "aes_key") else CERTAIN


def _weigh_address(mentions: list[Mention], context: Context) -> Verdict:
    address = ipaddress.ip_address(mentions[0].host)
    if not address.is_global or address.is_multicast:
        return _benign("a private or reserved address")
    if known.is_resolver(mentions[0].host):
        return _benign("a public DNS resolver")
    return CERTAIN if any(mention.defanged for mention in mentions) else LIKELY


def _weigh_host(mentions: list[Mention], context: Context) -> Verdict:
    kind, host = mentions[0].type, mentions[0].host
    if _PLACEHOLDER_HOST.search(host):
        return _benign("a placeholder")
    path = mentions[0].value.partition(host)[2].strip("/")
    is_whole_site = kind != "email" and not path
    if is_whole_site and known.is_famous(host):
        return _benign("a widely used site")
    if any(mention.defanged for mention in mentions):
        if any(context.section(mention) == "indicators" for mention in mentions):
            return CERTAIN
        if any(map(context.is_called_innocent, mentions)):
            return _benign("the text calls it legitimate")
        if is_whole_site and known.is_popular(host):
            return _benign("a widely used site")
        return CERTAIN
    return _weigh_live(mentions, context, is_whole_site)


def _weigh_live(mentions: list[Mention], context: Context, is_whole_site: bool) -> Verdict:
    """A value that the author did not defang: a link for the reader, or an indicator left raw."""
    kind, host = mentions[0].type, mentions[0].host
    if context.is_publishers(host):
        return _benign("the publisher's own address")
    if known.is_research_site(host):
        return _benign("a link to security research")
    told = [m for m in mentions if context.section(m) != "references" and not context.is_cited(m)]
    if not told:
        return _benign("a reference for the reader")
    is_listed = any(context.section(mention) == "indicators" for mention in told)
    is_accused = is_listed or any(map(context.is_hostile, told))
    if not is_listed and any(map(context.is_called_innocent, told)):
        return _benign("the text calls it legitimate")
    if kind != "email" and known.is_popular(host):
        may_be_abused = known.is_open_to_all(host) and not is_whole_site and not context.defangs
        return PLAUSIBLE if may_be_abused and is_accused else _benign("a widely used site")
    if context.defangs and not is_accused:
        return _benign("left live in a report that defangs its indicators")
    return LIKELY if is_accused else PLAUSIBLE


def _weigh_file(mentions: list[Mention], context: Context) -> Verdict:
    value = mentions[0].value.lower()
    folder, _, name = value.rpartition("\\")
    if value in known.PRODUCT_NAMES:
        return _benign("a product's name")
    if known.STOCK_PATH.fullmatch(value):
        return _benign("a folder or file of the operating system")
    if name in known.SYSTEM_FILES and (not folder or known.SYSTEM_FOLDER.fullmatch(folder)):
        return _benign("a folder or file of the operating system")
    return LIKELY if any(context.section(mention) == "indicators" for mention in mentions) else PLAUSIBLE
