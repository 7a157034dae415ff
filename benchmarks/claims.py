"""The figures of docs/verify.md for `verify`: python -m benchmarks.claims DATA [--only PART]

DATA holds claims/: groups of labelled claims, and the clue reports that each is checked against.
Every third group is held out: its claims are not to be read, nor tuned on.
"""

import argparse
import json
import re
import tempfile
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path

from threatloom import Loom
from threatloom.model.assessment import VERDICTS, Point
from threatloom.model.report import Report
from threatloom.store.search import terms
from threatloom.verify.engine import Case
from threatloom.verify.retrieval import Method

ABLATIONS = {
    "All of it": Method(),
    "No graph: the nearest sentences": Method(graph="none"),
    "Entity graph: only sentences that state an edge": Method(graph="entity"),
    "No splitting into claims": Method(split=False),
    "Facts matched by entity, not by triple": Method(match="entity"),
    **{f"Paragraphs joined above {n}": Method(similarity=n) for n in (0.5, 0.6, 0.8, 0.9)},
    **{f"{n} passages a claim": Method(excerpts=n) for n in (1, 3)},
}
FIGURES = "supported F1 | supported precision | macro F1 | false not endorsed | true not refuted"
Outcome = tuple[dict, str, list[Point], list[Case]]


class RecordingJudge:
    """Notes what it is shown, and judges no pair twice."""

    def __init__(self, judge) -> None:
        self._judge, self.cases = judge, {}
        judge.shares = cache(judge.shares)

    def judge_claims(self, cases: Sequence[Case]):
        self.cases |= {case.claim: case for case in cases}
        return self._judge.judge_claims(cases)


class Group:
    def __init__(self, file: Path, folder: Path, first: "Group | None") -> None:
        described = json.loads(file.read_text())
        self.pending = [report["claims"] for report in described["pending"]]
        self.loom = Loom(folder / f"{file.stem}.db")
        if first:
            self.loom.embedded, self.loom.claim_judge = first.loom.embedded, first.loom.claim_judge
        else:
            self.loom.claim_judge = RecordingJudge(self.loom.claim_judge)
        self.loom.ingest([file.parent / "clues" / clue for clue in described["clues"]])

    def outcomes(self, method: Method) -> Iterator[Outcome]:
        for claims in self.pending:
            text = " ".join(claim["text"] for claim in claims)
            found = self.loom.verify(Report(source="pending", text=text), method=method).points
            for claim in claims:
                start = text.index(claim["text"])
                points = [
                    p for p in found if p.start < start + len(claim["text"]) and start < p.end
                ]
                said = {point.verdict for point in points}
                verdict = "supported" if said == {"supported"} else "unverified"
                shown = [self.loom.claim_judge.cases.get(c.text) for p in points for c in p.claims]
                yield (
                    claim,
                    "refuted" if "refuted" in said else verdict,
                    points,
                    list(filter(None, shown)),
                )


def row(label: str, outcomes: Sequence[Outcome]) -> str:
    seen = Counter((claim["label"], verdict) for claim, verdict, *_ in outcomes)
    gold, said = Counter(claim["label"] for claim, *_ in outcomes), Counter(o[1] for o in outcomes)
    f1 = {v: 2 * seen[v, v] / (gold[v] + said[v]) for v in VERDICTS}
    figures = (
        f1["supported"],
        seen["supported", "supported"] / max(said["supported"], 1),
        sum(f1.values()) / len(f1),
        1 - seen["refuted", "supported"] / gold["refuted"],
        1 - seen["supported", "refuted"] / gold["supported"],
    )
    return f"| {label} | {' | '.join(f'{figure:.2f}' for figure in figures)} |"


def failing_stage(claim: dict, points: list[Point], cases: list[Case], whole: str) -> str:
    """The first stage that went wrong. `whole` is the verdict without splitting."""
    if not points:
        return "key points"
    if whole == claim["label"]:
        return "splitting"
    shown = [set(terms(f"{e.context} {e.text}")) for case in cases for e in case.excerpts]
    quotes = [set(terms(re.sub(r"\(http.*?\)", "", e["quote"]))) for e in claim.get("evidence", ())]
    is_found = any(len(quote & own) >= 0.75 * len(quote) for quote in quotes for own in shown)
    return "verdict" if is_found or claim["label"] == "unverified" else "retrieval"


def accuracy(data: Path, folder: Path, *, ablate: bool) -> None:
    groups: list[Group] = []
    for file in sorted((data / "claims").glob("*.json")):
        groups.append(Group(file, folder, groups[0] if groups else None))

    def outcomes(method: Method, chosen: Sequence[Group] = groups) -> list[Outcome]:
        return [outcome for group in chosen for outcome in group.outcomes(method)]

    held_out, rule = groups[2::3], "|---" * 6 + "|"
    print(f"| Groups | {FIGURES} |\n{rule}")
    print(row("Tuned on", outcomes(Method(), [g for g in groups if g not in held_out])))
    print(row("Held out", outcomes(Method(), held_out)))
    print(row("All", every := outcomes(Method())))
    errors = Counter(
        failing_stage(claim, points, cases, whole[1])
        for (claim, said, points, cases), whole in zip(
            every, outcomes(Method(split=False)), strict=True
        )
        if said != claim["label"]
    )
    print(f"\n{errors.total()} errors in {len(every)} claims, by stage: {dict(errors)}\n")
    if ablate:
        print(f"| Method | {FIGURES} |\n{rule}")
        for label, method in ABLATIONS.items():
            print(row(label, outcomes(method)), flush=True)
    for group in groups:
        group.loom.close()


def genuine(data: Path, folder: Path) -> None:
    """Real reports are true, on the whole: of their points, next to none should be refuted."""
    files = sorted((data / "claims").glob("*.json"))
    with Loom(folder / "clues.db") as loom:
        loom.ingest(data / "claims/clues")
        for label, chosen in (("Tuned on", {*files} - {*files[2::3]}), ("Held out", files[2::3])):
            names = sorted(json.loads(file.read_text())["clues"][0] for file in chosen)
            ratings = [loom.verify(data / "claims/clues" / name).credibility for name in names]
            counts = {verdict: sum(getattr(r, verdict) for r in ratings) for verdict in VERDICTS}
            print(f"{label}: points {counts}, grades {[rating.grade for rating in ratings]}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--only", choices=("scores", "ablations", "genuine"))
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        if options.only in (None, "scores", "ablations"):
            accuracy(options.data, Path(folder), ablate=options.only != "scores")
        if options.only in (None, "genuine"):
            genuine(options.data, Path(folder))


if __name__ == "__main__":
    main()
