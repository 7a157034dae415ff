"""Consolidation's quality on BEACON's groups, with each channel off in turn.

    python -m benchmarks.merge DATA

Gold report graphs go in, so this measures merging alone. The measure is BEACON's merge-link F1.
"""

import json
import sys
import tempfile
from collections.abc import Collection, Hashable, Iterable, Sequence
from pathlib import Path
from typing import Any

from threatloom import Loom
from threatloom.consolidate import CHANNELS, Consolidator
from threatloom.consolidate.judge import Channel
from threatloom.model.graph import Attachment, Entity, ReportGraph, Technique
from threatloom.model.ontology import EntityType
from threatloom.model.report import Report, Span

TYPES: dict[str, EntityType] = {
    "ThreatActor": "threat_actor", "Campaign": "campaign", "MalwareFamily": "malware",
    "Tool": "tool", "Organization": "organization", "Product": "software",
    "Location": "location", "Sector": "sector",
}  # fmt: skip
Cluster = frozenset[Hashable]


def gold_graph(report: dict[str, Any]) -> ReportGraph:
    text, spans = "", {}
    for number, sentence in sorted((int(n), s) for n, s in report["sentences"].items()):
        sentence = " ".join(sentence.split())
        spans[number] = Span(start=len(text), end=len(text) + len(sentence))
        text += sentence + "\n\n"

    def evidence(numbers: Iterable[int]) -> tuple[Span, ...]:
        return tuple(spans[number] for number in sorted(spans.keys() & set(numbers)))

    supports = {
        technique: evidence(n for first, last in ranges for n in range(first, last + 1))
        for technique, ranges in report["techniques"].items()
    }
    rows = list(enumerate(report["entities"]))
    return ReportGraph(
        report=Report(source=report["id"], text=text),
        entities=tuple(
            Entity(id=f"e{n}", type=TYPES[kind], name=name, evidence=evidence(where))
            for n, (kind, name, where, _) in rows
        ),
        techniques=tuple(Technique(id=t, evidence=where) for t, where in supports.items()),
        attachments=tuple(
            Attachment(node=f"e{n}", technique=technique, evidence=supports[technique])
            for n, (*_, techniques) in rows
            for technique in techniques
        ),
    )


def clusters(group: dict[str, Any], channels: frozenset[Channel]) -> list[Cluster]:
    with tempfile.TemporaryDirectory() as folder, Loom(Path(folder, "store.db")) as loom:
        loom.consolidator = Consolidator(loom.catalog, loom.merge_judge, channels)
        for report in group["reports"]:
            loom.add(gold_graph(report))
        entities = loom.graph().entities
    row = {
        (report["id"], f"e{n}"): (report["id"], *entity[:2])
        for report in group["reports"]
        for n, entity in enumerate(report["entities"])
    }
    return [frozenset(row[m.source, m.id] for m in entity.members) for entity in entities]


def scores(groups: Iterable[tuple[Sequence[Cluster], Sequence[Cluster]]]) -> tuple[float, float]:
    """Precision and F1, counting a cluster of n as n - 1 links."""
    right = found = wanted = 0
    for ours, gold in groups:
        right += sum(max(len(a & b) - 1, 0) for a in ours for b in gold)
        found += sum(len(cluster) - 1 for cluster in ours)
        wanted += sum(len(cluster) - 1 for cluster in gold)
    return right / max(found, 1), 2 * right / (found + wanted)


def spellings(found: Iterable[Collection[Any]]) -> list[Cluster]:
    return [frozenset(name.casefold() for *_, name in cluster) for cluster in found]


def main(data: Path) -> None:
    groups = [json.loads(file.read_bytes()) for file in sorted(data.glob("beacon/*.json"))]
    gold = [[frozenset(map(tuple, c)) for c in group["clusters"]] for group in groups]
    settings = {"All channels": CHANNELS}
    settings |= {f"Without {channel}": CHANNELS - {channel} for channel in sorted(CHANNELS)}
    settings["Without catalog and stated"] = CHANNELS - {"catalog", "stated"}
    settings["Same names only"] = frozenset()
    print("| Setting | F1 | F1, different names only | Precision |\n|---|---|---|---|")
    for setting, channels in settings.items():
        ours = [clusters(group, channels) for group in groups]
        precision, f1 = scores(zip(ours, gold, strict=True))
        _, hard = scores(zip(map(spellings, ours), map(spellings, gold), strict=True))
        print(f"| {setting} | {f1:.3f} | {hard:.3f} | {precision:.3f} |")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
