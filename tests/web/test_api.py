import pytest

from tests.builders import graph
from threatloom.export import FORMATS


def names(client, **query):
    return {node["name"] for node in client.get("/api/nodes", params=query).json()}


def test_openapi_describes_every_operation(client):
    paths = client.get("/openapi.json").json()["paths"]
    assert {"/api/reports", "/api/verify", "/api/queue", "/api/export"} <= paths.keys()
    assert all(each["description"] for methods in paths.values() for each in methods.values())


def test_an_upload_is_named_by_its_file_alone_and_takes_overrides(client):
    line = graph("Moth uses Wick.", malware="Wick").model_dump_json()
    file = {"file": ("C:\\in\\graphs.jsonl", f"{line}\nnot json")}
    summary = client.post("/api/reports", files=file, data={"tlp": "red", "published": ""}).json()
    assert summary["reports"][0]["report"]["tlp"] == "red"
    assert summary["failures"][0]["source"] == "graphs.jsonl"
    assert names(client) == {"Wick"}


def test_failures_are_one_sentence_with_a_fitting_status(client, moths):
    cases = [
        (client.post("/api/reports", files={"file": ("a.pdf", b"no")}), 400, "a.pdf: corrupt"),
        (client.get("/api/reports/nothing"), 404, "no stored report"),
        (client.get("/api/profiles?name=Nobody"), 404, "nothing called Nobody"),
        (client.get("/api/nodes?limit=0"), 422, "limit:"),
        (client.get("/api/export?format=doc"), 400, "no format doc"),
        (client.delete("/api/decisions/7"), 404, "no decision 7"),
    ]
    for response, status, words in cases:
        assert response.status_code == status
        assert words in response.json()["detail"]


@pytest.mark.parametrize(
    "path",
    [
        "/reports?",
        "/nodes?",
        "/graph?",
        "/profiles?name=Velvet+Moth&",
        "/search?q=Velvet+Moth&",
        "/export?format=json&",
    ],
)
def test_max_tlp_hides_what_stricter_reports_say(client, moths, path):
    def tells_the_secret(query):
        text = client.get(f"/api{path}{query}").raise_for_status().text
        return "Quillon" in text or "Cinquefoil" in text

    assert tells_the_secret("")
    assert not tells_the_secret("max_tlp=green")


def test_a_rejection_holds_in_views_and_exports_until_it_is_undone(client, moths):
    def shown():
        paths = ("/api/export?format=blocklist", "/entities/Wickfire", "/graph?node=Wickfire")
        texts = [client.get(path).text for path in paths]
        return [
            "lamp-relay.net" in texts[0],
            *("<code>lamp" in t or ">lamp" in t for t in texts[1:]),
        ]

    assert all(shown())
    body = {"action": "reject", "fact": "lamp-relay.net"}
    decision = client.post(f"/api/reports/{moths.acme}/judgements", json=body).json()
    assert not any(shown())
    client.delete(f"/api/decisions/{decision['id']}")
    assert all(shown())


def test_an_added_indicator_is_found_however_it_is_defanged(client, moths):
    fact = {"id": "", "type": "ipv4", "value": "203[.]0[.]113[.]9"}
    added = client.post(f"/api/reports/{moths.acme}/facts", json={"fact": fact}).json()["after"]
    assert (added["fact"]["value"], added["quotes"]) == ("203.0.113.9", ["203.0.113[.]9"])


def test_names_are_merged_and_split(client, moths):
    client.post("/api/merge", json={"first": "Ashen Stoat", "second": "TG-7781"})
    assert names(client, type="threat_actor") == {"Velvet Moth"}
    client.post("/api/split", json={"names": ["Ashen Stoat"]})
    assert names(client, type="threat_actor") == {"Velvet Moth", "Ashen Stoat"}
    assert [each["action"] for each in client.get("/api/decisions").json()] == ["merge", "split"]


def test_the_matrix_sets_two_actors_side_by_side(client, moths):
    columns = client.get("/api/matrix?entity=TG-7781&entity=Ashen+Stoat").json()["columns"]
    assert {
        (column["tactic"], cell["id"], *map(bool, cell["uses"]))
        for column in columns
        for cell in column["cells"]
    } == {
        ("initial-access", "T1566.001", True, False),
        ("command-and-control", "T1105", True, True),
        ("impact", "T1486", False, True),
    }


def test_every_format_downloads_as_a_file(client, moths):
    for name, format in FORMATS.items():
        response = client.get("/api/export", params={"format": name, "report": moths.acme})
        assert response.content
        assert response.headers["content-disposition"].endswith(f'{format.suffix}"')


def test_a_removed_report_takes_its_facts_with_it(client, moths):
    client.delete(f"/api/reports/{moths.secret}")
    assert names(client, type="threat_actor") == {"Velvet Moth"}


def test_a_file_is_verified_against_graded_sources_and_not_stored(client, moths):
    client.post("/api/sources", json={"source": "Acme Labs", "grade": "B"}).raise_for_status()
    file = {"file": ("new.txt", "Velvet Moth targets Norway.")}
    (point,) = client.post("/api/verify", files=file).json()["points"]
    assert (point["verdict"], point["claims"][0]["evidence"][0]["grade"]) == ("supported", "B")
    assert len(client.get("/api/reports").json()) == 3
