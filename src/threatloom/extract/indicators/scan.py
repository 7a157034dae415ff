"""Every mention in a text, each stretch of text read once."""

import re
from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator
from operator import attrgetter

from threatloom.extract.indicators import digests, labelled, names, paths, urls
from threatloom.extract.indicators.hosts import NAME
from threatloom.extract.indicators.known import is_sandbox
from threatloom.extract.indicators.mention import Mention
from threatloom.extract.indicators.refang import Refanged

# Prose is skipped at the speed of a character search: only words that hold one of these are read.
_PUNCTUATED = re.compile(r"[.:/\\](?:(?<=\\)|[^\s\"”’),])\S*")
_OPENING = re.compile(r"[\w<\[{%$~\\/]")
_SHAPES = re.compile(
    rf"(?P<url>{urls.SCHEME})"
    r"|(?<=\]\()(?P<relative_link>[./][^\s)]*)"
    rf"|(?<![A-Za-z0-9])(?:(?P<registry>{paths.REGISTRY_ROOT})|(?P<windows>{paths.WINDOWS_ROOT})"
    rf"|(?P<unix>{paths.UNIX_PATH})|(?P<email>[A-Za-z0-9][A-Za-z0-9_.+%-]{{0,63}}+@{NAME})"
    rf"|(?P<ipv6>{names.IPV6}))"
    rf"|(?P<name>{NAME})"
)
_READERS: dict[str | None, Callable[[Refanged, re.Match[str]], Mention | None]] = {
    "url": urls.read_url,
    "relative_link": lambda view, match: None,
    "registry": paths.read_registry_key,
    "windows": paths.read_windows_path,
    "unix": paths.read_unix_path,
    "email": names.read_email,
    "ipv6": names.read_ipv6,
    "name": names.read_dotted_name,
}
_position = attrgetter("start", "end")


def scan(view: Refanged) -> list[Mention]:
    """In order of position. A label outranks a shape, and a URL or a path the hash inside it."""
    text = view.text
    named = sorted({*labelled.find_keys(text), *labelled.find_mutexes(text)}, key=_position)
    shaped = list(_outside(named, _read_words(view)))
    opaque = [m for m in shaped if m.type != "file_name" and not is_sandbox(m.host)]
    hashes = list(_outside(opaque, _outside(named, digests.find_hashes(text))))
    return sorted([*named, *shaped, *hashes, *digests.find_cves(text)], key=_position)


def _outside(taken: list[Mention], mentions: Iterable[Mention]) -> Iterator[Mention]:
    starts = [mention.start for mention in taken]
    for mention in mentions:
        nearest = bisect_left(starts, mention.end) - 1
        if nearest < 0 or taken[nearest].end <= mention.start:
            yield mention


def _read_words(view: Refanged) -> Iterator[Mention]:
    text, cursor = view.text, 0
    while word := _PUNCTUATED.search(text, cursor):
        gap = max(text.rfind(" ", cursor, word.start()), text.rfind("\n", cursor, word.start()))
        cursor = max(cursor, gap + 1)
        while opening := _OPENING.search(text, cursor, word.end()):
            cursor = opening.end()
            if not (match := _SHAPES.match(text, opening.start())):
                continue
            if mention := _READERS[match.lastgroup](view, match):
                yield mention
                cursor = mention.end
            elif match.lastgroup in ("name", "relative_link"):
                cursor = match.end()
            elif match.lastgroup == "unix":
                cursor = text.rindex("/", *match.span()) + 1
        cursor = max(cursor, word.end())
