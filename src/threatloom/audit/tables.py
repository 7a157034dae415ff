"""Results as tables of text, for the terminal and the page alike."""

from collections.abc import Iterator
from typing import NamedTuple

from threatloom.audit.ablation import Ablation
from threatloom.audit.agreement import Agreement
from threatloom.audit.compare import Comparison, Ordering
from threatloom.audit.statistics import Score
from threatloom.audit.structure import Structure

Result = Comparison | Agreement | Ablation

_SCORE_COLUMNS = (
    "Matcher",
    "Precision",
    "Recall",
    "F1",
    "95% interval",
    "Right",
    "Predicted",
    "Gold",
)


class Table(NamedTuple):
    title: str
    columns: tuple[str, ...]
    rows: list[tuple[str, ...]]
    note: str = ""


def tables(result: Result, *, detailed: bool = False) -> list[Table]:
    if isinstance(result, Agreement):
        built = _agreement(result)
    elif isinstance(result, Ablation):
        built = _ablation(result)
    else:
        built = _comparison(result, detailed or len(result.systems) == 1 or not result.matchers)
    return [table for table in built if table.rows]


def stability(result: Comparison) -> str:
    pairs = len(result.orderings)
    ties = f", and {result.ties} more tie under some" if result.ties else ""
    return f"{result.reversals} of {pairs} pairwise orderings reverse between protocols{ties}."


def _comparison(result: Comparison, detailed: bool) -> Iterator[Table]:
    if result.orderings:
        yield Table(
            f"Triple F1 on {result.documents} documents of {result.gold}",
            ("System", *result.matchers.values(), "Range"),
            [
                (name, *map(_figure, f1.values()), _interval(*result.ranges[name]))
                for name, f1 in result.f1.items()
            ],
            stability(result),
        )
        yield Table(
            "Orderings that reverse",
            ("First", "Second", "First ahead under", "Second ahead under"),
            [
                (o.first, o.second, *(_starred(result, o, p) for p in (o.ahead, o.behind)))
                for o in result.orderings
                if o.reverses
            ],
            "* p < 0.05 in a paired permutation test over documents, uncorrected.",
        )
    if not detailed:
        return
    for name, scores in result.systems.items():
        rows = [("triples", *_score(score)) for score in scores.triples.values()]
        rows += [(kind, *_score(score)) for kind, score in scores.nodes.items()]
        note = ""
        if scores.type_accuracy is not None:
            note = (
                f"Where soft names/1 pairs two entities, {scores.type_accuracy:.1%} agree in type."
            )
        title = f"{name} on {result.documents} documents of {result.gold}"
        yield Table(title, ("Scored", *_SCORE_COLUMNS), rows, note)
    yield Table(
        "Measures that need no gold labels",
        (
            "System",
            *(
                field.replace("_", " ").capitalize().replace("Stix", "STIX")
                for field in Structure.model_fields
            ),
        ),
        [
            (name, *(_figure(share) for _, share in scores.structure))
            for name, scores in result.systems.items()
            if scores.triples
        ],
        "The first four compare across systems. The rest favour those that share our schema.",
    )


def _agreement(result: Agreement) -> Iterator[Table]:
    yield Table(
        f"Agreement with {result.items} judgements ({result.undecided} undecided left out)",
        ("Matcher", "Agreement", "Cohen's kappa", "Too lenient", "Too strict"),
        [
            (m.matcher, _figure(m.agreement), _figure(m.kappa), str(m.lenient), str(m.strict))
            for m in result.matchers.values()
        ],
    )


def _ablation(result: Ablation) -> Iterator[Table]:
    backbones = result.backbones
    yield Table(
        f"Arms on {result.gold}, under {result.matcher}",
        ("Backbone", "Arm", *_SCORE_COLUMNS[1:]),
        [(name, arm, *_score(s)[1:]) for name, b in backbones.items() for arm, s in b.arms.items()],
        "B is extraction alone, C adds validation and D canonicalisation.",
    )
    yield Table(
        f"What validation changes, under {result.matcher}",
        ("Backbone", "Input", "Precision", "F1", "p", "Collateral", "Type share"),
        [
            (
                name,
                b.input_sha256[:12],
                f"{b.precision_change:+.4f}",
                f"{b.f1_change.difference:+.4f}",
                *map(_figure, (b.f1_change.p, b.collateral, b.type_share)),
            )
            for name, b in backbones.items()
        ],
        "Collateral is the share of removals that were right. Type share is the share of actions "
        "that dispute a type.",
    )
    yield Table(
        f"Each rule's effect, under {result.matcher}",
        ("Rule", "Backbone", "Actions", "Right removed", "Wrong removed", "Harmful"),
        sorted(
            (rule, name, *(str(n) for _, n in effect), "yes" if effect.is_harmful else "")
            for name, backbone in backbones.items()
            for rule, effect in backbone.rules.items()
        ),
        "Each rule is switched off in turn. A negative count means that its repairs add triples.",
    )


def _starred(result: Comparison, ordering: Ordering, protocols: tuple[str, ...]) -> str:
    return ", ".join(result.matchers[p] + "*" * (ordering.tests[p].p < 0.05) for p in protocols)


def _score(score: Score) -> tuple[str, ...]:
    rates = map(_figure, (score.precision, score.recall, score.f1))
    totals = map(str, (score.right, score.predicted, score.gold))
    return (score.matcher, *rates, _interval(score.low, score.high), *totals)


def _interval(low: float, high: float) -> str:
    return f"{low:.2f}–{high:.2f}"


def _figure(value: float | None) -> str:
    return "–" if value is None else f"{value:.3f}"
