import io
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

from threatloom.model.errors import InputError
from threatloom.read import expand, limits, read_graphs, read_source

EXAMPLES = Path(__file__).parents[2] / "examples"


class Site(BaseHTTPRequestHandler):
    def do_GET(self):
        moves = {"/moved": "/post", "/elsewhere": f"ftp://127.0.0.1:{self.server.server_port}/"}
        self.send_response(302 if self.path in moves else 404 if self.path == "/gone" else 200)
        self.send_header("Location", moves.get(self.path, ""))
        if self.path == "/short":
            self.send_header("Content-Length", "500")
        self.end_headers()
        with suppress(OSError):
            self.wfile.write(b"<html><nav>Home</nav><p>The worm spread.</p>")
            while self.path == "/endless":
                self.wfile.write(b"a" * 999)

    def log_message(self, *_):
        pass


@pytest.fixture(scope="module")
def site():
    with ThreadingHTTPServer(("127.0.0.1", 0), Site) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def test_a_named_address_is_fetched(site):
    [report] = read_source(f"{site}/moved")
    assert (report.source, report.text) == (f"{site}/moved", "The worm spread.")


@pytest.mark.parametrize(
    ("path", "cause"),
    [("gone", "404"), ("endless", "limit"), ("short", "cut short"), ("elsewhere", "unknown url")],
)
def test_a_failed_download_names_its_cause(site, monkeypatch, path, cause):
    monkeypatch.setattr(limits, "FILE_BYTES", 9_999)
    with pytest.raises(InputError, match=cause):
        read_source(f"{site}/{path}")


def test_standard_input(monkeypatch):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(b"The worm spread.")))
    assert read_source("-")[0].text == "The worm spread."


def test_a_folder_gives_its_reports_in_order(tmp_path):
    wanted = ["a.html", "b.TXT", "été/c.pdf"]
    unwanted = ["d.png", "~$e.docx", ".git/f.txt", "a_files/g.html", "été/old/h.md", "i.draft.md"]
    for name in wanted + unwanted:
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()
    (tmp_path / ".threatloomignore").write_text("old/\n*.draft.md\n")
    (tmp_path / "loop").symlink_to(tmp_path)
    assert list(expand([tmp_path, "-"])) == [*(str(tmp_path / name) for name in wanted), "-"]


@pytest.mark.parametrize(("name", "cause"), [("", "a folder with no"), ("a.txt", "no such file")])
def test_nothing_to_read_is_an_error(tmp_path, name, cause):
    [source] = expand([tmp_path / name])
    with pytest.raises(InputError, match=cause):
        read_source(source)


def test_a_bad_graph_does_not_stop_the_others(tmp_path):
    good = '{"report": {"source": "a", "text": "One\u2028line."}}'
    file = tmp_path / "graphs.jsonl"
    file.write_text(f'{good}\r\n\r\n{{"report": {{}}}}\r\n{good}', encoding="utf-16", newline="")
    first, fault, last = read_graphs(str(file))
    assert first.report.text == last.report.text == "One\u2028line."
    assert fault.cause == "line 3: report.source: Field required"


def test_the_examples_are_five_dated_reports_from_five_publishers():
    reports = [report for source in expand([EXAMPLES]) for report in read_source(source)]
    assert len({report.publisher for report in reports} - {None}) == len(reports) == 5
    assert all(r.title and r.published and "is fictional" in r.text for r in reports)
