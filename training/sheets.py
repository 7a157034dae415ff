"""Write sheets of sentences that have no labels yet, and add answers (see GUIDE.md) to the labels.

python -m training.sheets write DATA SHEETS SET...
python -m training.sheets check DATA SHEETS ANSWER...
python -m training.sheets compile DATA SHEETS ANSWER...
"""

import argparse
import json
import random
import re
from collections import defaultdict
from pathlib import Path

from threatloom.engines.embedded.engine import is_prose
from threatloom.read.sentences import split_sentences
from training.answers import AnswerError, parse_answer
from training.corpus import LABELS, labelled_reports, texts

LONGEST_EXCERPT, PER_SHEET = 40, 130


def excerpt(text: str, labelled: set[int]) -> list[tuple[int, int]]:
    spans = [(a, b) for a, b in split_sentences(text) if a not in labelled and is_prose(text[a:b])]
    return spans[:LONGEST_EXCERPT]


def write_sheets(corpus: dict[str, str], folder: Path) -> None:
    labelled = defaultdict(set)
    for report in labelled_reports():
        labelled[report["report"]] |= {sentence["span"][0] for sentence in report["sentences"]}
    index, lines, sheet = {}, [], 0
    for name in random.Random(7).sample(sorted(corpus), len(corpus)):
        if len(spans := excerpt(corpus[name], labelled[name])) > 1:
            index[name] = spans
            lines.append(f"# {name}")
            lines += [f"{n} {corpus[name][a:b]}" for n, (a, b) in enumerate(spans, 1)]
        if len(lines) >= PER_SHEET:
            (folder / f"{sheet:03}.txt").write_text("\n".join(lines) + "\n")
            lines, sheet = [], sheet + 1
    (folder / "index.json").write_text(json.dumps(index))


def read_answers(corpus: dict[str, str], sheets: Path, answers: list[Path]) -> list[dict]:
    """A written passage needs no sheet: each of its lines is a sentence."""
    index = json.loads((sheets / "index.json").read_text())
    reports = []
    for file in answers:
        for name, body in re.findall(r"^# (\S+)\n((?:(?!# ).*\n?)*)", file.read_text(), re.M):
            if name not in corpus:
                print(f"{file.name}: no report is named {name}")
                continue
            lines = [match.span() for match in re.finditer(r".+", corpus[name])]
            faults: list[AnswerError] = []
            sentences = parse_answer(corpus[name], index.get(name, lines), body, faults)
            reports += [{"report": name, "sentences": sentences}] if sentences else []
            for fault in faults:
                print(f"{name}: {fault}")
    return reports


def add_labels(reports: list[dict]) -> None:
    """A second answer for an excerpt replaces the first."""
    excerpts = {
        (r["report"], r["sentences"][0]["span"][0]): r for r in labelled_reports() + reports
    }
    by_set = defaultdict(list)
    for (name, _), report in sorted(excerpts.items()):
        by_set[name.split("/")[0]].append(json.dumps(report, separators=",:"))
    for data_set, rows in by_set.items():
        (LABELS / f"{data_set}.jsonl").write_text("\n".join(rows) + "\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("action", choices=["write", "check", "compile"])
    parser.add_argument("data", type=Path)
    parser.add_argument("sheets", type=Path)
    parser.add_argument("inputs", nargs="+", help="answer files, or sets such as annoctr")
    options = parser.parse_args()
    corpus = texts(options.data)
    if options.action == "write":
        wanted = {n: text for n, text in corpus.items() if n.split("/")[0] in options.inputs}
        write_sheets(wanted, options.sheets)
        return
    reports = read_answers(corpus, options.sheets, list(map(Path, options.inputs)))
    print(f"{len(reports)} reports, {sum(len(r['sentences']) for r in reports)} sentences")
    if options.action == "compile":
        add_labels(reports)


if __name__ == "__main__":
    main()
