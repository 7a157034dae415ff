"""Proposing links: the index keys that bring two names together, and what each signal then says."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations

from threatloom.catalog import Catalog
from threatloom.consolidate.forms import CODE_NAMED, PROGRAMS, Form, as_acronym, fold
from threatloom.consolidate.judge import (
    ACCEPTED,
    DOUBTFUL,
    Candidate,
    Channel,
    MergeJudge,
)
from threatloom.consolidate.likeness import SPELT_ALIKE, same_numbers, spelling_score, unleet
from threatloom.consolidate.names import LIKENESS, Name, Pair, Verdict
from threatloom.model.merged import Signal

LEAST_COSINE = 0.7
LEAST_OVERLAP = 0.4
_BEHAVING = CODE_NAMED - {"vulnerability"}
_WORDY = frozenset(
    {"organization", "software", "sector", "campaign", "tool", "malware", "threat_actor"}
)
_NAMESAKES = (PROGRAMS | {"software"}, PROGRAMS | {"threat_actor", "campaign"})
_RAREST = 4
_LEAST_RARITY = 0.25
_MISSPELT_LENGTHS = range(5, 41)


class Channels:
    def __init__(self, catalog: Catalog, judge: MergeJudge, enabled: frozenset[Channel]) -> None:
        self._catalog, self._judge, self.enabled = catalog, judge, enabled

    def keys(self, name: Name) -> tuple[set[str], set[str]]:
        """The keys that a name is filed under, and those that its candidates are filed under.

        Finding is mutual, and each key is narrow, so that few names share it.
        """
        form, kind = name.form, name.form.type
        shared = {f"={key}" for key in (form.key, form.base, *form.others)}
        known = (name.standing.settled, *name.standing.disputed)
        shared |= {f"{kind} is {identity.key}" for identity in known if identity}
        plain = unleet(form.base)
        if kind in SPELT_ALIKE:
            shared.add(f"{kind} ~{plain}")
            if len(plain) in _MISSPELT_LENGTHS and not any(map(str.isdigit, plain)):
                shared |= {f"{kind} ~{plain[:n]}{plain[n + 1 :]}" for n in range(len(plain))}
        if kind in _BEHAVING and "neighbourhood" in self.enabled:
            rare = sorted(name.sample.techniques, key=lambda t: (-self._rarity(t), t))[:_RAREST]
            rare = sorted(t for t in rare if self._rarity(t) >= _LEAST_RARITY)
            shared |= {f"{kind} does {a} {b}" for a, b in combinations(rare, 2)}
        # A short form finds its long forms and they find it, but they do not find each other.
        short, long = set(), {f"{kind} {letters}" for letters in _abbreviations(form)}
        if letters := as_acronym(form.words):
            short.add(f"{kind} {letters}")
        if kind in _WORDY and name.stems:
            words = sorted(name.stems)
            shared.add(f"{kind} words {words}")
            short.add(f"{kind} {words}")
            long |= {f"{kind} {list(rest)}" for rest in combinations(words, len(words) - 1) if rest}
        return (
            shared | {f"<{key}" for key in short} | {f">{key}" for key in long},
            shared | {f">{key}" for key in short} | {f"<{key}" for key in long},
        )

    def link(self, candidates: Iterable[tuple[Name, Name]]) -> list[Pair]:
        """Rules settle what they can; the judge verifies what the other channels propose."""
        settled: list[Pair] = []
        proposed: list[tuple[Name, Name, Pair]] = []
        wordy = []
        for a, b in candidates:
            if _differs_in_case(a, b):
                continue
            found = [p for p in _by_rule(a, b) if p.signal in self.enabled | {"name", "namesake"}]
            settled += found
            if a.form.type != b.form.type or any(pair.verdict == "same" for pair in found):
                continue
            if pair := self._alike(a, b) or self._behave_alike(a, b):
                proposed.append((a, b, pair))
            if (
                "embedding" in self.enabled
                and (not pair or pair.signal not in LIKENESS)
                and _share_words(a, b)
            ):
                wordy.append((a, b))
        cosines = self._judge.name_similarities([(a.form.name, b.form.name) for a, b in wordy])
        for (a, b), cosine in zip(wordy, cosines, strict=True):
            if (score := round(cosine, 2)) >= LEAST_COSINE:
                proposed.append((a, b, _pair(a, b, "embedding", "worded alike", score)))
        questions = [
            Candidate(
                type=a.form.type, parties=(a.sample, b.sample), signal=p.signal, score=p.score
            )
            for a, b, p in proposed
        ]
        for (_, _, pair), answer in zip(proposed, self._judge.judge_merges(questions), strict=True):
            if answer.least >= DOUBTFUL:
                verdict: Verdict = "same" if answer.least >= ACCEPTED else "doubtful"
                settled.append(pair._replace(verdict=verdict))
        return settled

    def overlap(self, a: Sequence[str], b: Sequence[str]) -> tuple[float, list[str]]:
        """The share of two sets of techniques that they have in common, weighted by rarity."""
        shared = sorted(set(a) & set(b), key=lambda t: (-self._rarity(t), t))
        if len(shared) < 2:
            return 0, shared
        # The constant keeps two entities with two common techniques each from scoring 1.
        total = 2 + sum(map(self._rarity, sorted({*a, *b})))
        return round(sum(map(self._rarity, shared)) / total, 3), shared

    def _alike(self, a: Name, b: Name) -> Pair | None:
        x, y = a.form, b.form
        if "acronym" in self.enabled:
            for short, long in ((x, y), (y, x)):
                letters = as_acronym(short.words)
                if letters in _abbreviations(long) and letters not in map(fold, long.words):
                    cover = 1 if letters in long.initials else round(2 / 3, 2)
                    return _pair(a, b, "acronym", "one is the other's initials", cover)
        is_comparable = x.type in SPELT_ALIKE and same_numbers(x.base, y.base)
        if (
            "character" in self.enabled
            and is_comparable
            and (score := spelling_score(x.type, x.base, y.base))
        ):
            return _pair(a, b, "character", "spelt alike", score)
        return None

    def _behave_alike(self, a: Name, b: Name) -> Pair | None:
        # Within one report, everything that takes part in an attack shares its techniques.
        if "neighbourhood" not in self.enabled or set(a.sample.reports) & set(b.sample.reports):
            return None
        score, shared = self.overlap(a.sample.techniques, b.sample.techniques)
        distinct = any(
            b.traits.get(trait, value) != value
            for trait, value in a.traits.items()
            if trait.startswith(("listed", "scheme"))
            or (trait == "known" and a.form.type in PROGRAMS)
        )
        if a.form.type not in _BEHAVING or score < LEAST_OVERLAP or distinct:
            return None
        return _pair(a, b, "neighbourhood", f"both use {', '.join(shared[:6])}", score)

    def _rarity(self, technique_id: str) -> float:
        technique = self._catalog.technique(technique_id)
        return technique.rarity if technique else 1.0


def _by_rule(a: Name, b: Name) -> Iterator[Pair]:
    x, y = a.form, b.form
    if x.type != y.type:
        types = {x.type, y.type}
        if x.base == y.base and any(types <= family for family in _NAMESAKES):
            verdict: Verdict = "doubtful" if types == PROGRAMS else "related"
            yield _pair(a, b, "namesake", "one name, for things of two types", verdict=verdict)
        return
    if x.key == y.key:
        yield _pair(a, b, "name", "the same but for case and punctuation")
        return
    if {x.base, *x.others} & {y.base, *y.others}:
        yield _pair(a, b, "descriptor", "the same name with a descriptor, version or maker")
    p, q = a.standing, b.standing
    if p.settled and q.settled and p.settled.key == q.settled.key:
        listings = dict.fromkeys(f"{i.source} ({i.listed_as})" for i in (p.settled, q.settled))
        yield _pair(a, b, "catalog", f"listed by {' and '.join(listings)}")
        return
    for one, other in ((p, q), (q, p)):
        if disputed := [i for i in one.disputed if other.settled and i.key == other.settled.key]:
            listing = f"{disputed[0].source} ({disputed[0].listed_as})"
            reason = f"listed together by {listing}, but that is disputed or ambiguous"
            yield _pair(a, b, "catalog", reason, 0.5, "related" if one.settled else "doubtful")
            return


def _differs_in_case(a: Name, b: Name) -> bool:
    """Short product names are told apart by case alone: Cisco's IOS is not iOS."""
    x, y = a.form, b.form
    is_short_product = x.type == y.type == "software" and x.base == y.base and len(x.base) <= 3
    return is_short_product and x.key != y.key and x.words != y.words


def _share_words(a: Name, b: Name) -> bool:
    """The words of one are those of the other, with one more at most."""
    short, long = sorted((set(a.stems), set(b.stems)), key=len)
    is_near = bool(short) and short <= long and len(long - short) <= 1
    return is_near and a.form.type in _WORDY and same_numbers(a.form.base, b.form.base)


def _abbreviations(form: Form) -> set[str]:
    """Initials, and long ones less their first or last letter."""
    whole = set(form.initials)
    return whole | {
        part for letters in whole if len(letters) > 3 for part in (letters[1:], letters[:-1])
    }


def _pair(
    a: Name, b: Name, signal: Signal, reason: str, score: float = 1, verdict: Verdict = "same"
) -> Pair:
    return Pair(a.id, b.id, signal, score, reason, verdict)
