"""Measures of a system's output that need no gold labels and no matcher."""

from collections import Counter
from collections.abc import Iterable

from threatloom.audit.corpus import Corpus, Triple
from threatloom.audit.nodes import coarse_type
from threatloom.audit.vocabulary import relation_of
from threatloom.model.ontology import GENERIC_RELATIONS
from threatloom.model.report import Frozen

# STIX 2.1's relationships, loosened so that software, files and addresses, which STIX models as
# observables, may stand where a tool or infrastructure may.
_ADVERSARY = "threat_actor campaign malware tool technique"
_STIX = {
    "uses": (_ADVERSARY, "malware tool technique infrastructure software file ioc"),
    "targets": (_ADVERSARY, "organization location vulnerability infrastructure software ioc"),
    "exploits": ("malware threat_actor campaign tool", "vulnerability"),
    "delivers": ("infrastructure ioc tool technique malware", "malware tool file"),
    "drops": ("malware tool", "malware tool file"),
    "communicates_with": ("malware infrastructure", "infrastructure ioc"),
    "attributed_to": ("campaign threat_actor malware", "threat_actor organization"),
    "variant_of": ("malware", "malware"),
    "located_in": ("organization threat_actor infrastructure ioc", "location"),
    "mitigated_by": ("vulnerability malware tool technique", "tool software technique"),
}


class Structure(Frozen):
    """Shares, None where nothing could be counted. The first four compare across systems."""

    evidence_presence: float | None
    duplicate_rate: float | None
    stix_compliance: float | None
    stix_coverage: float | None
    relation_specificity: float | None
    type_specificity: float | None
    evidence_alignment: float | None
    cross_document_fusion: float | None


def measure(system: Corpus) -> Structure:
    triples = [triple for document in system.documents for triple in document.triples]
    pairs = [{(t.subject.lower(), t.object.lower()) for t in d.triples} for d in system.documents]
    spread = Counter(name for own in pairs for name in {end for pair in own for end in pair})
    legal = [verdict for verdict in map(_is_legal_stix, triples) if verdict is not None]
    types = [kind for t in triples for kind in (t.subject_type, t.object_type) if kind]
    return Structure(
        evidence_presence=_share(bool(triple.evidence.strip()) for triple in triples),
        duplicate_rate=1 - sum(map(len, pairs)) / len(triples) if triples else None,
        stix_compliance=_share(legal),
        stix_coverage=len(legal) / len(triples) if triples else None,
        relation_specificity=_share(relation_of(t) not in GENERIC_RELATIONS for t in triples),
        type_specificity=_share(kind != "other" for kind in types),
        evidence_alignment=_share(
            all(end[:12].lower() in t.evidence.lower() for end in (t.subject, t.object))
            for t in triples
        ),
        cross_document_fusion=_share(documents > 1 for documents in spread.values()),
    )


def _is_legal_stix(triple: Triple) -> bool | None:
    """None for a triple that STIX has no view on: a generic relation, or an untyped end."""
    subject, target = coarse_type(triple.subject_type), coarse_type(triple.object_type)
    if relation_of(triple) not in _STIX or {subject, target} & {None, "other"}:
        return None
    subjects, targets = _STIX[relation_of(triple)]
    return subject in subjects.split() and target in targets.split()


def _share(outcomes: Iterable[bool]) -> float | None:
    listed = list(outcomes)
    return sum(listed) / len(listed) if listed else None
