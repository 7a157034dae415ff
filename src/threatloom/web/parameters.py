"""What routes ask for."""

from typing import Annotated, Any

from fastapi import Depends, Query, Request
from pydantic import BaseModel, BeforeValidator

from threatloom.loom import Loom, Scope
from threatloom.model.report import Tlp

LONGEST_QUERY = 2000
Blank = BeforeValidator(lambda value: value or None)
"""A form sends a field that was left empty as ""."""


class Body(BaseModel, extra="forbid"):
    """A request's JSON, in which a misspelt field is an error."""


async def _loom(request: Request) -> Any:
    return request.app.state.loom


Store = Annotated[Loom, Depends(_loom)]
MaxTlp = Annotated[
    Tlp | None, Blank, Query(description="Leave out all that stricter reports contributed.")
]


async def _scope(max_tlp: MaxTlp = None) -> Scope:
    return Scope(max_tlp=max_tlp)


Visible = Annotated[Scope, Depends(_scope)]
Words = Annotated[str, Query(max_length=LONGEST_QUERY)]
Page = Annotated[int, Query(ge=1)]
Limit = Annotated[int, Query(ge=1, le=1000)]
