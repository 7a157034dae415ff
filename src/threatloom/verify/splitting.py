"""Cut a sentence into its claims, only where its grammar leaves no doubt about the parts."""

import re
from collections.abc import Sequence

MOST_CLAIMS = 6
LONGEST_REPEATED = 170
_ADVERBS = r"(?:(?:also|then|later|now|still|often|\w+ly) )?"
_AUXILIARY = r"(?:has|have|had|is|are|was|were|can|does|did)\b"
_VERBS = (
    "use target exploit deploy deliver drop install steal encrypt send download collect create"
    " execute run spread demand disable delete load inject attack operate communicate exfiltrate"
    " leak publish establish gain move hide contact fetch launch abuse impersonate harvest"
).split()
_PAST = (
    r"[a-z]{2,}(?<!e)ed|stole|sent|ran|went|left|took|came|made|became|began|kept|got|hid|sold|gave"
    r"|brought|built|wrote|lost|broke|hit"
)
_VERB = rf"{_ADVERBS}(?:{_AUXILIARY}|(?:{'|'.join(_VERBS)})s\b|(?:{_PAST})\b(?! by\b))"
_OPENING = r"(?:(?:In|On|By|Since|During|As of) [^,]{3,40}, )?"
_NEXT_PREDICATE = re.compile(rf",? (?:and|but) (?={_VERB} \S+ \S+|{_VERB} [A-Z])")
_EMBEDS = re.compile(r"\b(?:that|which|who|whose|when|if|because|while|not|never|no|said)\b|n't")
_JOINT = re.compile(
    r"\b(?:between|together|jointly|combin\w+|mix\w*|only|not|no|either|whether|most|mostly|mainly"
    r"|primarily|chiefly|two|three|four|five)\b",
    re.IGNORECASE,
)
_POINTS_BACK = re.compile(r"\b(?:them|there|it|that|those|same)\b")
_NEXT_CLAUSE = re.compile(r"; (?:however, |and )?|, (?:and|but|while|whereas) (?=[A-Z]|it |they )")


def split(sentence: str, names: Sequence[str]) -> list[str]:
    """`names` are those that the sentence spells. A sentence that is not cut is its one claim."""
    name = "|".join(map(re.escape, sorted(names, key=len, reverse=True))) or "(?!)"
    claims = [sentence.rstrip(". ")]
    for cut in (_clauses, _asides, _predicates, _pairs, _lists):
        claims = [part for claim in claims for part in cut(claim, f"(?:{name})")]
    is_cut = 1 < len(claims) <= MOST_CLAIMS
    return [f"{claim[0].upper()}{claim[1:]}." for claim in claims] if is_cut else [sentence]


def opens_with_name(sentence: str) -> bool:
    """A first word is capitalised anyway; it is a name if it stands alone as a singular subject."""
    return bool(
        re.match(rf"\S+[A-Z\d]|\w+ [A-Z][a-z]+ {_VERB}|\w+(?<!s)(?:['’]s | {_VERB})", sentence)
    )


def _clauses(text: str, name: str) -> list[str]:
    """ "A uses X; B uses Y", and "A uses X, and it drops Y"."""
    first, *rest = _NEXT_CLAUSE.split(text)
    subject = re.match(rf"{_OPENING}({name}) {_VERB}", first)
    if subject:
        rest = [re.sub(r"^(?:it|they)\b", lambda _: subject[1], clause) for clause in rest]
    are_whole = subject and all(re.match(rf"{name} {_VERB}", clause) for clause in rest)
    return [first, *rest] if are_whole else [text]


def _asides(text: str, name: str) -> list[str]:
    """ "A, a Russian group, uses X", and "A uses X, which drops Y"."""
    if aside := re.match(
        rf"({_OPENING})({name}), (?:which|who|(?=an? |the ))([^,]+), ({_VERB}.+)", text
    ):
        opening, subject, said, rest = aside.groups()
        verb = "" if said.startswith(" ") else " is "
        return [f"{opening}{subject} {rest}", f"{subject}{verb}{said}"]
    if trailing := re.fullmatch(
        rf"(.+?(?<! and) ({name})), which (?!are|were|have)({_VERB}[^,]+)", text
    ):
        return [trailing[1], f"{trailing[2]} {trailing[3]}"]
    return [text]


def _predicates(text: str, name: str) -> list[str]:
    """ "A targets banks and uses X". After "that" or "which", the second verb may not be A's."""
    first, *rest = _NEXT_PREDICATE.split(text)
    phrase = r"The (?:[\w'-]+ ){1,3}?"
    subject = re.match(rf"{_OPENING}(?:{name} |{phrase})(?={_VERB} \S)", first) or re.match(
        r"The [^,]+? (?=(?:was|were|is|are) \S)", first
    )
    if not subject or not rest or _POINTS_BACK.search(" ".join(rest)):
        return [text]
    predicate = first[subject.end() :]
    if any(map(_EMBEDS.search, [predicate, *rest[:-1]])):
        return [text]
    parts = [_finite(part, predicate) for part in rest]
    return [first, *(subject[0] + part for part in parts)] if all(parts) else [text]


def _finite(part: str, first: str) -> str:
    """The second predicate, able to stand alone; or nothing if it may be a mere participle."""
    if not (past := re.match(rf"{_ADVERBS}(?:{_PAST})\b", part)):
        return part
    if perfect := re.match(rf"ha(?:s|ve|d) (?={_ADVERBS}(?:\w+ed|stolen)\b)", first):
        return perfect[0] + part
    if re.match(r"(?:was|were) ", first):
        is_passive = re.match(r" (?:by|in|out|to|with|as|on|at|from|public)\b", part[past.end() :])
        return "" if is_passive else part
    is_adjective = re.search(r"(?:ed|en)$", first)
    return part if re.match(rf"{_ADVERBS}(?:{_PAST})\b", first) and not is_adjective else ""


def _pairs(text: str, name: str) -> list[str]:
    """ "A poses both as X and as Y", and "not only X but also Y"."""
    pair = re.fullmatch(r"(.+?) not (?:only|just) (.+?),? but also (.+)", text) or re.fullmatch(
        r"(.+?) both ((as|in|for|to|with|through|by|against|on) .+?) and (\3 .+)", text
    )
    if not pair:
        return [text]
    return [f"{pair[1]} {half}" for half in (pair[2], pair.groups()[-1])]


def _lists(text: str, name: str) -> list[str]:
    """ "A uses X, Y and Z", where the list ends the sentence and all of its items are names."""
    item = rf"{name}(?: \d[\d.]*)?"
    found = re.search(rf"(?<=[a-z] )(?:both )?({item}(?:, {item}){{0,9}},? and {item})$", text)
    if not found or len(text) > LONGEST_REPEATED or _JOINT.search(text):
        return [text]
    opening = text[: found.start()]
    # The article of "in the Netherlands and Belgium" is the first item's alone.
    first, *rest = re.split(r",? and |, ", found[1])
    return [opening + first, *(opening.removesuffix("the ") + each for each in rest)]
