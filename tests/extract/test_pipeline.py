"""The deterministic stage, driven by an engine that says what each test tells it to."""

from dataclasses import dataclass, field

import pytest

from threatloom.catalog import Catalog
from threatloom.extract import extract
from threatloom.extract.engine import (
    Behaviour,
    EntityCandidate,
    Proposals,
    Reference,
    RelationCandidate,
    Thresholds,
)
from threatloom.model.report import Report, Span

HERON = EntityCandidate("Frost Heron", "threat_actor")
SNOWCAT = EntityCandidate("Snowcat", "malware")


@dataclass
class Scripted:
    proposals: Proposals
    doubts: set = field(default_factory=set)
    thresholds = Thresholds(0.5, 0.5, 0.5, 0.5)

    def read(self, report, sentences, indicators):
        return self

    def propose(self):
        return self.proposals

    def judge_entities(self, nodes):
        return [0.1 if node.name in self.doubts else 0.9 for node in nodes]

    judge_indicators = judge_techniques = judge_entities

    def judge_attachments(self, questions):
        return [0.6 if question.central else 0.9 for question in questions]


def graph_of(text, doubts=(), skip=(), **proposals):
    engine = Scripted(Proposals(**proposals), set(doubts))
    return extract(Report(source="t", text=text), engine, Catalog.load(), skip=skip)


def quotes(graph, fact):
    return [graph.report.quote(span) for span in fact.evidence]


def relation_in(text):
    stated = RelationCandidate("Frost Heron", "uses", "Snowcat", Span(start=0, end=len(text)))
    return graph_of(text, entities=[HERON, SNOWCAT], relations=[stated])


def test_a_name_that_the_text_lacks_is_rejected_with_a_record():
    graph = graph_of("Frost Heron struck. FROST HERON left.", entities=[HERON, SNOWCAT])
    assert [quotes(graph, e) for e in graph.entities] == [["Frost Heron", "FROST HERON"]]
    assert [(r.rule, r.before["name"]) for r in graph.rejected] == [
        ("hallucinated_entity", "Snowcat")
    ]


def test_the_catalogue_adds_names_but_no_ordinary_words():
    graph = graph_of("At noon they will run Mimikatz at the net gateway.")
    assert [entity.name for entity in graph.entities] == ["Mimikatz"]


def test_a_paraphrased_behaviour_is_located_and_an_invented_one_is_not():
    text = "The lure was a tax form. The implant recorded every keystroke. It then slept."
    behaviours = [
        Behaviour("implant records keystrokes", {"T1056.001": 0.9, "T9999": 0.9}),
        Behaviour("wipes the firmware of routers", {"T1495": 0.9}),
    ]
    graph = graph_of(text, behaviours=behaviours)
    assert [(t.id, quotes(graph, t)) for t in graph.techniques] == [
        ("T1056.001", ["The implant recorded every keystroke."])
    ]
    assert {record.rule for record in graph.rejected} == {
        "malformed_identifier",
        "missing_evidence",
    }


def test_a_cited_id_needs_no_judge():
    graph = graph_of("It logs keys [T1056.001].", doubts={"Keylogging"})
    assert [(t.id, t.cited) for t in graph.techniques] == [("T1056.001", True)]


def test_a_doubted_entity_goes_unless_its_review_is_skipped():
    arguments = {"text": "Snowcat ran.", "entities": [SNOWCAT], "doubts": {"Snowcat"}}
    assert [record.rule for record in graph_of(**arguments).rejected] == ["entity_review"]
    assert len(graph_of(**arguments, skip=["entity_review"]).entities) == 1


@pytest.mark.parametrize(("words", "shared"), [("also known as", True), ("possibly", False)])
def test_a_plainly_stated_alias_takes_part_too(words, shared):
    text = f"Frost Heron is {words} Blue Mole. Frost Heron logs keys."
    first, second = Span(start=0, end=text.index(".")), Span(start=len(text) - 22, end=len(text))
    graph = graph_of(
        text,
        entities=[HERON, EntityCandidate("Blue Mole", "threat_actor")],
        behaviours=[Behaviour(second, {"T1056.001": 0.9})],
        relations=[RelationCandidate("Frost Heron", "alias_of", "Blue Mole", first)],
    )
    names = {graph.nodes()[attachment.node].name for attachment in graph.attachments}
    assert names == ({"Frost Heron", "Blue Mole"} if shared else {"Frost Heron"})


def test_attachment_by_sentence_by_reference_and_by_the_central_entity():
    text = "Frost Heron made Snowcat. It possibly logs keys to C:\\Temp\\k.log."
    second = Span(start=text.index("It"), end=len(text))
    graph = graph_of(
        text,
        entities=[HERON, SNOWCAT],
        references=[Reference(Span(start=second.start, end=second.start + 2), "Snowcat")],
        behaviours=[Behaviour(second, {"T1056.001": 0.9})],
    )
    nodes = graph.nodes()
    assert {(nodes[a.node].name, a.confidence, a.hedge) for a in graph.attachments} == {
        ("C:\\Temp\\k.log", 0.9, "possibly"),
        ("Snowcat", 0.9, "possibly"),
        ("Frost Heron", 0.6, "possibly"),
    }


@pytest.mark.parametrize(
    "text",
    [
        "Frost Heron did not use Snowcat.",
        "Frost Heron hasn’t used Snowcat.",
        "We found no evidence that Frost Heron used Snowcat.",
        "Frost Heron used a script instead of Snowcat.",
    ],
)
def test_a_denied_statement_is_no_edge(text):
    graph = relation_in(text)
    assert not graph.relations
    assert [record.rule for record in graph.rejected] == ["negated"]


@pytest.mark.parametrize(
    ("text", "hedge", "time"),
    [
        ("Frost Heron not only phished but used Snowcat.", None, None),
        ("Frost Heron did not phish, and used Snowcat in 2024.", None, "2024"),
        ("In May 2023 Frost Heron used Snowcat, which may spread.", None, "2023-05"),
        ("Frost Heron likely used Snowcat on 3 June 2021.", "likely", "2021-06-03"),
        ("Frost Heron used Snowcat in 2020 and in 2022.", None, None),
    ],
)
def test_a_relation_keeps_its_hedge_and_date(text, hedge, time):
    assert [(r.hedge, r.time) for r in relation_in(text).relations] == [(hedge, time)]


def test_a_phrase_becomes_a_node_only_if_its_sentence_holds_it():
    text = "Snowcat deletes shadow copies."
    relations = [
        RelationCandidate("Snowcat", "targets", end, text) for end in ("shadow copies", "logs")
    ]
    graph = graph_of(text, entities=[SNOWCAT], relations=relations)
    assert [graph.nodes()[r.object].name for r in graph.relations] == ["shadow copies"]
    assert [record.rule for record in graph.rejected] == ["ungrounded_end"]
