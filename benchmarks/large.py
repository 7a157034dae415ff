"""`ingest` of one very large or odd file, at half its size and in full.

    python -m benchmarks.large [CASE...]

Start-up is taken off each CPU time, so a ratio of 2 is linear. Needs the `dev` extra.
"""

import io
import random
import sys
import tempfile
from pathlib import Path

from reportlab.pdfgen.canvas import Canvas

from benchmarks.clocks import command
from benchmarks.synthetic import coined


def sentence(number: int) -> str:
    return f"{coined('actor', number % 50)} sent {coined('malware', number)} to banks in Chile."


def pdf(pages: int) -> bytes:
    canvas = Canvas(file := io.BytesIO())
    for page in range(pages):
        for line in range(4):
            canvas.drawString(70, 600 - 14 * line, sentence(4 * page + line))
        canvas.showPage()
    canvas.save()
    return file.getvalue()


def indicators(count: int) -> bytes:
    bits = random.Random(0).getrandbits
    rows = (f"{bits(256):064x}" if n % 2 else f"h{bits(48):x}[.]net" for n in range(count))
    return "\n".join(["Indicators of compromise\n", *rows]).encode()


def one_line(characters: int) -> bytes:
    chance = random.Random(0)
    words = (
        f"{coined('word', chance.randrange(999))}={chance.random()};"
        for _ in range(characters // 28)
    )
    return " ".join(words).encode()


def runs(characters: int) -> bytes:
    hexadecimal = random.Random(0).randbytes(characters // 6).hex()
    return f"{hexadecimal}\n\n{'.' * (characters // 3)}\n\n{'a.' * (characters // 6)}".encode()


CASES = {
    "pdf": ("A PDF of 500 short pages", pdf, 500),
    "indicators": ("50,000 indicators", indicators, 50_000),
    "line": ("A megabyte on one line", one_line, 1_000_000),
    "runs": ("A megabyte of hex and dots", runs, 1_000_000),
}


def ingest(data: bytes) -> tuple[float, float]:
    with tempfile.TemporaryDirectory() as folder:
        (file := Path(folder, "report")).write_bytes(data)
        return command("ingest", file, "--db", Path(folder, "store.db"))


def main(*chosen: str) -> None:
    start_up, _ = ingest(sentence(0).encode())
    print("| Input | Half | In full | Ratio | Peak |\n|---|---|---|---|---|")
    for name, make, size in (CASES[case] for case in chosen or CASES):
        (small, _), (large, peak) = ingest(make(size // 2)), ingest(make(size))
        small, large = (small - start_up) / 1000, (large - start_up) / 1000
        ratio = f"{large / small:.1f}" if small > 0.2 else "too quick to tell"
        print(
            f"| {name} | {small:.1f} s | {large:.1f} s | {ratio} | {peak:.0f} MB |",
            flush=True,
        )


if __name__ == "__main__":
    main(*sys.argv[1:])
