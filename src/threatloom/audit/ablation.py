"""What validation and canonicalisation do to one stored pass of extraction."""

import hashlib
from collections import Counter
from pathlib import Path

from threatloom.audit.corpus import Corpus, Uncovered, align, from_graph
from threatloom.audit.matchers import Matcher
from threatloom.audit.statistics import Counts, Difference, Score, difference, score, triple_counts
from threatloom.catalog import Catalog
from threatloom.model.errors import InputError
from threatloom.model.graph import ReportGraph
from threatloom.model.report import Frozen
from threatloom.read import read_graphs
from threatloom.validate import CANONICALISING_RULES, RULES, validate

_TYPE_DISPUTES = ("type_misassignment", "impossible_type_pair")


class RuleEffect(Frozen):
    """Against all the other rules without it. A repair that adds a match counts below zero."""

    actions: int
    right_removed: int
    wrong_removed: int

    @property
    def is_harmful(self) -> bool:
        return self.right_removed > max(self.wrong_removed, 0)


class Backbone(Frozen):
    """Changes, collateral and type share compare B+C with B. Every arm read `input_sha256`."""

    input_sha256: str
    arms: dict[str, Score]
    precision_change: float
    f1_change: Difference
    collateral: float | None
    type_share: float | None
    rules: dict[str, RuleEffect]


class Ablation(Frozen):
    gold: str
    matcher: str
    backbones: dict[str, Backbone]


def ablate(
    gold: Corpus, path: Path, matcher: Matcher, catalog: Catalog, uncovered: Uncovered
) -> Backbone:
    drafts = _read_drafts(path)

    def validated(disabled: frozenset[str]) -> list[ReportGraph]:
        return [validate(draft, catalog, disabled=disabled) for draft in drafts]

    def count(graphs: list[ReportGraph]) -> Counts:
        arm = Corpus(path.stem, tuple(map(from_graph, graphs)))
        labels, (system,) = align(gold, [arm], uncovered)
        return triple_counts(matcher.match_all(system, labels), system, labels)

    checked, finished = validated(CANONICALISING_RULES), validated(frozenset())
    tables = {"B": count(drafts), "B+C": count(checked), "B+C+D": count(finished)}
    arms = {arm: score(matcher.label, table) for arm, table in tables.items()}
    lost, dropped = (max(n, 0) for n in _removed(tables["B"], tables["B+C"]))
    actions = _actions(checked)
    rules = {}
    for rule, fired in _actions(finished).most_common():
        right, wrong = _removed(count(validated(frozenset({rule}))), tables["B+C+D"])
        rules[rule] = RuleEffect(actions=fired, right_removed=right, wrong_removed=wrong)
    return Backbone(
        input_sha256=hashlib.sha256(
            "\n".join(d.model_dump_json() for d in drafts).encode()
        ).hexdigest(),
        arms=arms,
        precision_change=arms["B+C"].precision - arms["B"].precision,
        f1_change=difference(tables["B+C"], tables["B"]),
        collateral=lost / (lost + dropped) if lost + dropped else None,
        type_share=sum(map(actions.__getitem__, _TYPE_DISPUTES)) / actions.total()
        if actions
        else None,
        rules=rules,
    )


def _read_drafts(path: Path) -> list[ReportGraph]:
    drafts = []
    for graph in read_graphs(str(path)):
        if isinstance(graph, InputError):
            raise graph
        if any(record.rule == "grounded" for record in graph.rejected):
            raise InputError(str(path), "is validated already: write it with audit extract --draft")
        drafts.append(graph.model_copy(update={"rejected": ()}))
    return drafts


def _actions(graphs: list[ReportGraph]) -> Counter[str]:
    return Counter(r.rule for graph in graphs for r in graph.rejected if r.rule in RULES)


def _removed(before: Counts, after: Counts) -> tuple[int, int]:
    right, predicted, *_ = (before - after).sum(axis=0)
    return int(right), int(predicted - right)
