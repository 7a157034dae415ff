"""From the links within one component to clusters. A pure function, so order cannot matter."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import combinations, permutations

from threatloom.consolidate.channels import Channels
from threatloom.consolidate.forms import as_acronym
from threatloom.consolidate.judge import ACCEPTED, Candidate, MergeJudge, Party
from threatloom.consolidate.names import LIKENESS, Name, Outcome, Pair
from threatloom.model.decision import Decision
from threatloom.model.merged import Signal, connected
from threatloom.model.report import strictest

_EVERY_TRAIT = ("split", "listed", "known", "scheme", "kind", "vendor", "country", "initials")
# Signals, the surest first, each with the differences that it may not override.
_TIERS: tuple[tuple[Signal, tuple[str, ...]], ...] = (
    ("analyst", ("split",)),
    ("name", ("split",)),
    ("descriptor", ("split", "listed", "known", "kind", "vendor", "country", "initials")),
    ("catalog", ("split", "listed")),
    ("stated", ("split", "listed", "initials", "country")),
    ("implied", _EVERY_TRAIT),
)
_OBJECTIONS = {
    "split": "an analyst keeps them apart",
    "listed": "that would join things which the catalogue lists separately",
    "known": "that would join things which the catalogue lists separately",
    "scheme": "that would join two numbers of one naming scheme",
    "kind": "the name is used for more than one kind of thing",
    "vendor": "more than one maker has a product of this name",
    "country": "more than one country has a body of this name",
    "initials": "the initials stand for more than one name",
}
_PARTY_QUOTES = 6


class Resolution:
    """`clusters` are sorted lists of name ids; `outcomes` says what became of each link."""

    def __init__(
        self,
        names: Mapping[str, Name],
        pairs: Iterable[Pair],
        decisions: Sequence[Decision],
        judge: MergeJudge,
        channels: Channels,
    ) -> None:
        self._names, self._judge, self._channels = names, judge, channels
        self._root = {name: name for name in names}
        self._members = {name: [name] for name in names}
        self._traits = {n.id: {t: {v} for t, v in n.traits.items()} for n in names.values()}
        self.outcomes: dict[Pair, Outcome] = {}
        links = sorted({*pairs, *self._obey(decisions)})
        same = [pair for pair in links if pair.verdict == "same"]
        self._note_expansions(same)
        for signal, guards in _TIERS:
            self._join([pair for pair in same if pair.signal == signal], guards)
        self._verify([pair for pair in same if pair.signal in LIKENESS])
        self._verify([pair for pair in same if pair.signal == "neighbourhood"])
        if "neighbourhood" in channels.enabled:
            self._close([pair for pair in links if pair.verdict == "doubtful" and pair.binds])
        for pair in links:
            self.outcomes[pair] = self._final(pair)
        self.clusters = sorted(map(sorted, self._members.values()))

    def _obey(self, decisions: Sequence[Decision]) -> list[Pair]:
        """Where two decisions contradict each other, the later one holds."""
        pairs = []
        for number, decision in enumerate(decisions):
            left, right = ([n for n in side if n in self._names] for side in decision.sides or ())
            if (
                not left
                or not right
                or any(_reverses(d, decision) for d in decisions[number + 1 :])
            ):
                continue
            if decision.action == "merge":
                a, b = sorted((left[0], right[0]))
                pairs.append(Pair(a, b, "analyst", 1, "merged by an analyst", "same"))
            else:
                for side, members in (("left", left), ("right", right)):
                    for name in members:
                        self._traits[name][f"split {decision.id}"] = {side}
        return pairs

    def _note_expansions(self, pairs: Sequence[Pair]) -> None:
        """Reports also give abbreviations that are no initials, as from another language."""
        for pair in pairs:
            for short, long in permutations((self._names[pair.a], self._names[pair.b])):
                if (letters := as_acronym(short.form.words)) and long.meaning:
                    self._traits[long.id][f"initials {letters}"] = {long.meaning}

    def _join(self, pairs: Sequence[Pair], guards: tuple[str, ...]) -> None:
        """Merge along these links, but let no name bridge two things that must stay apart."""
        for roots, inside in self._components(pairs):
            guarded = [
                root for root in roots if any(t.startswith(guards) for t in self._traits[root])
            ]
            rivals = {
                r for two in combinations(guarded, 2) if self._clash(*two, guards) for r in two
            }
            free = [pair for pair in inside if rivals.isdisjoint(self._roots(pair))]
            for pair in free:
                self._unite(pair)
            touched: dict[str, set[str]] = defaultdict(set)
            for a, b in map(self._roots, inside):
                touched[a] |= {b} & rivals
                touched[b] |= {a} & rivals
            torn = {
                name: clash
                for root, others in touched.items()
                if root not in rivals
                for two in combinations(sorted(others), 2)
                if (clash := self._clash(*two, guards))
                for name in self._members[root]
            }
            for pair in inside:
                a, b = self._roots(pair)
                if a != b and (
                    clash := self._clash(a, b, guards) or torn.get(pair.a) or torn.get(pair.b)
                ):
                    self.outcomes[pair] = "doubtful", _OBJECTIONS[clash]
                else:
                    self._unite(pair)

    def _verify(self, pairs: Sequence[Pair]) -> None:
        """Pairs were judged alone. Where they chain, the judge sees each member and the whole."""
        chains = [(roots, inside) for roots, inside in self._components(pairs) if len(roots) > 2]
        questions = [
            self._question(roots, min(inside, key=lambda p: p.score)) for roots, inside in chains
        ]
        refused = set()
        for (roots, inside), answer in zip(
            chains, self._judge.judge_merges(questions), strict=True
        ):
            misfits = {r for r, sure in zip(roots, answer.parties, strict=True) if sure < ACCEPTED}
            refused |= {
                p for p in inside if answer.whole < ACCEPTED or misfits & set(self._roots(p))
            }
        self.outcomes |= dict.fromkeys(
            refused, ("doubtful", "the names that it chains are not all one")
        )
        self._join([pair for pair in pairs if pair not in refused], _EVERY_TRAIT)

    def _close(self, pairs: Sequence[Pair]) -> None:
        """A merge pools techniques, which may back another doubtful pair; so this repeats."""
        while True:
            asked = {}
            for pair in pairs:
                a, b = self._roots(pair)
                if a != b and pair not in self.outcomes and not self._clash(a, b, _EVERY_TRAIT):
                    question = self._question([a, b], pair)
                    score, _ = self._channels.overlap(*(p.techniques for p in question.parties))
                    backed = {"signal": "neighbourhood", "score": score, "also": pair.signal}
                    if score:
                        asked[pair] = question.model_copy(update=backed)
            answers = self._judge.judge_merges(list(asked.values()))
            passed = [
                pair
                for pair, answer in zip(asked, answers, strict=True)
                if answer.least >= ACCEPTED
            ]
            if not passed:
                return
            self._verify(passed)
            for pair in passed:
                if self.outcomes[pair][0] == "merged":
                    self.outcomes[pair] = "merged", "they also share rare techniques"

    def _final(self, pair: Pair) -> Outcome:
        if pair.verdict == "related":
            return "related", None
        outcome = self.outcomes.get(pair, ("doubtful", None))
        a, b = self._roots(pair)
        if a != b and self._clash(a, b, ("split",)):
            return "refused", _OBJECTIONS["split"]
        # Two known things that are merely spelt or behave alike are no question for an analyst.
        is_weak = pair.signal in (*LIKENESS, "neighbourhood", "descriptor")
        if (
            a != b
            and is_weak
            and (clash := self._clash(a, b, ("listed", "scheme", "vendor", "country")))
        ):
            return "refused", _OBJECTIONS[clash]
        return outcome

    def _question(self, roots: Sequence[str], pair: Pair) -> Candidate:
        parties = []
        for root in roots:
            samples = [self._names[name].sample for name in sorted(self._members[root])]
            pooled = {
                field: tuple(dict.fromkeys(item for s in samples for item in getattr(s, field)))
                for field in ("names", "reports", "quotes", "techniques")
            }
            pooled["quotes"] = pooled["quotes"][:_PARTY_QUOTES]
            parties.append(Party(**pooled, tlp=strictest(sample.tlp for sample in samples)))
        kind = self._names[pair.a].form.type
        return Candidate(type=kind, parties=tuple(parties), signal=pair.signal, score=pair.score)

    def _components(self, pairs: Sequence[Pair]) -> list[tuple[list[str], list[Pair]]]:
        ends = [self._roots(pair) for pair in pairs]
        groups = connected({root for two in ends for root in two}, ends)
        inside = defaultdict(list)
        first = {root: group[0] for group in groups for root in group}
        for pair, (root, _) in zip(pairs, ends, strict=True):
            inside[first[root]].append(pair)
        return [(group, inside[group[0]]) for group in groups]

    def _roots(self, pair: Pair) -> tuple[str, str]:
        return self._root[pair.a], self._root[pair.b]

    def _clash(self, a: str, b: str, guards: tuple[str, ...]) -> str | None:
        ours, theirs = self._traits[a], self._traits[b]
        for trait in sorted(ours.keys() & theirs.keys()):
            if trait.startswith(guards) and ours[trait].isdisjoint(theirs[trait]):
                return trait.split()[0]
        return None

    def _unite(self, pair: Pair) -> None:
        self.outcomes[pair] = "merged", None
        keep, gone = sorted(self._roots(pair))
        if keep != gone:
            self._root.update(dict.fromkeys(self._members[gone], keep))
            self._members[keep] += self._members.pop(gone)
            for trait, values in self._traits.pop(gone).items():
                self._traits[keep].setdefault(trait, set()).update(values)


def _reverses(later: Decision, earlier: Decision) -> bool:
    if later.action == earlier.action or not later.sides or not earlier.sides:
        return False
    # An earlier merge is of two names; an earlier split is of two whole sides.
    left, right = (set(side[:1] if earlier.action == "merge" else side) for side in earlier.sides)
    return any(
        not left.isdisjoint(one) and not right.isdisjoint(other)
        for one, other in (later.sides, later.sides[::-1])
    )
