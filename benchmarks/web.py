"""How long each view of the workbench takes to answer, in its worst cases on a store.

python -m benchmarks.web STORE
"""

import argparse
import statistics
import time

from fastapi.testclient import TestClient

from threatloom import Loom
from threatloom.web import create_app, warm_up
from threatloom.web.rendering import prose, url

RUNS = 3


def cases(loom: Loom) -> dict[str, list[str]]:
    """For each view, the addresses that give it the most to do."""
    hubs = [node.id for kind in loom.counts() for node in loom.nodes(types=[kind], limit=1)]
    actors = loom.nodes(types=["threat_actor"], limit=2)
    pair, name = [actor.id for actor in actors], actors[0].name
    longest = max(loom.reports(), key=lambda r: len(loom.report_graph(r.id).report.text)).id
    return {
        "reports": ["/", "/?q=ransomware"],
        "report": [f"/reports/{longest}", f"/reports/{longest}?tab=relation"],
        "entities": ["/entities", "/entities?type=", "/entities?type=&q=bear"],
        "entity": [f"/entities/{hub}" for hub in hubs],
        "graph": ["/graph", url("/graph", node=pair), *(url("/graph", node=hub) for hub in hubs)],
        "graph, the six largest hubs open": [
            url("/graph", node=[n.id for n in loom.nodes(limit=6)])
        ],
        "matrix": ["/matrix", url("/matrix", entity=pair), url("/matrix", report=longest)],
        "merge queue": ["/queue", f"/queue?at={loom.doubt_count()}"],
        "search": [url("/search", q=q) for q in (name, "malware", "phishing email attachment")],
        "ask": [url("/ask", q=f"Which malware does {name} use?")],
        "verify a claim": [url("/verify", claim=f"{name} sent phishing emails to banks.")],
        "the rest": ["/sources", "/decisions", "/export", "/docs", "/verify"],
    }


def milliseconds(client: TestClient, address: str) -> float:
    """CPU time, which other work on the machine disturbs least."""
    prose.cache_clear()
    start = time.process_time()
    client.get(address).raise_for_status()
    return 1000 * (time.process_time() - start)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("store")
    parser.add_argument("--only", nargs="+", metavar="VIEW")
    arguments = parser.parse_args()
    with Loom(arguments.store) as loom:
        print(f"{len(loom.reports())} reports; CPU milliseconds, the median of {RUNS} runs\n")
        print("| View | Cases | Median case | Slowest case | Its address |\n|---|---|---|---|---|")
        app = create_app(loom)
        warm_up(app)
        with TestClient(app, base_url="http://localhost") as client:
            for view, addresses in cases(loom).items():
                if view not in (arguments.only or [view]):
                    continue
                times = {
                    address: statistics.median(milliseconds(client, address) for _ in range(RUNS))
                    for address in addresses
                }
                middle, slowest = statistics.median(times.values()), max(times, key=times.get)
                print(
                    f"| {view} | {len(times)} | {middle:.0f} | {times[slowest]:.0f} | {slowest} |"
                )


if __name__ == "__main__":
    main()
