"""Every mention in a text, each stretch of text read once."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator

from threatloom.extract.indicators import digests, network, paths
from threatloom.extract.indicators.known import is_sandbox
from threatloom.extract.indicators.mention import Mention
from threatloom.extract.indicators.refang import Refanged

# Prose is skipped at the speed of a character search: only words that hold one of these are read.
_PUNCTUATED = re.compile(r"[.:/\\](?:(?<=\\)|[^\s\"”’),])\S*")
_START = re.compile(
    rf"""(?P<url>{network.SCHEME})|(?<![A-Za-z0-9])(?:(?P<registry>{paths.REGISTRY_ROOT})"""
    rf"""|(?P<windows>{paths.WINDOWS_ROOT})|(?<![\w/.<*\]}}-])(?P<unix>{paths.UNIX_ROOT})"""
    rf"""|(?P<email>[A-Za-z0-9][A-Za-z0-9_.+%-]{{0,63}}+@{network.NAME})|(?P<ipv6>{network.IPV6}))"""
    rf"""|(?P<name>{network.NAME})"""
)
_NEXT = re.compile(r"[\w<\[{%$~\\/]")


def scan(view: Refanged) -> list[Mention]:
    text = view.text
    labelled = [*digests.find_keys(text), *digests.find_mutexes(text)]
    labelled = sorted(set(labelled), key=_position)
    structured = list(_outside(labelled, _read_words(view)))
    hashes = _outside(labelled, digests.find_hashes(text))
    hashes = _outside([m for m in structured if not _names_a_sample(m)], hashes)
    hashes = list(hashes)
    structured = list(_outside(hashes, (m for m in structured if m.type == "file_name"))) + [m for m in structured if m.type != "file_name"]
    return sorted([*labelled, *structured, *hashes, *digests.find_cves(text)], key=_position)


def _position(mention: Mention) -> tuple[int, int]:
    return mention.start, mention.end


def _names_a_sample(mention: Mention) -> bool:
    """Whether a hash inside it is a file's: a sandbox's link, or a sample saved under its hash."""
    return mention.type == "file_name" or is_sandbox(mention.host)


def _outside(taken: list[Mention], mentions: Iterable[Mention]) -> Iterator[Mention]:
    starts = [mention.start for mention in taken]
    for mention in mentions:
        nearest = bisect_right(starts, mention.end - 1) - 1
        if nearest < 0 or taken[nearest].end <= mention.start:
            yield mention


def _read_words(view: Refanged) -> Iterator[Mention]:
    text, cursor = view.text, 0
    while word := _PUNCTUATED.search(text, cursor):
        gap = max(text.rfind(" ", cursor, word.start()), text.rfind("\n", cursor, word.start()))
        cursor = max(cursor, gap + 1)
        while opening := _NEXT.search(text, cursor, word.end()):
            cursor = opening.end()
            if match := _START.match(text, opening.start()):
                if mention := _read(view, match):
                    yield mention
                    cursor = mention.end
                elif match.lastgroup == "name":
                    cursor = match.end()
        cursor = max(cursor, word.end())


def _read(view: Refanged, match: re.Match[str]) -> Mention | None:
    match match.lastgroup:
        case "url":
            return network.read_url(view, match)
        case "registry":
            return paths.read_registry_key(view.text, match)
        case "windows":
            return paths.read_windows_path(view.text, match)
        case "unix":
            return paths.read_unix_path(view.text, match)
        case "email":
            return network.read_email(view, match)
        case "ipv6":
            return network.read_ipv6(view, match)
        case _:
            return network.read_dotted_name(view, match)
