"""Extraction on the held-out development reports, with each verification step off in turn.

    python -m benchmarks.development DATA [--weights FOLDER]

It also checks the model-made labels against people's, where a report has both.
"""

import argparse
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from threatloom.catalog import Catalog
from threatloom.engines.embedded import EmbeddedEngine
from threatloom.engines.embedded.labels import parent
from threatloom.extract import STEPS, extract
from threatloom.extract.draft import fold
from threatloom.model.graph import ReportGraph
from threatloom.validate import validate
from training.corpus import is_development
from training.examples import graph_examples, human_examples
from training.gold import Gold, human_labelled, human_triples, model_labelled, same_thing


@dataclass
class Counts:
    right: int = 0
    found: int = 0
    wanted: int = 0

    def add(self, right: int, found: int, wanted: int) -> None:
        self.right, self.found = self.right + right, self.found + found
        self.wanted += wanted

    def compare(self, found: set, wanted: set) -> None:
        self.add(len(found & wanted), len(found), len(wanted))

    def __str__(self) -> str:
        precision, recall = self.right / max(self.found, 1), self.right / max(self.wanted, 1)
        f1 = 2 * self.right / max(self.found + self.wanted, 1)
        return f"P {precision:.3f}  R {recall:.3f}  F1 {f1:.3f}  of {self.wanted}"


def matched(found: Iterable[tuple], wanted: Iterable[tuple]) -> list[tuple[tuple, tuple, bool]]:
    """One-to-one pairs of triples with the same ends, and whether they point the same way."""
    free, matches = sorted(wanted), []
    for ours in sorted(found):
        alike = (
            (theirs, forward)
            for forward in (True, False)
            for theirs in free
            for a, _, b in [theirs if forward else theirs[::-1]]
            if same_thing(ours[0], a) and same_thing(ours[2], b)
        )
        if match := next(alike, None):
            free.remove(match[0])
            matches.append((ours, *match))
    return matches


def score(gold: Gold, graph: ReportGraph, counts: dict[str, Counts], complete: bool) -> None:
    uncounted = {gold.level(t.id) for t in graph.techniques if t.cited} - gold.wanted
    techniques = {gold.level(t.id) for t in graph.techniques} - uncounted - {None}
    labellers = "model" if complete else gold.report.source.split("/")[0]
    counts[f"techniques ({labellers})"].compare(techniques, gold.wanted)
    if not complete:
        return
    name = {key: fold(node.name) for key, node in graph.nodes().items()}
    entities = {(name[e.id], e.type) for e in graph.entities if e.type != "other"}
    counts["entities"].compare(entities, gold.entities)
    attachments = {(name[a.node], parent(a.technique)) for a in graph.attachments}
    if gold.attachments is not None:
        counts["attachments"].compare(attachments, gold.attachments)
    triples = {(name[r.subject], r.relation, name[r.object]) for r in graph.relations}
    matches = matched(triples, gold.relations)
    counts["pairs"].add(len(matches), len(triples), len(gold.relations))
    for ours, theirs, forward in matches:
        counts["of matched pairs: direction"].add(forward, 1, 1)
        counts["of matched pairs: relation and direction"].add(
            forward and ours[1] == theirs[1], 1, 1
        )


def agreement(data: Path, labelled: list[Gold]) -> dict[str, Counts]:
    """The model-made labels, scored as if they were an extractor's output."""
    counts: dict[str, Counts] = defaultdict(Counts)
    human = {gold.report.source: gold for gold in human_labelled(data)}
    people = {(e.report, e.text.strip()): e.techniques for e in human_examples(data)}
    both: dict[str, tuple[set, set]] = defaultdict(lambda: (set(), set()))
    for example in graph_examples(data):
        if (theirs := people.get((example.report, example.text))) is not None:
            for side, ids in zip(both[example.report], (example.techniques, theirs), strict=True):
                side.update(filter(None, map(human[example.report].level, ids)))
    for report, (ours, theirs) in both.items():
        counts[f"techniques ({report.split('/')[0]})"].compare(ours, theirs)
    drawn = {gold.report.source: gold.relations for gold in human_triples(data)}
    for gold in labelled:
        if theirs := drawn.get(gold.report.source):
            right = len(matched(gold.relations, theirs))
            counts["pairs (ctinexus)"].add(right, len(gold.relations), len(theirs))
    return counts


def show(title: str, counts: dict[str, Counts]) -> None:
    print(title)
    for name, count in sorted(counts.items()):
        print(f"  {name:42} {count}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--weights", type=Path)
    options = parser.parse_args()
    engine, labelled = EmbeddedEngine(Catalog.load(), options.weights), model_labelled(options.data)
    show("model-made labels against people's", agreement(options.data, labelled))
    golds = [(g, True) for g in labelled] + [(g, False) for g in human_labelled(options.data)]
    for step in (None, *STEPS):
        counts: dict[str, Counts] = defaultdict(Counts)
        for gold, complete in golds:
            if is_development(gold.report.source) and (complete or step is None):
                draft = extract(gold.report, engine, engine.catalog, skip=[step] if step else [])
                score(gold, validate(draft, engine.catalog), counts, complete)
        show(f"without {step}" if step else "the whole pipeline", counts)


if __name__ == "__main__":
    main()
