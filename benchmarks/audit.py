"""The figures of docs/audit.md and docs/validation.md: python -m benchmarks.audit DATA

DATA holds triples/ (gold.jsonl and systems/) and ctinexus/train/.
"""

import argparse
import tempfile
import time
from collections.abc import Iterable
from pathlib import Path

from threatloom import Loom
from threatloom.audit.matchers import MECHANICAL
from threatloom.audit.tables import stability, tables
from threatloom.cli.audit import print_table
from threatloom.model.graph import ReportGraph
from threatloom.validate import validate


def saved(graphs: Iterable[ReportGraph], path: Path) -> Path:
    path.write_text("".join(f"{graph.model_dump_json()}\n" for graph in graphs), encoding="utf-8")
    return path


def compare_systems(loom: Loom, data: Path, scratch: Path) -> None:
    gold, systems = data / "triples/gold.jsonl", sorted(data.glob("triples/systems/*.jsonl"))
    auditor, started = loom.auditor(), time.perf_counter()
    published = auditor.compare(gold, systems, MECHANICAL)
    print(f"{len(systems)} published systems under {len(published.matchers)} protocols", end=" ")
    print(f"took {time.perf_counter() - started:.0f} s. {stability(published)}\n")
    ours = saved(loom.extract_gold(gold), scratch / "threatloom.jsonl")
    print_table(tables(auditor.compare(gold, [*systems, ours]))[0])


def ablate_rules(loom: Loom, data: Path, scratch: Path) -> None:
    gold = data / "ctinexus/train"
    started = time.process_time()
    drafts = list(loom.extract_gold(gold, draft=True))
    extracted = time.process_time()
    for draft in drafts:
        validate(draft, loom.catalog)
    validating = time.process_time() - extracted
    print(f"Validation took {1000 * validating / len(drafts):.1f} ms a document,", end=" ")
    print(f"{validating / (extracted - started):.1%} of extraction's CPU time.\n")
    for table in tables(loom.auditor().ablate(gold, [saved(drafts, scratch / "embedded.jsonl")])):
        print_table(table)


def main() -> None:
    parts = {"systems": compare_systems, "rules": ablate_rules}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--only", choices=parts)
    options = parser.parse_args()
    with Loom() as loom, tempfile.TemporaryDirectory() as scratch:
        for name in [options.only] if options.only else parts:
            parts[name](loom, options.data, Path(scratch))


if __name__ == "__main__":
    main()
