"""`extract` of 50 full reports in one process and on all cores. Run it on an idle machine.

python -m benchmarks.cores DATA
"""

import argparse
import hashlib
import subprocess
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil

from benchmarks.clocks import THREATLOOM


def measure(*arguments: object) -> tuple[float, float, str]:
    """Seconds, peak resident megabytes of all its processes together, and its output's hash."""
    started, peak = time.perf_counter(), 0
    with tempfile.TemporaryFile() as out:
        with psutil.Popen([*THREATLOOM, *map(str, arguments)], stdout=out) as child:
            while child.poll() is None:
                with suppress(psutil.NoSuchProcess):
                    family = [child, *child.children(recursive=True)]
                    peak = max(peak, sum(process.memory_info().rss for process in family))
                time.sleep(0.2)
        if child.returncode:
            raise subprocess.CalledProcessError(child.returncode, "extract")
        seconds = time.perf_counter() - started
        out.seek(0)
        return seconds, peak / 2**20, hashlib.file_digest(out, "sha256").hexdigest()[:12]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    files = sorted((parser.parse_args().data / "annoctr/text").glob("*.txt"))[::7][:50]
    print("| Run | Time | Memory | Output |\n|---|---|---|---|")
    for name, flags in {"Default": (), "`--jobs 1`": ("--jobs", 1)}.items():
        seconds, megabytes, digest = measure("extract", "--json", *flags, *files)
        print(f"| {name} | {seconds:.1f} s | {megabytes:.0f} MB | {digest} |", flush=True)


if __name__ == "__main__":
    main()
