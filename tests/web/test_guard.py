import re
import socket
import subprocess
import sys
import urllib.request

import pytest
from fastapi.testclient import TestClient

from threatloom.model.errors import ThreatloomError
from threatloom.web import Access, app, create_app

TOKEN = "correct-horse-battery-staple"
PAGE = {"accept": "text/html"}


@pytest.fixture
def shared(loom):
    access = Access.for_address("192.0.2.7", TOKEN, ["Loom.Example"])
    return TestClient(create_app(loom, access), base_url="http://loom.example")


def test_only_loopback_names_are_served_by_default(client):
    def status(host):
        return client.get("/api/reports", headers={"host": host}).status_code

    assert {status(host) for host in ("localhost:8471", "127.0.0.1", "[::1]:9")} == {200}
    foreign = ("other.example", "localhost.other.example", "192.0.2.7", "[broken", "")
    assert {status(host) for host in foreign} == {403}


@pytest.mark.parametrize(
    "headers",
    [
        {"origin": "https://other.example"},
        {"origin": "http://localhost:3000"},
        {"origin": "null"},
        {"sec-fetch-site": "cross-site", "sec-fetch-dest": "image"},
    ],
)
def test_another_site_can_neither_read_nor_write(client, loom, moths, headers):
    assert client.get("/api/reports", headers=headers).status_code == 403
    assert client.delete(f"/api/reports/{moths.acme}", headers=headers).status_code == 403
    assert len(loom.reports()) == 3


def test_another_site_may_link_to_a_page(client):
    response = client.get(
        "/", headers={"sec-fetch-site": "cross-site", "sec-fetch-dest": "document"}
    )
    assert response.status_code == 200
    assert "default-src 'none'" in response.headers["content-security-policy"]
    assert "unsafe" not in response.headers["content-security-policy"]
    assert response.headers["cache-control"] == "no-store"


def test_a_token_is_made_whenever_others_can_reach_the_server():
    assert not any(Access.for_address(host, None).token for host in ("127.0.0.1", "::1"))
    assert all(Access.for_address(host, "").token for host in ("0.0.0.0", "::", "", "192.0.2.7"))
    assert Access.for_address("127.0.0.1", None, ["behind-proxy.example"]).token
    with pytest.raises(ThreatloomError, match="at least 16"):
        Access.for_address("192.0.2.7", "short")


def test_the_token_opens_the_api(shared):
    def status(path, **headers):
        return shared.get(path, headers=headers).status_code

    assert status("/api/reports") == status("/openapi.json") == 401
    assert status("/api/reports", authorization="Bearer wrong") == 401
    assert status("/api/reports", authorization=f"Bearer {TOKEN}") == 200
    assert status("/api/reports", authorization=f"Bearer {TOKEN}", host="192.0.2.7:80") == 200
    assert status("/api/reports", authorization=f"Bearer {TOKEN}", host="other.example") == 403


def test_signing_in_leads_back_to_the_page_and_nowhere_else(shared):
    assert shared.get("/matrix?report=", headers=PAGE).url.params["next"] == "/matrix?report="
    assert shared.post("/login", data={"token": "wröng"}).status_code == 401
    for wanted, given in {"/queue": "/queue", "//other.example": "/", "/\\other": "/"}.items():
        form = {"token": TOKEN, "next": wanted}
        response = shared.post("/login", data=form, follow_redirects=False)
        assert response.headers["location"] == given
    assert "HttpOnly" in response.headers["set-cookie"]
    assert shared.get("/api/reports").status_code == 200


def test_a_body_past_the_limit_is_refused(loom, monkeypatch):
    monkeypatch.setattr(app, "LARGEST_BODY", 1000)
    client = TestClient(create_app(loom), base_url="http://localhost")
    assert client.post("/api/reports", files={"file": ("a.txt", b"a " * 1000)}).status_code == 413
    assert not loom.reports()


def test_serve_listens_on_loopback(tmp_path):
    command = [sys.executable, "-m", "threatloom.cli", "serve", "--port", "0"]
    with subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE, text=True) as server:
        try:
            address = re.search(r"http://127\.0\.0\.1:\d+/", server.stdout.readline())[0]
            direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
            assert b"No reports yet" in direct.open(address).read()
        finally:
            server.terminate()


def test_a_port_in_use_is_explained(run, db):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        status, _, err = run("serve", "--db", db, "--port", taken.getsockname()[1])
    assert status == 2
    assert "cannot listen on 127.0.0.1" in err
