import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from threatloom.catalog import Catalog
from threatloom.model.errors import ThreatloomError
from threatloom.model.graph import Attachment, Entity, Indicator, Relation, ReportGraph, Technique
from threatloom.model.ontology import ENTITY_TYPES, RELATION_TYPES, allows
from threatloom.model.report import Report, Span
from threatloom.validate import RULES, validate

SENTENCES = [
    "Cozy Bear, or APT29, exploited hospitals in the U.S. with SNOWCAT and CVE 2031 1234.",
    "The group used Mimikatz but did not deploy PsExec.",
    "Acme was targeted by Frost Heron, and the FBI targeted Frost Heron.",
    "Prices rose sharply.",
    "It exploits this flaw.",
    "The attackers stole browser cookies from evil[.]example, see T1086 and CWE-79.",
    "SNOWCAT spreads quickly.",
]
TEXT = " ".join(SENTENCES)


@pytest.fixture(scope="module")
def catalog(tmp_path_factory):
    return Catalog.load(tmp_path_factory.mktemp("no-updates"))


def at(words):
    start = TEXT.index(words)
    return (Span(start=start, end=start + len(words)),)


def entity(name, type, spelt=None, **fields):
    return Entity(**{"id": name, "type": type, "name": name} | fields, evidence=at(spelt or name))


def ioc(type, value, spelt="evil[.]example"):
    return Indicator(id="i1", type=type, value=value, evidence=at(spelt))


def technique(id, **fields):
    return Technique(id=id, evidence=at(SENTENCES[1]), **fields)


def edge(subject, relation, target, sentence, **fields):
    evidence = () if sentence is None else at(SENTENCES[sentence])
    return Relation(subject=subject, relation=relation, object=target, evidence=evidence, **fields)


def draft(*facts):
    kinds = {
        "entities": Entity,
        "iocs": Indicator,
        "techniques": Technique,
        "attachments": Attachment,
        "relations": Relation,
    }
    fields = {key: [f for f in facts if isinstance(f, kind)] for key, kind in kinds.items()}
    return ReportGraph(report=Report(source="test", text=TEXT), **fields)


def triples(graph):
    return [(r.subject, r.relation, r.object) for r in graph.relations]


BEAR = entity("Cozy Bear", "threat_actor")
HERON = entity("Frost Heron", "threat_actor")
SNOWCAT = entity("SNOWCAT", "malware")
MIMIKATZ = entity("Mimikatz", "tool")
HOSPITALS = entity("hospitals", "sector")

FAULTS = {
    "empty_field": [entity(" - ", "malware", "SNOWCAT")],
    "repaired_identifier": [technique("t1059/001")],
    "malformed_identifier": [ioc("ipv4", "300.1.2.3")],
    "type_misassignment": [entity("APT29", "malware")],
    "impossible_type_pair": [BEAR, HOSPITALS, edge("Cozy Bear", "exploits", "hospitals", 0)],
    "self_loop": [BEAR, edge("Cozy Bear", "related_to", "Cozy Bear", 0)],
    "missing_evidence": [Technique(id="T1566")],
    "generic_placeholder": [entity("attackers", "threat_actor")],
    "hallucinated_entity": [entity("Emotet", "malware", "SNOWCAT")],
    "confidence_lowered": [BEAR, SNOWCAT, edge("Cozy Bear", "uses", "SNOWCAT", 6)],
    "repaired_alias": [entity("the FBI", "organization")],
    "duplicate_entity": [SNOWCAT, entity("Snowcat", "malware", "SNOWCAT")],
    "over_extraction": [entity("browser cookies", "other")],
    "hallucinated_relation": [BEAR, SNOWCAT, edge("Cozy Bear", "uses", "SNOWCAT", 3)],
    "grounded": [BEAR],
}


@pytest.mark.parametrize("rule", sorted(RULES.keys() - {"dangling_edge"}))
def test_each_rule_fires_unless_disabled(catalog, rule):
    faulty = draft(*FAULTS[rule])
    record = next(r for r in validate(faulty, catalog).rejected if r.rule == rule)
    assert record.reason and record.before
    spared = validate(faulty, catalog, disabled=frozenset({rule}))
    assert rule not in {r.rule for r in spared.rejected}


def test_an_unknown_rule_is_refused(catalog):
    with pytest.raises(ThreatloomError, match="no rule named selfloop"):
        validate(draft(), catalog, disabled=frozenset({"selfloop"}))


def test_grounding_keeps_the_reports_spelling(catalog):
    places = [entity("the U.S.", "location"), HOSPITALS, entity("CWE-79", "vulnerability")]
    graph = validate(draft(BEAR, entity("APT29", "threat_actor"), *places), catalog)
    assert [(e.name, e.catalog_id) for e in graph.entities] == [
        ("Cozy Bear", "G0016"),
        ("APT29", "G0016"),
        ("U.S.", "US"),
        ("hospitals", "healthcare"),
        ("CWE-79", "CWE-79"),
    ]


@pytest.mark.parametrize(
    ("written", "tidy"),
    [
        ("“SNOWCAT”,", "SNOWCAT"),
        ("(SNOWCAT)", "SNOWCAT"),
        ("SNOWCAT.", "SNOWCAT"),
        ("Bank of  Acme", "Bank of Acme"),
        ("The Dukes", "The Dukes"),
        ("Acme Inc.", "Acme Inc."),
        (".NET", ".NET"),
        ('Acme "Labs"', 'Acme "Labs"'),
        ("Acme (Europe)", "Acme (Europe)"),
    ],
)
def test_names_lose_only_stray_punctuation(catalog, written, tidy):
    named = Entity(
        id="e1", type="organization", name=written, evidence=[Span(start=0, end=len(written))]
    )
    graph = ReportGraph(report=Report(source="test", text=written), entities=[named])
    assert validate(graph, catalog).entities[0].name == tidy


def test_a_relation_from_a_reference_survives_untouched(catalog):
    stated = edge("Cozy Bear", "uses", "Mimikatz", 1)
    assert validate(draft(BEAR, MIMIKATZ, stated), catalog).relations == (stated,)


def test_a_relation_between_two_references_survives_with_less_confidence(catalog):
    flaw = ioc("cve", "CVE-2031-1234", "CVE 2031 1234")
    graph = validate(draft(SNOWCAT, flaw, edge("SNOWCAT", "exploits", "i1", 4)), catalog)
    assert [r.confidence for r in graph.relations] == [0.9]


@pytest.mark.parametrize(
    ("faulty", "repaired"),
    [
        (edge("Cozy Bear", "exploits", "hospitals", 0), ("Cozy Bear", "targets", "hospitals")),
        (edge("Acme", "targets", "Frost Heron", 2), ("Frost Heron", "targets", "Acme")),
        (edge("SNOWCAT", "uses", "hospitals", 0), ("SNOWCAT", "associated_with", "hospitals")),
        (edge("SNOWCAT", "uses", "Cozy Bear", 0), ("Cozy Bear", "uses", "SNOWCAT")),
        (
            edge("Cozy Bear", "alias_of", "Frost Heron", 0, phrase="overlaps with"),
            ("Cozy Bear", "associated_with", "Frost Heron"),
        ),
    ],
)
def test_a_misstated_relation_is_repaired(catalog, faulty, repaired):
    nodes = [BEAR, HERON, SNOWCAT, HOSPITALS, entity("Acme", "organization")]
    assert triples(validate(draft(*nodes, faulty), catalog)) == [repaired]


def test_an_active_sentence_is_not_turned_round(catalog):
    clause = "FBI targeted Frost Heron"
    start = TEXT.index(clause)
    heron = HERON.model_copy(update={"evidence": (Span(start=start + 13, end=start + 24),)})
    stated = Relation(subject="FBI", relation="targets", object="Frost Heron", evidence=at(clause))
    graph = validate(draft(heron, entity("FBI", "organization"), stated), catalog)
    assert triples(graph) == [("FBI", "associated_with", "Frost Heron")]


def test_missing_evidence_is_found_in_a_shared_sentence(catalog):
    graph = validate(draft(BEAR, SNOWCAT, edge("Cozy Bear", "uses", "SNOWCAT", None)), catalog)
    assert graph.report.quote(graph.relations[0].evidence[0]) == SENTENCES[0]


def test_edges_follow_a_revoked_technique_into_its_successor(catalog):
    attached = Attachment(node="Cozy Bear", technique="T1086", evidence=at(SENTENCES[1]))
    facts = [BEAR, technique("T1059.001"), technique("T1086", cited=True), attached]
    graph = validate(draft(*facts), catalog)
    assert [(t.id, t.name, t.cited) for t in graph.techniques] == [
        ("T1059.001", "PowerShell", True)
    ]
    assert graph.attachments[0].technique == "T1059.001"


def test_an_unknown_technique_is_no_fact_even_if_cited(catalog):
    facts = [technique("T1998"), technique("T1999", cited=True), technique("T1566.099")]
    assert [t.id for t in validate(draft(*facts), catalog).techniques] == ["T1566"]
    wider = catalog.with_techniques({"T1998": "Something New"})
    assert validate(draft(*facts), wider).techniques[0].name == "Something New"


def test_a_cve_given_as_an_entity_becomes_an_indicator(catalog):
    flaw = entity("CVE 2031 1234", "vulnerability", id="e2")
    graph = validate(draft(BEAR, flaw, edge("Cozy Bear", "exploits", "e2", 0)), catalog)
    assert [(i.id, i.value) for i in graph.iocs] == [("e2", "CVE-2031-1234")]
    assert triples(graph) == [("Cozy Bear", "exploits", "e2")]


def test_a_hash_that_the_text_lacks_is_rejected(catalog):
    graph = validate(draft(ioc("md5", "ab12" * 8)), catalog)
    assert not graph.iocs and graph.rejected[0].rule == "hallucinated_entity"


def test_a_rejected_node_takes_its_edges_with_a_record(catalog):
    facts = [BEAR, entity("Emotet", "malware", "SNOWCAT"), edge("Cozy Bear", "uses", "Emotet", 0)]
    graph = validate(draft(*facts), catalog)
    assert not graph.relations
    assert next(r for r in graph.rejected if r.rule == "dangling_edge").before["object"] == "Emotet"


def test_repeats_merge_but_a_hedge_stays_apart(catalog):
    firm = [edge("Cozy Bear", "uses", "SNOWCAT", n) for n in (0, 1)]
    hedged = edge("Cozy Bear", "uses", "SNOWCAT", 0, hedge="likely", time="2031-13")
    vague = edge("SNOWCAT", "related_to", "Cozy Bear", 0)
    graph = validate(draft(BEAR, SNOWCAT, *firm, hedged, vague), catalog)
    assert [(len(r.evidence), r.hedge, r.time) for r in graph.relations] == [
        (2, None, None),
        (1, "likely", None),
    ]


def test_an_import_keeps_its_nodes_names_and_ids(catalog):
    kept = [
        entity("Emotet", "malware", "SNOWCAT"),
        entity("the FBI", "organization"),
        entity("APT29", "malware"),
        entity("browser cookies", "other"),
        SNOWCAT,
        entity("SNOWCAT", "malware", id="twin"),
        Entity(id="located", type="tool", name="PsExec"),
    ]
    lost = [
        Entity(id="outside", type="tool", name="Mimikatz", evidence=[Span(start=5, end=9999)]),
        Entity(id="absent", type="tool", name="Rclone"),
        entity("Acme", "organization", id="twin"),
    ]
    graph = validate(draft(*kept, *lost, ioc("domain", "Evil[.]example")), catalog, imported=True)
    assert [(e.id, e.type, e.name) for e in graph.entities] == [
        (e.id, e.type, e.name) for e in kept
    ]
    assert graph.entities[-1].evidence == at("PsExec")
    assert graph.iocs[0].value == "evil.example"
    assert sum(r.action == "reject" for r in graph.rejected) == len(lost)


ids = st.sampled_from(["e1", "e2", "e3", "e4", "T1086", "T1059.001", ""])
spans = st.lists(
    st.builds(Span, start=st.integers(-2, 120), end=st.integers(0, len(TEXT) + 9)), max_size=2
)
labels = st.sampled_from(["Cozy Bear", "SNOWCAT", "it", "the FBI", "CVE 2031 1234"]) | st.text()
facts = st.one_of(
    st.builds(Entity, id=ids, type=st.sampled_from(ENTITY_TYPES), name=labels, evidence=spans),
    st.builds(Technique, id=ids, evidence=spans),
    st.builds(Indicator, id=ids, value=labels, evidence=spans),
    st.builds(Attachment, node=ids, technique=ids, evidence=spans),
    st.builds(
        Relation, subject=ids, relation=st.sampled_from(RELATION_TYPES), object=ids, evidence=spans
    ),
)


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.lists(facts, min_size=6, max_size=25), st.booleans())
def test_any_draft_comes_out_sound_and_settled(catalog, facts, imported):
    graph = validate(draft(*facts), catalog, imported=imported)
    nodes = graph.nodes()
    assert len(nodes) == len(graph.entities) + len(graph.iocs) + len(graph.techniques)
    kept = [*nodes.values(), *graph.relations, *graph.attachments]
    for fact in kept:
        assert fact.evidence and all(0 <= s.start < s.end <= len(TEXT) for s in fact.evidence)
    for r in graph.relations:
        assert allows(nodes[r.subject].type, r.relation, nodes[r.object].type)
    assert len(facts) - len(kept) <= sum(r.action != "flag" for r in graph.rejected)
    again = validate(graph, catalog, imported=True)
    assert again.model_dump(exclude={"rejected"}) == graph.model_dump(exclude={"rejected"})
