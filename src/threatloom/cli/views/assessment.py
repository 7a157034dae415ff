"""Verdicts with their quotes, and cited answers."""

from threatloom.cli.terminal import quoted, say, styled, table
from threatloom.cli.views.report import byline
from threatloom.model.assessment import Answer, Assessment, Citation, Claim, Point
from threatloom.model.plurals import count
from threatloom.model.report import marking

_STYLES = {"refuted": "bold red", "unverified": "yellow", "supported": "green"}
_STANCES = {"refutes": "against", "supports": "for", "neutral": "nearest"}
QUOTES_PER_STANCE = 2


def print_assessment(assessment: Assessment, *, is_claim: bool) -> None:
    if assessment.tlp:
        say(styled(marking(assessment.tlp), "bold"))
    if not is_claim:
        _print_grade(assessment)
    for point in sorted(assessment.points, key=lambda point: list(_STYLES).index(point.verdict)):
        _print_point(point, is_claim)
    if assessment.flags:
        say(styled("Flags", "bold"))
        table((quoted(flag.subject), quoted(flag.message)) for flag in assessment.flags)


def print_answer(answer: Answer) -> None:
    if answer.tlp:
        say(styled(marking(answer.tlp), "bold"))
    say(styled(quoted(answer.text), "bold"))
    if answer.citations:
        say("" if answer.known else "The nearest passages:")
    for number, citation in enumerate(answer.citations, 1):
        say(f"[{number}] ", quoted(citation.quote), indent=2)
        say(styled(_credit(citation), "dim"), indent=6)


def _print_grade(assessment: Assessment) -> None:
    report, rating = assessment.report, assessment.credibility
    say(styled(quoted(report.title or report.source), "bold"))
    say(styled(f"{rating.source_grade}{rating.grade}: {rating.label}. ", "bold"), rating.reason)
    rows = (
        (name, "-" if own.score is None else f"{own.score:.0%}", *map(str, counts))
        for name, own in rating.dimensions.items()
        for counts in [(own.supported, own.refuted, own.unverified)]
    )
    table(rows, "", "score", "supported", "refuted", "unverified")
    for copy in assessment.excluded:
        say(styled(f"Left out as a copy of this report: {quoted(copy.label)}", "dim"))
    say()


def _print_point(point: Point, is_claim: bool) -> None:
    verdict = styled(point.verdict.upper(), _STYLES[point.verdict])
    say(verdict, styled(f" {point.dimension}  ", "dim"), quoted(point.text))
    for claim in point.claims:
        if len(point.claims) > 1 or claim.text != point.text:
            say(styled(f"{claim.verdict}: ", _STYLES[claim.verdict]), quoted(claim.text), indent=2)
        _print_evidence(claim, is_claim)
    say()


def _print_evidence(claim: Claim, with_nearest: bool) -> None:
    if claim.disputed:
        say(styled("Sources disagree.", "bold"), indent=4)
    elif claim.sources > 1:
        sources = count(claim.sources, "independent source")
        say(styled(f"{claim.verdict.capitalize()} by {sources}.", "dim"), indent=4)
    for stance, label in _STANCES.items():
        for evidence in [e for e in claim.evidence if e.stance == stance][:QUOTES_PER_STANCE]:
            if stance != "neutral" or evidence.reason or with_nearest:
                say(styled(f"{label}: ", "dim"), f"“{quoted(evidence.quote)}”", indent=4)
                note = f"; {quoted(evidence.reason)}" if evidence.reason else ""
                say(styled(_credit(evidence) + note, "dim"), indent=6)


def _credit(citation: Citation) -> str:
    parts = (
        quoted(citation.report.label),
        byline(citation.report),
        citation.page and f"page {citation.page}",
        citation.grade != "F" and f"grade {citation.grade}",
    )
    return ", ".join(part for part in parts if part)
