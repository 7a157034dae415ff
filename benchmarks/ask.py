"""The figures of docs/verify.md for `ask`: python -m benchmarks.ask DATA [--show]

One store holds examples/ and the reports of DATA/claims/clues. The questions in questions.txt are
model-written. Each is followed by patterns that its answer must hold, or by none if the reports
do not answer it.
"""

import argparse
import re
import tempfile
from collections import Counter, defaultdict
from pathlib import Path

from threatloom import Loom

HERE = Path(__file__).parent


def score(loom: Loom, show: bool) -> None:
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for line in (HERE / "questions.txt").read_text().splitlines():
        kind, question, *wanted = line.split(" ; ")
        answer = loom.ask(question)
        quotes = " ".join(citation.quote for citation in answer.citations)
        is_right, is_cited = (
            all(re.search(pattern, text, re.IGNORECASE) for pattern in wanted)
            for text in (answer.text, quotes)
        )
        is_right = is_right and answer.known == bool(wanted)
        counts[kind].update(
            asked=1, right=is_right, cited=bool(wanted) and is_cited, silent=not answer.known
        )
        if show and not is_right:
            print(question, wanted, answer.text[:300], sep="\n    ")
    print("| Questions | Asked | Right | Answer is in a citation | Said it does not know |")
    print("|---" * 5 + "|")
    for kind, own in counts.items():
        print(f"| {kind} | {own['asked']} | {own['right']} | {own['cited']} | {own['silent']} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--show", action="store_true", help="print each wrong answer")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, Loom(Path(folder, "store.db")) as loom:
        loom.ingest([HERE.parent / "examples", options.data / "claims/clues"])
        score(loom, options.show)


if __name__ == "__main__":
    main()
