"""Write labelling sheets, and turn answers (see GUIDE.md) into offsets and labels.

python -m training.sheets write DATA SHEETS
python -m training.sheets check DATA SHEETS ANSWER...
python -m training.sheets compile DATA SHEETS ANSWER...
"""

import argparse
import json
import random
import re
from collections import defaultdict
from pathlib import Path

from threatloom.read.sentences import split_sentences
from training.answers import AnswerError, parse_answer
from training.corpus import texts

LABELS = Path(__file__).parent / "labels"
OPENING, LATER, PER_SHEET = 32, 22, 150


def excerpt(text: str, chance: random.Random) -> list[tuple[int, int]]:
    """A report's opening, where it names things, and a later run, where it gives details."""
    spans = [(a, b) for a, b in split_sentences(text) if text.count(" ", a, b) >= 2]
    if len(spans) <= OPENING + LATER:
        return spans
    later = chance.randint(OPENING, len(spans) - LATER)
    return spans[:OPENING] + spans[later : later + LATER]


def write_sheets(corpus: dict[str, str], folder: Path) -> None:
    chance = random.Random(7)
    sources = defaultdict(list)
    for name in corpus:
        sources[name.split("_")[0] if name.startswith("annoctr") else name[:4]].append(name)
    pace = {"ctin": 5, "tram": 3.5, "annoctr/proofpoint": 1.3, "annoctr/zscaler": 1.3}
    turn = {
        name: place / pace.get(source, 0.6)
        for source, names in sources.items()
        for place, name in enumerate(chance.sample(names, len(names)))
    }
    index, lines, sheet = {}, [], 0
    for name in sorted(turn, key=turn.get):
        index[name] = excerpt(corpus[name], chance)
        lines.append(f"# {name}")
        lines += [f"{n} {corpus[name][a:b]}" for n, (a, b) in enumerate(index[name], 1)]
        if len(lines) >= PER_SHEET - 25:
            (folder / f"{sheet:03}.txt").write_text("\n".join(lines) + "\n")
            lines, sheet = [], sheet + 1
    (folder / "index.json").write_text(json.dumps(index))


def read_answers(corpus: dict[str, str], sheets: Path, answers: list[Path]) -> list[dict]:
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
            reports.append({"report": name, "sentences": sentences})
            for fault in faults:
                print(f"{name}: {fault}")
    return reports


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("action", choices=["write", "check", "compile"])
    parser.add_argument("data", type=Path)
    parser.add_argument("sheets", type=Path)
    parser.add_argument("answers", type=Path, nargs="*")
    options = parser.parse_args()
    corpus = texts(options.data)
    if options.action == "write":
        write_sheets(corpus, options.sheets)
        return
    reports = read_answers(corpus, options.sheets, options.answers)
    print(f"{len(reports)} reports, {sum(len(r['sentences']) for r in reports)} sentences")
    if options.action == "compile":
        by_set = defaultdict(list)
        for report in sorted(reports, key=lambda report: report["report"]):
            by_set[report["report"].split("/")[0]].append(json.dumps(report, separators=",:"))
        for data_set, rows in by_set.items():
            (LABELS / f"{data_set}.jsonl").write_text("\n".join(rows) + "\n")


if __name__ == "__main__":
    main()
