from itertools import combinations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from selectolax.lexbor import LexborHTMLParser

from tests.builders import graph
from threatloom.extract.indicators import defang_text
from threatloom.model.graph import Entity, ReportGraph
from threatloom.model.report import Report, Span
from threatloom.read import read_bytes
from threatloom.web.views.document import lay_out
from threatloom.web.views.network import LINE, Network, Selection

VIEWS = "/ /entities /graph /matrix /queue /decisions /sources /search /ask /export".split()


def texts(client, path, selector):
    page = LexborHTMLParser(client.get(path).raise_for_status().text)
    return [" ".join(found.text().split()) for found in page.css(selector)]


def test_every_view_of_an_empty_store_says_so(client):
    assert [path for path in VIEWS if not texts(client, path, ".empty")] == []


@pytest.mark.parametrize(
    ("path", "status"),
    [("/reports/none", 404), ("/graph?node=None", 404), ("/no", 404), ("/graph?since=then", 422)],
)
def test_a_bad_address_gets_a_page_that_explains(client, path, status):
    response = client.get(path)
    assert response.status_code == status
    assert LexborHTMLParser(response.text).css_first("#failure").text()


def test_an_entity_shows_names_reasons_sources_and_time(client, moths):
    def shown(selector):
        return texts(client, "/entities/TG-7781", selector)

    assert shown("#names li p") == ["Acme Labs, Borealis, Cinquefoil", "Borealis"]
    assert "also known as" in shown("#merges blockquote")[0]
    assert shown("#malware summary") == ["uses Wickfire 2", "uses Mimikatz possibly 1"]
    assert shown("#indirect summary") == ["Wickfire communicates with lamp-relay[.]net 1"]
    assert shown("#untied") == []
    assert shown("#timeline li > p > time") == ["2025-04-20", "2025-03-02", "2025-01-10"]


def test_a_pasted_list_is_looked_up_one_by_one(client, moths):
    rows = texts(client, "/search?q=lamp-relay[.]net,+unseen-host.org", "tbody tr")
    assert "2025-01-10" in rows[0]
    assert rows[1] == "unseen-host[.]orgNot in the store"


@pytest.mark.parametrize(
    ("filters", "expected"),
    [
        ({"type": ["malware"]}, {"Wickfire": 2, "Mimikatz": 1}),
        ({"source": "Borealis"}, {"Wickfire": 1, "Mimikatz": 1}),
        ({"since": "2025-04-01"}, {"Quillon Freight": 1}),
        ({"until": "2025-02-01", "type": ["malware", "target"]}, {"Wickfire": 1, "Norway": 1}),
    ],
)
def test_graph_filters_count_only_the_reports_that_pass(loom, moths, filters, expected):
    network = Network(loom, Selection(node=["Velvet Moth"], **filters))
    assert {network.nodes[edge.object].name: edge.sources for edge in network.edges} == expected


def test_a_hub_stays_readable(loom):
    hosts = [f"host{n}.lamp-relay.net" for n in range(200)]
    doubtful = graph(
        f"Moth uses Wick and {', '.join(hosts)}.",
        threat_actor="Moth",
        malware="Wick",
        domain=hosts,
        relations=[("Moth", "uses", each) for each in (*hosts, "Wick")],
    )
    *sure, last = doubtful.relations
    relations = (*sure, last.model_copy(update={"confidence": 0.6}))
    loom.add(doubtful.model_copy(update={"relations": relations}))
    network = Network(loom, Selection(node=["Moth"]))
    assert (network.shown, network.hidden) == (36, 165)
    assert "Wick" in {spot.node.name for spot in network.spots.values()}
    pairs = combinations(network.spots.values(), 2)
    assert all(abs(a.y - b.y) >= LINE for a, b in pairs if a.side == b.side)
    assert "malware" not in Network(loom, Selection(node=["Moth"], confidence=0.7)).families


def test_tables_and_code_keep_their_shape(client, loom):
    source = b"# Title\n\n| Host | Use |\n|---|---|\n| bad-host.org | relay |\n\n```\na\n  b\n```\n"
    report = loom.add(ReportGraph(report=read_bytes(source, "a.md")[0])).report
    assert texts(client, f"/reports/{report.id}", "#text td")[2:] == ["bad-host[.]org", "relay"]
    assert (
        LexborHTMLParser(client.get(f"/reports/{report.id}").text).css_first("pre").text()
        == "a\n  b"
    )


def test_prose_is_defanged_and_otherwise_left_alone():
    text = "See https://bad-host.org/a.php, 198.51.100[.]7 and me@bad-host.org; run a.exe v1.2."
    assert defang_text(text) == (
        "See hxxps[://]bad-host[.]org/a.php, 198[.]51[.]100[.]7 and me[@]bad-host[.]org; "
        "run a.exe v1.2."
    )


@settings(derandomize=True, max_examples=100, deadline=None)
@given(
    st.lists(st.sampled_from(["Moth", " ", ". ", "\n", "\n\n", "<b>", "😀", "Wick"])).map("".join),
    st.lists(st.tuples(st.integers(0, 40), st.integers(1, 12))),
)
def test_marking_neither_loses_nor_repeats_a_letter(text, places):
    spans = [Span(start=start, end=min(start + size, len(text))) for start, size in places]
    entity = Entity(id="e", type="tool", name="x", evidence=[s for s in spans if s.start < s.end])
    paragraphs = lay_out(ReportGraph(report=Report(source="", text=text), entities=[entity]))
    runs = [run.text for p in paragraphs for sentence in p.sentences for run in sentence.runs]
    assert "".join("".join(runs).split()) == "".join(text.split())


def test_rejections_and_repairs_are_listed_with_their_reasons(client, loom):
    looped = graph(
        "Moth uses Mimikatz.",
        threat_actor="Moth",
        tool="Mimikatz",
        relations=[("Moth", "uses", "Moth")],
    )
    page = f"/reports/{loom.add(looped).report.id}?tab=rejected"
    assert texts(client, page, ".group") == ["Rejected by rules", "Repaired"]
    assert texts(client, page, ".record:has(button) .badge") == ["self loop"]


def test_indicators_that_no_sentence_ties_to_an_actor_are_listed_apart(client, loom):
    loom.add(graph("Moth is back.\n\nbad-host.org", threat_actor="Moth", domain="bad-host.org"))
    assert texts(client, "/entities/Moth", "#untied code, #indicator") == ["bad-host[.]org"]


def test_an_answer_leads_to_its_quotes(client, moths):
    page = LexborHTMLParser(client.get("/ask?q=Which malware does TG-7781 use?").text)
    assert "Wickfire" in page.css_first(page.css_first(".answer a").attributes["href"]).text()
