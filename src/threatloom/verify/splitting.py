"""Cut a sentence into its claims, only where its grammar leaves no doubt about the parts."""

import re
from collections.abc import Sequence

MOST_CLAIMS = 6
_ADVERBS = r"(?:(?:also|then|later|now|still|often|\w+ly) )?"
_AUXILIARY = r"(?:has|have|had|is|are|was|were|can|does|did)\b"
_VERBS = (
    "use target exploit deploy deliver drop install steal encrypt send download collect create"
    " execute run spread demand disable delete load inject attack operate communicate exfiltrate"
    " leak publish establish gain move hide contact fetch launch abuse impersonate harvest"
).split()
_PAST = (*(f"{verb.removesuffix('e')}ed" for verb in _VERBS), "dropped", "stole", "sent", "ran")
_VERB = rf"{_ADVERBS}(?:{_AUXILIARY}|(?:{'|'.join(_VERBS)})s\b|(?:{'|'.join(_PAST)})\b)"
_OPENING = r"(?:(?:In|On|By|Since|During|As of) [^,]{3,40}, )?"
_NEXT_PREDICATE = re.compile(rf",? (?:and|but) (?={_VERB} \S+ \S+|{_VERB} [A-Z])")
_EMBEDS = re.compile(r"\b(?:that|which|who|whose|when|if|because|while|not|never|no|said)\b|n't")
_JOINT = re.compile(r"\b(?:between|together|jointly|combin\w+|mix\w*|only|not|no|either)\b", re.I)
_NEXT_CLAUSE = re.compile(r"; (?:however, |and )?|, (?:and|but|while|whereas) (?=[A-Z]|it |they )")


def split(sentence: str, names: Sequence[str]) -> list[str]:
    """`names` are those that the sentence spells. A sentence that is not cut is its one claim."""
    name = "|".join(map(re.escape, sorted(names, key=len, reverse=True))) or "(?!)"
    claims = [sentence.rstrip(". ")]
    for cut in (_clauses, _asides, _predicates, _lists):
        claims = [part for claim in claims for part in cut(claim, f"(?:{name})")]
    is_cut = 1 < len(claims) <= MOST_CLAIMS
    return [f"{claim[0].upper()}{claim[1:]}." for claim in claims] if is_cut else [sentence]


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
        rf"({_OPENING})({name}), (?:which|who|(?=an? ))([^,]+), ({_VERB}.+)", text
    ):
        opening, subject, said, rest = aside.groups()
        verb = "" if said.startswith(" ") else " is "
        return [f"{opening}{subject} {rest}", f"{subject}{verb}{said}"]
    if trailing := re.fullmatch(rf"(.+? ({name})), which ({_VERB}[^,]+)", text):
        return [trailing[1], f"{trailing[2]} {trailing[3]}"]
    return [text]


def _predicates(text: str, name: str) -> list[str]:
    """ "A targets banks and uses X". After "that" or "which", the second verb may not be A's."""
    subject = re.match(rf"{_OPENING}{name} (?={_VERB})", text)
    first, *rest = _NEXT_PREDICATE.split(text)
    if not subject or not rest or any(map(_EMBEDS.search, [first, *rest[:-1]])):
        return [text]
    if any(re.search(r"\b(?:them|there|it)\b", part) for part in rest):
        return [text]
    return [first, *(subject[0] + part for part in rest)]


def _lists(text: str, name: str) -> list[str]:
    """ "A uses X, Y and Z", where the list ends the sentence and all of its items are names."""
    item = rf"{name}(?: \d[\d.]*)?"
    found = re.search(rf"(?<=[a-z] )(?:both )?({item}(?:, {item}){{0,9}},? and {item})$", text)
    if not found or _JOINT.search(text) or re.search(r"\b(?:two|three|four|five)\b", text):
        return [text]
    return [text[: found.start()] + each for each in re.split(r",? and |, ", found[1])]
