"""Who stands behind a report, so that one publisher's reports count as one source."""

from urllib.parse import urlsplit

from threatloom.consolidate.forms import fold, split_words
from threatloom.consolidate.wording import RESEARCH_ARM, TRAILING, vendors

_TEAMS = {
    "talos": "cisco",
    "unit42": "paloaltonetworks",
    "securelist": "kaspersky",
    "welivesecurity": "eset",
    "fortiguard": "fortinet",
    "sentinellabs": "sentinelone",
    "insikt": "recordedfuture",
}


def origin(publisher: str | None, source: str) -> str | None:
    """Equal for "Cisco Talos", "Talos Intelligence" and "Cisco". Failing a publisher, the site."""
    if not publisher:
        is_url = source.lower().startswith(("http://", "https://")) and "[" not in source
        return (urlsplit(source).hostname or "").removeprefix("www.") or None if is_url else None
    words = [fold(word) for word in split_words(publisher)]
    for size in range(len(words), 0, -1):
        key = "".join(words[:size])
        if maker := _TEAMS.get(key) or vendors().get(key):
            return maker
    suffixes = {*RESEARCH_ARM, *TRAILING["organization"], "blog", "center", "unit"}
    while len(words) > 1 and words[-1] in suffixes:
        words.pop()
    return "".join(words) or None
