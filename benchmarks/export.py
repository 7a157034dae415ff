"""CPU time and peak memory of each export, on synthetic stores of growing size.

python -m benchmarks.export 500 2000
"""

import argparse
import os
import random
import subprocess
import sys
import tempfile
from datetime import date, timedelta
from pathlib import Path

from threatloom import Loom
from threatloom.export import FORMATS
from threatloom.model.graph import ReportGraph

# Linux counts a parent's memory in a child's `ru_maxrss`, so the child reads its own peak.
CHILD = """
import re, sys, time
from threatloom import Loom
with Loom(sys.argv[1]) as loom:
    loom.store, loom.catalog
    start = time.process_time()
    loom.export_to(sys.argv[3], sys.argv[2])
peak = re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1]
print(time.process_time() - start, int(peak) / 1024)
"""


def report(number: int, techniques: list[str]) -> ReportGraph:
    """51 facts: a family that many reports share, 15 domains of its own and 10 techniques."""
    chance = random.Random(number)
    family = f"Family{chance.randrange(300)}"
    text, iocs, used = "", [], []

    def state(sentence: str) -> list[dict[str, int]]:
        nonlocal text
        text += f"{sentence}, as sample {chance.getrandbits(128):x} from the intrusion shows. "
        return [{"start": text.rindex(family), "end": len(text) - 1}]

    for _ in range(15):
        value = f"h{chance.getrandbits(48):x}.net"
        evidence = state(f"{family} calls {value}")
        iocs.append({"id": value, "type": "domain", "value": value, "evidence": evidence})
    for technique in chance.sample(techniques, 10):
        used.append({"id": technique, "evidence": state(f"{family} uses {technique}")})
    metadata = {
        "publisher": f"Vendor {number % 40}",
        "published": date(2020, 1, 1) + timedelta(number % 2000),
    }
    calls = {"subject": "e1", "relation": "communicates_with"}
    return ReportGraph(
        report={"source": f"{number}.txt", "text": text, **metadata},
        entities=[{"id": "e1", "type": "malware", "name": family, "evidence": iocs[0]["evidence"]}],
        iocs=iocs,
        techniques=used,
        relations=[{**calls, "object": i["id"], "evidence": i["evidence"]} for i in iocs],
        attachments=[{"node": "e1", "technique": t["id"], "evidence": t["evidence"]} for t in used],
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sizes", type=int, nargs="+", help="numbers of reports")
    parser.add_argument("--formats", nargs="+", default=FORMATS)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, Loom(db := Path(folder, "store.db")) as loom:
        techniques, stored = sorted(loom.catalog.techniques)[100:400], 0
        for size in sorted(arguments.sizes):
            for number in range(stored, size):
                loom.add(report(number, techniques))
            stored = size
            for format in arguments.formats:
                command = [sys.executable, "-c", CHILD, db, format, os.devnull]
                seconds, peak = map(float, subprocess.check_output(command).split())
                each = 1000 * seconds / size
                print(f"{size:>6} {format:<10}{each:6.2f} ms a report {peak:5.0f} MB", flush=True)


if __name__ == "__main__":
    main()
