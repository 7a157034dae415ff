"""Every data set as one kind of example, and the mix of them that makes an epoch."""

import gzip
import json
import random
import re
from collections import defaultdict
from dataclasses import dataclass, field, replace
from pathlib import Path

from threatloom.engines.embedded.familiar import listed
from threatloom.read.sentences import split_sentences
from training.attack import Attack, load_attack
from training.corpus import is_development, labelled_reports, plain, texts, tram_reports

SOURCES = ("graph", "tram2", "annoctr", "attack")
PROCEDURES_PER_TECHNIQUE = 14
_SWAPPED = ("threat_actor", "malware", "organization")
_UNNAMED = {
    "threat_actor": ["The attackers", "The threat actor", "The group", "The adversary"],
    "malware": ["The malware", "It", "The backdoor", "This implant", "The payload"],
}


@dataclass
class Act:
    """One technique in a sentence. `doers` are the types of its parties, implied ones too."""

    technique: str
    parties: list[int]
    doers: set[str]
    is_exact: bool


@dataclass
class Example:
    """Only the `graph` source labels everything; the others, techniques or a name."""

    text: str
    source: str
    techniques: set[str]
    mentions: list[list] = field(default_factory=list)
    relations: list[list] = field(default_factory=list)
    acts: list[Act] = field(default_factory=list)
    adversary: bool | None = None
    report: str = ""


def human_examples(data: Path) -> list[Example]:
    attack = load_attack(data)
    examples = [
        Example(text, "tram2", attack.current(ids), report=name)
        for name, report in tram_reports(data).items()
        for text, ids in zip(report["cti_report"], report["label"], strict=True)
    ]
    table = json.loads((data / "annoctr/techniques_train_sentences.json").read_text())
    for row, text in table["sentence"].items():
        ids, name = attack.current(table["labels"][row]), f"annoctr/{table['document'][row]}"
        examples.append(Example(plain(text), "annoctr", ids, report=name))
    return examples


def graph_examples(data: Path) -> list[Example]:
    corpus, attack, examples = texts(data), load_attack(data), []
    for report in labelled_reports():
        text = corpus[report["report"]]
        types = {
            text[slice(*sentence["span"])][start:end]: entity_type
            for sentence in report["sentences"]
            for start, end, entity_type, *_ in sentence["mentions"]
        }
        for sentence in report["sentences"]:
            mentions = sentence["mentions"]
            acts = [
                Act(
                    technique,
                    parties,
                    {mentions[n][2] for n in parties}
                    | {types.get(text[a:b], "other") for a, b in implied or ()},
                    is_exact=implied is not None or len(ids) == 1,
                )
                for ids, parties, implied in sentence["behaviours"]
                for technique in sorted(attack.current(ids))
            ]
            examples.append(
                Example(
                    text[slice(*sentence["span"])],
                    "graph",
                    {act.technique for act in acts},
                    mentions,
                    sentence["relations"],
                    acts,
                    sentence["adversary"],
                    report["report"],
                )
            )
    return examples


def definition_examples(attack: Attack) -> list[Example]:
    examples = []
    for technique, facts in attack.techniques.items():
        start, end = split_sentences(facts["definition"])[0]
        examples.append(Example(facts["definition"][start:end], "attack", {technique}))
        examples.append(Example(facts["name"], "attack", {technique}))
    return examples


def product_examples(data: Path) -> list[Example]:
    """CISA's descriptions of exploited flaws, for the names of the products that get attacked."""
    with gzip.open(data / "catalogs/known_exploited_vulnerabilities.json.gz") as file:
        flaws = json.load(file)["vulnerabilities"]
    examples = {}
    for flaw in flaws:
        product = f"{flaw['vendorProject']} {flaw['product']}"
        text = flaw["shortDescription"][slice(*split_sentences(flaw["shortDescription"])[0])]
        if text.startswith(product) and not re.search(r"[,(/]| and |Multiple", product):
            mention = [0, len(product), "software", None, "name"]
            examples[product] = Example(text, "products", set(), [mention])
    return list(examples.values())


def invent(name: str, other: str, chance: random.Random) -> str:
    """Half of one real name and half of another: it looks like a name, and no list holds it."""
    invented = name[: max(3, len(name) // 2)] + other[len(other) // 2 :]
    return chance.choice([invented, invented, invented.upper(), invented.title()]).strip()


def rewrite(example: Example, spellings: dict[str, str]) -> Example:
    text, mentions, done = "", list(example.mentions), 0
    for number, (start, end, *rest) in sorted(enumerate(mentions), key=lambda m: m[1][0]):
        text += example.text[done:start]
        spelling = spellings.get(example.text[start:end], example.text[start:end])
        mentions[number] = [len(text), len(text) + len(spelling), *rest]
        text, done = text + spelling, end
    return replace(example, text=text + example.text[done:], mentions=mentions)


class Mix:
    """Draws each epoch afresh: rare techniques always, dull sentences only sometimes."""

    def __init__(self, data: Path, seed: int) -> None:
        self.chance = random.Random(seed)
        self.attack = load_attack(data)
        graphs = graph_examples(data)
        self.development = [e for e in graphs if is_development(e.report)]
        self.graphs = [e for e in graphs if not is_development(e.report)]
        self.human = [e for e in human_examples(data) if not is_development(e.report)]
        self.definitions = definition_examples(self.attack)
        self.products = product_examples(data)
        self.procedures = defaultdict(list)
        for text, mentions, ids in self.attack.procedures:
            if len(text) < 260:
                self.procedures[ids[0]].append(Example(text, "attack", set(ids), mentions))
        names = defaultdict(set, {kind: set(found) for kind, found in self.attack.names.items()})
        for example in self.graphs + self.products:
            for start, end, entity_type, _, kind in example.mentions:
                if kind == "name":
                    names[entity_type].add(example.text[start:end])
        for entity_type in ("organization", "software", "tool"):
            names[entity_type].update(listed(entity_type))
        self.names = {entity_type: sorted(found) for entity_type, found in names.items()}

    def epoch(self) -> list[Example]:
        draw = self.chance.random
        examples = [
            self.renamed(e) if draw() < 0.4 else e
            for e in self.graphs
            if e.relations or e.techniques or draw() < (0.5 if e.mentions else 0.25)
        ]
        examples += [e for e in self.human if draw() < (0.6 if e.techniques else 0.04)]
        examples += [e for e in self.definitions + self.products if draw() < 0.5]
        for procedures in self.procedures.values():
            count = min(len(procedures), PROCEDURES_PER_TECHNIQUE)
            for example in self.chance.sample(procedures, count):
                examples.append(self.renamed(example) if draw() < 0.5 else self.unnamed(example))
        return examples

    def renamed(self, example: Example) -> Example:
        spellings = {}
        for start, end, entity_type, _, kind in example.mentions:
            # A product's name is often the only sign of a technique, so there it stays.
            is_free = entity_type in ("software", "tool") and not example.techniques
            if kind == "name" and (entity_type in _SWAPPED or is_free):
                name, other = self.chance.sample(self.names[entity_type], 2)
                if entity_type in _UNNAMED and self.chance.random() < 0.5:
                    name = invent(name, other, self.chance)
                spellings[example.text[start:end]] = name
        return rewrite(example, spellings)

    def unnamed(self, example: Example) -> Example:
        spellings = {
            example.text[start:end]: self.chance.choice(_UNNAMED[entity_type])
            for start, end, entity_type, *_ in example.mentions
            if start == 0 and entity_type in _UNNAMED
        }
        return replace(rewrite(example, spellings), mentions=[])
