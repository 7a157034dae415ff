"""Lists from a passage, a page at a time.

A small model repeats itself until its list is full, and a schema's limit would cut a good list
short unseen. So a full page is followed by another, until the model runs out or repeats itself.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import TypeVar

from threatloom.engines.llm.asking import Json, compact, request
from threatloom.engines.llm.client import Client
from threatloom.engines.llm.control import can_judge
from threatloom.engines.llm.messages import Request
from threatloom.engines.llm.replies import Listing
from threatloom.engines.llm.templates import prompt
from threatloom.model.report import Tlp

L = TypeVar("L", bound=Listing)

LOCAL_PAGE, PAGE = 8, 40
"""A local server keeps the prompt and charges nothing, so there a further page costs no more."""
MOST_PAGES = 10


def listed(
    client: Client, task: str, shape: type[L], inputs: Sequence[Sequence[Json]], tlp: Tlp | None
) -> list[list[L]]:
    """The pages for each input, which is its worked examples and then the passage."""
    size = LOCAL_PAGE if client.is_local else PAGE
    # A weak model does not recover from its first repeat; a good one may slip.
    least_new = size // 2 + 1 if can_judge(client) else size
    waiting = {n: _paged(request(task, shape, *turns)[0], size) for n, turns in enumerate(inputs)}
    pages: list[list[L]] = [[] for _ in inputs]
    for _ in range(MOST_PAGES):
        found = client.ask([(asked, shape) for asked in waiting.values()], tlp)
        for (number, asked), page in zip(list(waiting.items()), found, strict=True):
            known = {entry for earlier in pages[number] for entry in earlier.entries}
            pages[number].append(page)
            new = set(page.entries) - known - {""}
            if len(page.entries) == size and len(new) >= least_new:
                turns = (*asked.turns, compact(page.model_dump()), prompt("more"))
                waiting[number] = replace(asked, turns=turns)
            else:
                del waiting[number]
    return pages


def _paged(asked: Request, size: int) -> Request:
    lists = {name: own | {"maxItems": size} for name, own in asked.schema["properties"].items()}
    return replace(asked, schema=asked.schema | {"properties": lists})
