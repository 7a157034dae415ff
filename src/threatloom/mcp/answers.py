"""What an assistant is told: short enough for its context, defanged, and always with quotes."""

from collections.abc import Iterable, Mapping
from datetime import date

from threatloom.extract.indicators import defang_text
from threatloom.model import assessment
from threatloom.model.merged import Link, MergedEdge, MergedNode, ReportInfo, Support
from threatloom.model.report import Frozen, Tlp

QUOTES_PER_FACT = 2
Reports = Mapping[str, ReportInfo]


class Quotation(Frozen):
    quote: str
    report: str
    publisher: str | None
    published: date | None
    tlp: Tlp | None

    @classmethod
    def of(cls, text: str, report: ReportInfo) -> "Quotation":
        return cls(
            quote=defang_text(text),
            report=defang_text(report.label),
            publisher=report.publisher and defang_text(report.publisher),
            published=report.published,
            tlp=report.tlp,
        )

    @classmethod
    def few(cls, support: Iterable[Support], reports: Reports) -> list["Quotation"]:
        """From as many publishers as possible."""
        by_author: dict[str, Support] = {}
        for item in support:
            if item.evidence:
                by_author.setdefault(reports[item.report].origin or item.report, item)
        chosen = list(by_author.values())[:QUOTES_PER_FACT]
        return [cls.of(item.evidence[0].text, reports[item.report]) for item in chosen]


class Passages(Frozen):
    passages: list[Quotation]


class Fact(Frozen):
    """`hedge` is the authors' own word of doubt. `sources` counts independent ones."""

    subject: str
    relation: str
    object: str
    hedge: str | None
    sources: int
    confidence: float
    quotes: list[Quotation]

    @classmethod
    def of(cls, edge: MergedEdge, nodes: Mapping[str, MergedNode], reports: Reports) -> "Fact":
        return cls(
            subject=defang_text(nodes[edge.subject].label),
            relation=edge.relation,
            object=defang_text(nodes[edge.object].label),
            hedge=edge.hedge,
            sources=edge.sources,
            confidence=round(edge.confidence, 2),
            quotes=Quotation.few(edge.support, reports),
        )


class Facts(Frozen):
    """The best attested first. `total` counts all that match."""

    facts: list[Fact]
    total: int


class Reason(Frozen):
    names: list[str]
    reason: str
    quotes: list[Quotation]

    @classmethod
    def of(cls, link: Link, reports: Reports) -> "Reason":
        return cls(
            names=list(map(defang_text, link.names)),
            reason=defang_text(link.reason),
            quotes=Quotation.few(link.support, reports),
        )


class Entity(Facts):
    id: str
    name: str
    type: str
    aliases: list[str]
    sources: int
    first_reported: date | None
    last_reported: date | None
    tlp: Tlp | None
    quotes: list[Quotation]
    merged_because: list[Reason]
    related_but_not_merged: list[Reason]


class Entities(Frozen):
    """One name can mean several things, such as a gang and its ransomware."""

    entities: list[Entity]


class Evidence(Quotation):
    stance: assessment.Stance
    reason: str | None


class Claim(Frozen):
    text: str
    verdict: assessment.Verdict
    confidence: float
    sources: int
    disputed: bool
    evidence: list[Evidence]

    @classmethod
    def of(cls, claim: assessment.Claim) -> "Claim":
        evidence = [
            Evidence(
                **dict(Quotation.of(item.quote, item.report)),
                stance=item.stance,
                reason=item.reason and defang_text(item.reason),
            )
            for item in claim.evidence
        ]
        kept = claim.model_dump(include={"verdict", "confidence", "sources", "disputed"})
        return cls(text=defang_text(claim.text), evidence=evidence, **kept)


class Verdict(Frozen):
    """`unverified` means that the store is silent, not that the claim is false."""

    verdict: assessment.Verdict
    claims: list[Claim]
