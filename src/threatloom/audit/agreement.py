"""How often each matcher agrees with people's judgements of the same triples."""

from dataclasses import replace
from pathlib import Path

from threatloom.audit.corpus import Corpus, Document, Triple
from threatloom.audit.inputs import explaining, read_rows, read_text
from threatloom.audit.matchers import Matcher
from threatloom.model.report import Frozen

_ENDS = ("subject", "relation", "object")
_COLUMNS = (*_ENDS, *(f"gold_{end}" for end in _ENDS), "match")
_ANSWERS = {
    **dict.fromkeys(("yes", "y", "true", "1", "match"), True),
    **dict.fromkeys(("no", "n", "false", "0", "no match"), False),
    **dict.fromkeys(("", "?", "unsure", "undecided"), None),
}


class MatcherAgreement(Frozen):
    """`lenient` counts matches that people refused; `strict`, the reverse."""

    matcher: str
    agreement: float
    kappa: float | None
    lenient: int
    strict: int


class Agreement(Frozen):
    items: int
    undecided: int
    skipped: dict[str, str]
    matchers: dict[str, MatcherAgreement]


def agreement(path: Path, matchers: list[Matcher], skipped: dict[str, str]) -> Agreement:
    """Rows with one `item` are one triple against several; it matches if any of them does."""
    items: dict[object, tuple[Document, Document, set[bool | None]]] = {}
    with explaining(path):
        for number, row in enumerate(read_rows(read_text(path))):
            if not set(_COLUMNS) <= row.keys():
                raise ValueError(f"judgements need the headings {', '.join(_COLUMNS)}")
            if row["match"].lower() not in _ANSWERS:
                raise ValueError(f"'{row['match']}' under match is not yes, no or blank")
            triple = Triple(row["subject"], row["relation"], row["object"])
            wanted = Triple(row["gold_subject"], row["gold_relation"], row["gold_object"])
            key = (row.get("item") or number, triple)
            blank = Document(str(key[0]), row.get("text", ""))
            ours, gold, answers = items.get(key, (replace(blank, triples=(triple,)), blank, set()))
            answers.add(_ANSWERS[row["match"].lower()])
            items[key] = ours, replace(gold, triples=(*gold.triples, wanted)), answers
        decided = [item for item in items.values() if item[2] != {None}]
        if not decided:
            raise ValueError("holds no judgements")
    system, labels = (Corpus("", tuple(item[side] for item in decided)) for side in (0, 1))  # type: ignore[misc]
    people = [True in answers for *_, answers in decided]
    return Agreement(
        items=len(decided),
        undecided=len(items) - len(decided),
        skipped=skipped,
        matchers={
            m.name: _tally(
                m.label, [bool(x.predicted) for x in m.match_all(system, labels)], people
            )
            for m in matchers
        },
    )


def _tally(label: str, matcher: list[bool], people: list[bool]) -> MatcherAgreement:
    pairs = list(zip(matcher, people, strict=True))
    lenient, strict = pairs.count((True, False)), pairs.count((False, True))
    observed = 1 - (lenient + strict) / len(pairs)
    ours, theirs = sum(matcher) / len(pairs), sum(people) / len(pairs)
    chance = ours * theirs + (1 - ours) * (1 - theirs)
    kappa = (observed - chance) / (1 - chance) if chance < 1 else None
    return MatcherAgreement(
        matcher=label, agreement=observed, kappa=kappa, lenient=lenient, strict=strict
    )
