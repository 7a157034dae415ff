"""The embedded engine against people's labels, on sets that it was not trained on.

python -m benchmarks.extraction DATA
"""

import argparse
import json
import re
from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import Path

from benchmarks.development import Counts
from threatloom import Loom
from threatloom.audit.corpus import Corpus, Triple, from_graph
from threatloom.audit.inputs import read_corpus
from threatloom.audit.nodes import anchored
from threatloom.extract import STEPS, extract
from threatloom.model.graph import ReportGraph
from threatloom.read import read_bytes
from threatloom.validate import validate
from training.attack import load_attack
from training.gold import Gold, human_labelled

Extract = Callable[[str], ReportGraph]
_EMPTY = frozenset("a an and by for in its of on or s the their these this those to with".split())
_ROLES = frozenset(
    "actor adversary attacker group he it malware ransomware researcher she they threat we".split()
)
_DATED = re.compile(
    r"(?<![\w-])(?:19|20)\d\d(?![\w-])"
    r"|\b(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]*\.? \d"
)


def techniques(
    data: Path, graph_of: Extract, reports: Iterable[tuple[str, list[str]]], judged: set | None
) -> Counts:
    """A set for each report. An id that a report cites and its labellers left out is ignored."""
    counts, revoked = Counts(), load_attack(data).revoked
    for text, ids in reports:
        graph = graph_of(text)
        gold = Gold(graph.report, {revoked.get(t, t) for t in ids if re.match(r"T\d", t)}, judged)
        ignored = {gold.level(t.id) for t in graph.techniques if t.cited} - gold.wanted
        counts.compare({gold.level(t.id) for t in graph.techniques} - ignored - {None}, gold.wanted)
    return counts


def content(name: str) -> set[str]:
    return {word.removesuffix("s") for word in set(re.findall(r"\w+", name.lower())) - _EMPTY}


def is_named(triple: Triple) -> bool:
    capitalised = (word for word in triple.subject.split() if word != word.lower())
    dated = _DATED.search(triple.subject) or _DATED.search(triple.object)
    return not dated and any(content(word) - _ROLES for word in capitalised)


def same_pair(ours: Triple, theirs: Triple) -> bool:
    def same(found: str, wanted: str) -> bool:
        a, b = content(found), content(wanted)
        return len(a) <= max(8, len(b)) and 2 * len(a & b) >= min(len(a), len(b)) > 0

    orders = ((theirs.subject, theirs.object), (theirs.object, theirs.subject))
    return any(same(ours.subject, a) and same(ours.object, b) for a, b in orders)


def pairs(gold: Corpus, graph_of: Extract) -> Counts:
    """Over gold pairs with a named subject and no date; a match to any other counts for nothing."""
    counts = Counts()
    for document in gold.documents:
        unmatched = sorted(document.triples, key=lambda triple: not is_named(triple))
        counts.add(0, 0, sum(map(is_named, unmatched)))
        for ours in from_graph(graph_of(document.text)).triples:
            match = next((theirs for theirs in unmatched if same_pair(ours, theirs)), None)
            if match is None:
                counts.add(0, 1, 0)
            else:
                unmatched.remove(match)
                counts.add(is_named(match), is_named(match), 0)
    return counts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    data, engine = parser.parse_args().data, Loom().embedded

    def graph_of(text: str, *skip: str) -> ReportGraph:
        report = read_bytes(text.encode(), "report.txt")[0]
        return validate(extract(report, engine, engine.catalog, skip=skip), engine.catalog)

    beacon = read_corpus(data / "beacon", gold=True)
    for skip in [(), *((step,) for step in STEPS)]:
        graphs = (replace(from_graph(graph_of(d.text, *skip)), id=d.id) for d in beacon.documents)
        scores = anchored(Corpus("ours", tuple(graphs)), beacon, engine.catalog)
        print(
            "BEACON",
            *(f"without {s}" for s in skip),
            {k: round(s.f1, 3) for k, s in scores.items()},
        )

    tram = json.loads((data / "tram2/test_split.json").read_text())
    labelled = [("\n\n".join(r["cti_report"]), [t for s in r["label"] for t in s]) for r in tram]
    print("TRAM2   ", techniques(data, graph_of, labelled, human_labelled(data)[0].judged))
    annoctr = json.loads((data / "annoctr/test/techniques.json").read_text())
    labelled = [(r["cti_report"].replace("\n", "\n\n"), r["mitre_ids"]) for r in annoctr]
    print("AnnoCTR ", techniques(data, graph_of, labelled, None))
    print("CTINexus", pairs(read_corpus(data / "triples/gold.jsonl", gold=True), graph_of))
    print("CTIKG   ", pairs(read_corpus(data / "ctikg/benchmark.csv", gold=True), graph_of))


if __name__ == "__main__":
    main()
