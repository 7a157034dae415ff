"""Indicator extraction: accuracy, speed beside ioc-finder, and growth on awkward input.

    python -m benchmarks.indicators DATA

DATA holds `prism/text/` and `prism/GT.json` (from EvanFr/LANCE). ioc-finder must be installed.
"""

import argparse
import hashlib
import json
import re
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from ioc_finder import find_iocs

from threatloom.extract.indicators import find_indicators
from threatloom.model.report import Report
from threatloom.read import read_source


def repeated(unit: str) -> Callable[[int], str]:
    return lambda size: unit * (size // len(unit))


def listing(size: int) -> str:
    """A different indicator for every 20 characters of `size`."""
    shapes = (
        lambda n: f"host{n}.korvex[.]net",
        lambda n: f"91.{n >> 16}.{n >> 8 & 255}[.]{n & 255}",
        lambda n: f"hxxp://korvex[.]net/{n}/a.php",
        lambda n: hashlib.md5(str(n).encode()).hexdigest(),
    )
    return "\n".join(shapes[n % 4](n) for n in range(size // 20))


AWKWARD = {
    "prose on one line": repeated("The loader then called korvex[.]net, and wrote a.dll. "),
    "hex": repeated("0123456789abcdef"),
    "spaced hex": repeated("0123abcd "),
    "dots": repeated("."),
    "labels": repeated("a."),
    "dot segments": lambda size: "http://korvex.net" + repeated("/../a")(size),
    "brackets": repeated("[.]"),
    "backslashes": repeated("C:\\a b"),
    "slashes": repeated("/a+"),
    "colons": repeated("a1:"),
    "50,000 indicators": listing,
}


def seconds(work: Callable[[], object], repeats: int = 1) -> float:
    timings = []
    for _ in range(repeats):
        started = time.process_time()
        work()
        timings.append(time.process_time() - started)
    return min(timings)


def bare(value: str) -> str:
    return re.sub(r"^[a-z]+://", "", value.lower()).rstrip("/")


def accuracy(labelled: list[dict[str, Any]], reports: list[Report], ignored_type: str = "") -> str:
    """Over PRISM's labelled candidates. A URL also finds its host, where that is labelled real."""
    right = wrong = real_count = benign_count = 0
    for labels, report in zip(labelled, reports, strict=True):
        known = {bare(value) for value in labels["indicators"]}
        real = {bare(v) for v, note in labels["indicators"].items() if note["label"] == "IoC"}
        found = {bare(i.value) for i in find_indicators(report)[0] if i.type != ignored_type}
        right += len(real & (found | {re.split(r"[/:?]", value)[0] for value in found}))
        wrong += len(found & (known - real))
        real_count += len(real)
        benign_count += len(known - real)
    f1 = 2 * right / (right + wrong + real_count)
    return f"F1 {f1:.3f}, benign kept out {1 - wrong / benign_count:.3f} of {benign_count}"


def growth(make: Callable[[int], str]) -> str:
    small, large = (Report(source="made", text=make(size)) for size in (250_000, 1_000_000))
    quarter, whole = (seconds(lambda r=report: find_indicators(r)) for report in (small, large))
    return f"{whole:.2f} s for {len(large.text) / 1e6:.1f} MB, {whole / quarter:.1f}x its quarter"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    prism = parser.parse_args().data / "prism"
    labelled = list(json.loads((prism / "GT.json").read_text()).values())
    reports = [read_source(str(prism / f"text/{row['filename']}.txt"))[0] for row in labelled]
    print("PRISM:", accuracy(labelled, reports))
    print("PRISM, file names aside:", accuracy(labelled, reports, ignored_type="file_name"))

    ours = seconds(lambda: [find_indicators(report) for report in reports], repeats=3)
    theirs = seconds(lambda: [find_iocs(report.text) for report in reports], repeats=3)
    megabytes = sum(len(report.text) for report in reports) / 1e6
    print(f"speed: {megabytes / ours:.1f} MB/s, {theirs / ours:.1f}x ioc-finder")
    for name, make in AWKWARD.items():
        print(f"{name}: {growth(make)}")


if __name__ == "__main__":
    main()
