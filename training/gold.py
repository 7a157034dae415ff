"""Labelled reports as the product would receive them, with what it should find."""

import json
import re
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path

from threatloom.engines.embedded.labels import parent
from threatloom.extract.draft import fold
from threatloom.model.report import Report
from training.attack import load_attack
from training.corpus import labelled_reports, texts
from training.examples import human_examples

_WORD = re.compile(r"\w+")
_FILLER = frozenset("a an and the of in to for".split())


@dataclass
class Gold:
    """Names are folded. `judged` limits the techniques that the labellers looked for.

    `attachments` is None unless each technique's own parties were labelled.
    """

    report: Report
    techniques: set[str]
    judged: set[str] | None = None
    entities: set[tuple[str, str]] = field(default_factory=set)
    relations: set[tuple[str, str, str]] = field(default_factory=set)
    references: dict[int, str] = field(default_factory=dict)
    attachments: set[tuple[str, str]] | None = None

    def level(self, technique: str) -> str | None:
        """The label that a technique counts as here, if any."""
        if self.judged is None:
            return parent(technique)
        return next((t for t in (technique, parent(technique)) if t in self.judged), None)

    @property
    def wanted(self) -> set[str]:
        return set(filter(None, map(self.level, self.techniques)))


def model_labelled(data: Path) -> list[Gold]:
    """Each report is cut down to its labelled sentences."""
    corpus, attack, golds = texts(data), load_attack(data), []
    for labelled in labelled_reports():
        full, text = corpus[labelled["report"]], ""
        techniques, entities, relations, references, attachments = set(), set(), set(), {}, set()
        for sentence in labelled["sentences"]:
            words = full[slice(*sentence["span"])]
            meant = {number: fold(full[a:b]) for number, a, b in sentence["references"]}
            ends = []
            for number, (start, end, entity_type, _, kind) in enumerate(sentence["mentions"]):
                if kind == "reference":
                    references[len(text) + end] = meant.get(number, "")
                elif kind == "name" and entity_type != "indicator":
                    entities.add((fold(words[start:end]), entity_type))
                name = meant.get(number, "") if kind == "reference" else fold(words[start:end])
                ends.append(name.replace("[.]", "."))
            relations |= {
                (ends[a], name, ends[b])
                for a, name, b, _ in sentence["relations"]
                if ends[a] and ends[b]
            }
            for ids, parties, implied in sentence["behaviours"]:
                shown = attack.current(ids)
                techniques |= shown
                names = [ends[n] for n in parties if sentence["mentions"][n][4] != "phrase"]
                names += [fold(full[a:b]) for a, b in implied or ()]
                attachments |= {(name, parent(t)) for name in names if name for t in shown}
            text += words + "\n\n"
        report = Report(source=labelled["report"], text=text)
        if any(b[2] is None for s in labelled["sentences"] for b in s["behaviours"]):
            attachments = None
        golds.append(Gold(report, techniques, None, entities, relations, references, attachments))
    return golds


def human_labelled(data: Path) -> list[Gold]:
    """The techniques of the whole TRAM2 and AnnoCTR training reports."""
    by_report, examples = defaultdict(list), human_examples(data)
    for example in examples:
        by_report[example.report].append(example)
    in_tram = {t for e in examples if e.source == "tram2" for t in e.techniques}
    return [
        Gold(
            Report(source=name, text="\n\n".join(e.text for e in own)),
            {t for e in own for t in e.techniques},
            in_tram if own[0].source == "tram2" else None,
        )
        for name, own in by_report.items()
    ]


def human_triples(data: Path) -> list[Gold]:
    """The CTINexus training excerpts, with their authors' triples."""
    golds = []
    for file in sorted((data / "ctinexus/train").glob("*.json")):
        excerpt = json.loads(file.read_text())
        triples = {(t["subject"], t["relation"], t["object"]) for t in excerpt["explicit_triplets"]}
        report = Report(source=f"ctinexus/{file.stem}", text=excerpt["text"])
        golds.append(Gold(report, set(), relations=triples))
    return golds


def same_thing(found: str, wanted: str) -> bool:
    """Labellers cut a phrase in different places, so half the shorter's words will do."""
    ours, theirs = (set(_WORD.findall(fold(name))) - _FILLER for name in (found, wanted))
    return 2 * len(ours & theirs) >= min(len(ours), len(theirs)) > 0
