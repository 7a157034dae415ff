"""How large an input may be. Each limit is well above real use; past it, a file is refused."""

MEGABYTE = 1_000_000

FILE_BYTES = 100 * MEGABYTE
TEXT_CHARACTERS = 10_000_000
MARKUP_BYTES = 20 * MEGABYTE
UNPACKED_BYTES = 300 * MEGABYTE
PAGES = 2_000
NESTING = 500
DOWNLOAD_SECONDS = 60


class Unreadable(Exception):
    """Why a file cannot be read. The caller, who knows its name, turns this into an InputError."""


def refuse_above(limit: int, size: int, unit: str) -> None:
    if size > limit:
        raise Unreadable(f"is over the limit of {limit:,} {unit}")
