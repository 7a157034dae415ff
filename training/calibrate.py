"""Fit the engine's logistic models on reports that the network was not trained on."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace

import torch

from threatloom.catalog import Catalog
from threatloom.engines.embedded import EmbeddedEngine
from threatloom.engines.embedded.calibration import Calibration, Features
from threatloom.engines.embedded.labels import parent
from threatloom.engines.embedded.reading import EmbeddedReading
from threatloom.engines.embedded.statements import statements
from threatloom.extract import extract
from threatloom.extract.draft import fold
from threatloom.extract.engine import AttachmentQuestion, Thresholds
from threatloom.extract.indicators import find_indicators
from threatloom.extract.locator import Locator
from training.attack import load_attack
from training.corpus import is_development
from training.definitions import definition_cases
from training.gold import Gold, human_labelled, human_triples, model_labelled, same_thing

# Chosen for F1 on the development reports: see benchmarks/development.py.
UNFITTED = Calibration(
    typing={"mean": 1.0},
    entity={},
    reference={},
    technique={},
    definition={},
    attachment={},
    relation={},
    thresholds=Thresholds(entity=0.5, indicator=0.0, technique=0.3, attachment=0.2),
    least_relation=0.5,
)
SCORES = "bias pair relation rivals subject object best second sentences words".split()
Choice = tuple[list[Features], int]


def fit(choices: list[Choice], shrink: float = 0.5) -> dict[str, float]:
    """Weights under which each right option is likeliest, less those of features set apart."""
    names = sorted({name for options, _ in choices for option in options for name in option})
    column = {name: n for n, name in enumerate(names)}
    widest = max(len(options) for options, _ in choices)
    cells = [
        (row * widest + place, column[name], float(value))
        for row, (options, _) in enumerate(choices)
        for place, option in enumerate(options)
        for name, value in option.items()
    ]
    places, columns, values = map(torch.tensor, zip(*cells, strict=True))
    absent = torch.tensor([[n >= len(options) for n in range(widest)] for options, _ in choices])
    right = torch.tensor([answer for _, answer in choices])
    weights = torch.zeros(len(names), requires_grad=True)
    optimizer = torch.optim.LBFGS([weights], max_iter=200, line_search_fn="strong_wolfe")

    def loss() -> torch.Tensor:
        optimizer.zero_grad()
        scores = torch.zeros(absent.numel()).index_add(0, places, weights[columns] * values)
        scores = scores.view_as(absent).masked_fill(absent, -1e4)
        total = torch.nn.functional.cross_entropy(scores, right, reduction="sum")
        total = total + shrink * weights.square().sum()
        total.backward()
        return total

    optimizer.step(loss)
    fitted = zip(names, weights.tolist(), strict=True)
    return {
        name: round(weight, 3)
        for name, weight in fitted
        if abs(weight) > 0.05 and not name.startswith("apart ")
    }


def yes_or_no(cases: Iterable[tuple[Features, bool]]) -> list[Choice]:
    return [([{}, features], int(right)) for features, right in cases]


def read(engine: EmbeddedEngine, golds: Iterable[Gold]) -> list[tuple[Gold, EmbeddedReading]]:
    return [
        (g, engine.read(g.report, Locator(g.report).sentences, find_indicators(g.report)[0]))
        for g in golds
    ]


def type_choices(gold: Gold, reading: EmbeddedReading) -> Iterable[Choice]:
    for key, name in reading.discourse.names.items():
        right = [
            n for n, entity_type in enumerate(name.types) if (key, entity_type) in gold.entities
        ]
        if len(right) == 1 and key == fold(name.name):
            yield list(name.types.values()), right[0]


def reference_choices(gold: Gold, reading: EmbeddedReading) -> Iterable[Choice]:
    for mention, candidates in reading.discourse.reference_candidates():
        names = [fold(name) for name in candidates]
        if (meant := gold.references.get(reading.discourse.spans[mention].end)) in names:
            yield list(candidates.values()), names.index(meant)


def relation_cases(gold: Gold, reading: EmbeddedReading) -> Iterable[tuple[Features, bool]]:
    pairs = [pair for a, _, b in gold.relations for pair in ((a, b), (b, a))]
    for stated in statements(reading.discourse):
        subject, target = stated.subject.name, stated.object.name
        right = any(same_thing(subject, a) and same_thing(target, b) for a, b in pairs)
        yield set_apart(gold, stated.features), right


def technique_cases(gold: Gold, reading: EmbeddedReading) -> Iterable[tuple[Features, bool]]:
    for technique in reading.techniques:
        label, features = gold.level(technique), reading.features(technique)
        if features and label and label not in gold.report.text:
            if gold.entities:  # The model lists more than people do; we follow the people.
                features = {**features, "apart model": 1.0, f"apart {label}": 1.0}
            yield set_apart(gold, features), label in gold.wanted


def attachment_cases(gold: Gold, reading: EmbeddedReading) -> list[tuple[Features, bool]]:
    """The pipeline itself asks the questions."""
    cases = []

    def record(questions: list[AttachmentQuestion]) -> list[float]:
        for question in questions:
            edge = fold(question.node.name), parent(question.technique.id)
            if edge[1] in gold.wanted and (features := reading.parties.features(question)):
                cases.append((features, edge in gold.attachments))
        return [0.0] * len(questions)

    reading.judge_attachments = record
    extract(gold.report, SimpleNamespace(read=lambda *_: reading), reading.discourse.catalog)
    return cases


def set_apart(gold: Gold, features: Features) -> Features:
    """The network is too sure of sentences that it has seen: there, only the types may count."""
    if is_development(gold.report.source):
        return features
    return {f"apart {name}" if name in SCORES else name: own for name, own in features.items()}


def calibrate(data: Path, folder: Path) -> None:
    file = folder / "calibration.json"
    labelled = model_labelled(data)
    development = [gold for gold in labelled if is_development(gold.report.source)]
    cases = definition_cases(load_attack(data), development[::3], folder)
    calibration = UNFITTED.model_copy(update={"definition": fit(yes_or_no(cases), 0.05)})
    file.write_text(calibration.model_dump_json())
    engine = EmbeddedEngine(Catalog.load(), folder)
    held_out = read(engine, development)
    people = human_labelled(data)
    whole = read(engine, (g for g in people if is_development(g.report.source) or not g.judged))
    # Where a name stands and how often does not depend on training, so seen reports serve too.
    seen = read(engine, [g for g in labelled if not is_development(g.report.source)][::6])

    def refit(name: str, choices: list[Choice], shrink: float = 0.5) -> None:
        nonlocal calibration
        calibration = calibration.model_copy(update={name: fit(choices, shrink)})

    def afresh(readings: list) -> list[tuple[Gold, EmbeddedReading]]:
        return [
            (gold, replace(r, discourse=replace(r.discourse, calibration=calibration)))
            for gold, r in readings
        ]

    refit("typing", [c for pair in held_out for c in type_choices(*pair)])
    names = [(g, key, n) for g, r in afresh(held_out) for key, n in r.discourse.names.items()]
    refit("entity", yes_or_no((n.features, key in dict(g.entities)) for g, key, n in names))
    refit("reference", [c for pair in afresh(held_out + seen) for c in reference_choices(*pair)])
    # The network never saw people's triples. They teach which true statements are worth an edge.
    drawn = read(engine, human_triples(data))
    refit(
        "relation", yes_or_no(c for pair in afresh(held_out + drawn) for c in relation_cases(*pair))
    )
    refit("technique", yes_or_no(c for pair in held_out + whole for c in technique_cases(*pair)), 1)
    exact = afresh([pair for pair in held_out if pair[0].attachments])
    refit("attachment", yes_or_no(c for pair in exact for c in attachment_cases(*pair)))
    file.write_text(calibration.model_dump_json(indent=1) + "\n")
