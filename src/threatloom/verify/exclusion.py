"""Which claims leave no room for another value. An actor that uses one tool may use another."""

import re

_ONE_EVENT = re.compile(
    r"\b(?:first|earliest|original(?:ly)?|debut|beg[aiu]n|started|opened|ended|emerged|appeared"
    r"|founded|discovered|disclosed|announce\w+|released|patched|arrested|leaked|shut down|came in"
    r"|catalogued|tracked as|identifier|based in|total\w*|main(?:ly)?|most(?:ly)?|primarily)\b",
    re.IGNORECASE,
)
_NAME = r"(?P<name>[A-Z][\w-]*(?: [A-Z][\w-]*){0,2})"
_IDENTIFIES = [
    re.compile(pattern)
    for pattern in (
        rf"^The .+ (?:was|is|were|are) (?:the |tracked (?:by \w+ )?as )?{_NAME}"
        r"(?: [a-z]+){0,3}\.?$",
        rf"^The .+ (?:(?:run|carried out|conducted|coined) by|work of|attributed to)"
        rf" (?:the )?{_NAME}",
        rf"^{_NAME} (?:is|was) (?:the (?:\w+ ){{1,2}})?(?:that|who|behind|responsible)\b",
        rf"\b(?:written|coded) in (?:the )?{_NAME}",
    )
]
_HAS_EVER = re.compile(
    r"\bha(?:s|ve) (?:also )?(?:been )?(?:included|used|deployed|delivered|distributed|targeted"
    r"|attacked|exploited|installed|sent|spread|dropped|seen)\b"
)
_DOES = re.compile(
    r"(?:also )?(?:(?:us|leverag|abus)(?:es?|ed)|(?:deploy|deliver|target|attack|exploit|install"
    r"|employ|download)(?:s|ed)?|drop(?:s|ped)|relie[sd] on)\b"
)
_DENIAL = re.compile(r"\b(?:not|no|never|nor|only|solely|exclusively|always)\b|n[’']t\b")
_ANOTHER_NAME = re.compile(r"\b(?:also|aka|alias\w*|another|known as|called)\b")


def is_of_one_event(claim: str) -> bool:
    """A thing that happens once has one date, one size and one place."""
    return bool(_ONE_EVENT.search(claim))


def is_open(claim: str, subject: str) -> bool:
    """Whether it says only that the subject uses or targets something, which excludes nothing."""
    _, found, rest = claim.partition(f"{subject} ")
    is_plain = _HAS_EVER.search(claim) or (found and _DOES.match(rest))
    return bool(is_plain) and not (is_denial(claim) or is_of_one_event(claim) or identified(claim))


def is_of_any_time(claim: str) -> bool:
    return bool(_HAS_EVER.search(claim))


def is_denial(sentence: str) -> bool:
    return bool(_DENIAL.search(sentence))


def identified(claim: str) -> str | None:
    """The name that the claim gives as the only answer: who did that, or what that payload was."""
    found = next(filter(None, (pattern.search(claim) for pattern in _IDENTIFIES)), None)
    return found["name"] if found and not _ANOTHER_NAME.search(claim) else None
