"""How large an input may be. Each limit is well above real use; past it, a file is refused."""

from threatloom.model.errors import ThreatloomError

MEGABYTE = 1_000_000

FILE_BYTES = 100 * MEGABYTE
GRAPH_FILE_BYTES = 250 * MEGABYTE
MARKUP_BYTES = 40 * MEGABYTE
UNPACKED_BYTES = 400 * MEGABYTE
TEXT_CHARACTERS = 10_000_000
LINES = 500_000
PAGES = 2_000
NESTING = 400
DOWNLOAD_SECONDS = 60


class Unreadable(ThreatloomError):
    """Why a file cannot be read. The caller, who knows its name, turns this into an InputError."""


def refuse_above(limit: int, size: int, unit: str) -> None:
    if size > limit:
        raise Unreadable(f"over the limit of {limit:,} {unit}")
