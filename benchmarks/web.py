"""How long each view of the workbench takes to load in Chromium, in its hardest cases.

    python -m benchmarks.web STORE [LARGER_STORE]

Each store has its own `threatloom serve`, and they take turns. A PostgreSQL server must be on
this machine, as its CPU time is counted with the web server's.
"""

import argparse
import shutil
import subprocess
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import partial

import psutil
from playwright.sync_api import Page, sync_playwright

from benchmarks.clocks import THREATLOOM, database_processes, medians, milliseconds
from threatloom import Loom
from threatloom.web.rendering import url

RUNS = 2
_PAINTED = "new Promise((done) => requestAnimationFrame(() => setTimeout(done)))"


@contextmanager
def serving(store: str) -> Iterator[tuple[str, int]]:
    """The workbench's address and its process id."""
    command = [*THREATLOOM, "serve", "--db", store, "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield server.stdout.readline().split()[-1].rstrip("/"), server.pid
        finally:
            server.terminate()


@contextmanager
def chromium(**options: object) -> Iterator[Page]:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        yield browser.new_page(viewport={"width": 1360, "height": 820}, **options)


def cases(loom: Loom) -> dict[str, list[str]]:
    """For each view, the addresses that give it the most to do."""
    pair = [actor.id for actor in loom.nodes(types=["threat_actor"], limit=2)]
    [actor], [technique] = (loom.nodes(types=[t], limit=1) for t in ("threat_actor", "technique"))
    latest, _ = loom.latest(limit=400)
    longest = max(latest, key=lambda report: len(loom.report_graph(report.id).report.text)).id
    return {
        "Reports": ["/", "/?q=ransomware"],
        "A report": [f"/reports/{longest}"],
        "Entities": ["/entities", "/entities?type=", "/entities?type=&q=be"],
        "The most reported actor": [f"/entities/{actor.id}"],
        "The most reported technique": [f"/entities/{technique.id}"],
        "Graph": ["/graph", url("/graph", node=pair), url("/graph", node=technique.id)],
        "Graph, the six largest hubs open": [
            url("/graph", node=[n.id for n in loom.nodes(limit=6)])
        ],
        "Matrix": ["/matrix", url("/matrix", entity=pair)],
        "Merge queue": ["/queue", f"/queue?at={loom.doubt_count()}"],
        "Search": [url("/search", q=q) for q in (actor.name, "malware", "responders found")],
        "Ask": [url("/ask", q=f"Which malware does {actor.name} use?")],
        "Verify a claim": [url("/verify", claim=f"{actor.name} sent phishing emails to banks.")],
        "Sources, log and export": ["/sources", "/decisions", "/export"],
    }


def load(page: Page, address: str) -> None:
    if not page.goto(address).ok:
        raise RuntimeError(f"{address} failed")
    page.evaluate(_PAINTED)


def measure(stores: Sequence[str]) -> Iterator[tuple[str, list[float], list[float]]]:
    """For each view, its slowest case on each store: with the browser, and on the server alone."""
    with ExitStack() as stack:
        looms = [stack.enter_context(Loom(store)) for store in stores]
        sites = [stack.enter_context(serving(store)) for store in stores]
        page, views = stack.enter_context(chromium()), list(map(cases, looms))

        def timed(number: int, path: str) -> tuple[float, float]:
            site, server = sites[number]
            browser = [
                p.pid for p in psutil.Process().children(recursive=True) if "chrom" in p.name()
            ]
            servers = [server, *database_processes(looms[number])]
            behind, before = milliseconds(partial(load, page, site + path), servers, browser)
            return behind + before, behind

        for view in views[0]:
            found = []
            for paths in zip(*(own[view] for own in views), strict=True):
                # The first run loads the models and fills the caches.
                _, *runs = ([timed(*each) for each in enumerate(paths)] for _ in range(RUNS + 1))
                found.append([medians(own) for own in zip(*runs, strict=True)])
            slowest = [list(map(max, zip(*own, strict=True))) for own in zip(*found, strict=True)]
            yield view, [both for both, _ in slowest], [server for _, server in slowest]


def print_table(stores: Sequence[str]) -> None:
    """With two stores, each cell has both figures and their ratio."""

    def cell(times: Sequence[float]) -> str:
        ratio = f" ({times[1] / times[0]:.2f})" if len(times) > 1 else ""
        return ", ".join(f"{time:,.0f}" for time in times) + ratio

    print("| CPU milliseconds | Browser and server | Server alone |\n|---|---|---|")
    for view, both, server in measure(stores):
        print(f"| {view} | {cell(both)} | {cell(server)} |", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("stores", nargs="+", metavar="STORE")
    print_table(parser.parse_args().stores)
