"""Quality, calls and tokens of your own model, beside the embedded engine, on held-out reports.

    python -m benchmarks.llm DATA --model PROVIDER:NAME [--reports 12] [--cost-budget 2]

`--stand-in` needs no model. A scripted server then proposes what the embedded engine found, so the
calls and tokens (four characters each) are estimates, and there is no quality to report.
"""

import argparse
import os
import random
from collections import defaultdict
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from functools import cache
from pathlib import Path

from benchmarks.development import Counts, score, show
from tests.llm.server import Server, each
from tests.llm.story import named, triple
from threatloom import Loom
from threatloom.catalog import Catalog
from threatloom.model.errors import EngineError, EngineStopped, ThreatloomError
from threatloom.model.graph import ReportGraph
from threatloom.model.report import Report
from training.corpus import is_development
from training.gold import Gold, human_labelled, model_labelled


def script(graph: ReportGraph, catalog: Catalog) -> dict:
    """Each behaviour has three candidates: the embedded engine's, and two that are then refused."""
    quote, nodes, chance = graph.report.quote, graph.nodes(), random.Random(0)
    found, every = {technique.id for technique in graph.techniques}, sorted(catalog.techniques)
    entities = [named(e.name, e.type) for e in graph.entities if e.type != "other"]
    behaviours = [
        {"action": quote(span)[:120], "techniques": [technique.id, *chance.sample(every, 2)]}
        for technique in graph.techniques
        for span in technique.evidence
    ]
    triples = [
        triple(quote(span), nodes[r.subject].name, r.relation, nodes[r.object].name)
        for r in graph.relations
        for span in r.evidence
    ]

    def within(items: list[dict], key: str, given: dict) -> list[dict]:
        return [item for item in items if item[key] in given["passage"]]

    judged = ("entities", "indicators", "subjects", "attachments", "relations")
    return {f"judge_{kind}": each(lambda _: "likely") for kind in judged} | {
        "judge_techniques": each(lambda q: "likely" if q["technique"] in found else "no"),
        "entities": lambda given: {"entities": within(entities, "name", given), "indicators": []},
        "behaviours": lambda given: {"behaviours": within(behaviours, "action", given)},
        "triples": lambda given: {"triples": within(triples, "evidence", given)},
    }


def sample(data: Path, size: int) -> list[tuple[Gold, bool]]:
    """Half have people's technique labels, and half model-made labels of everything."""
    halves = []
    for golds, complete in ((human_labelled(data), False), (model_labelled(data), True)):
        held_out = [gold for gold in golds if gold.wanted and is_development(gold.report.source)]
        chosen = random.Random(0).sample(held_out, min(size // 2, len(held_out)))
        halves += [(gold, complete) for gold in chosen]
    return halves


def measure(
    loom: Loom, golds: Sequence[tuple[Gold, bool]], before: Callable[[Gold], None]
) -> dict[str, Counts]:
    counts: dict[str, Counts] = defaultdict(Counts)
    for gold, complete in golds:
        before(gold)
        try:
            graph = loom.graph_of(gold.report)
        except EngineStopped:
            raise
        except EngineError as error:
            print(f"{gold.report.source} failed, and scores nothing: {error}")
            graph = ReportGraph(report=gold.report)
        score(gold, graph, counts, complete)
    return counts


def compare(options: argparse.Namespace, stack: ExitStack) -> None:
    settings = {key: vars(options)[key] for key in ("model", "cost_budget", "token_budget")}
    if server := options.stand_in and stack.enter_context(Server({})):
        os.environ["OPENAI_BASE_URL"] = server.url
        settings |= {"model": "openai:stand-in", "llm_cache": "off", "llm_remote": True}
    engines = ("llm", "hybrid") if server else ("llm", "hybrid", "embedded")
    looms = {name: stack.enter_context(Loom(engine=name, **settings)) for name in engines}
    embedded = stack.enter_context(Loom(engine="embedded"))

    @cache
    def script_for(report: Report) -> dict:
        return script(embedded.graph_of(report), embedded.catalog)

    def rehearse(gold: Gold) -> None:
        if server:
            server.script |= script_for(gold.report)

    golds = sample(options.data, options.reports)
    length = sum(len(gold.report.text) for gold, _ in golds) // len(golds)
    print(f"{len(golds)} reports of {length:,} characters on average", flush=True)
    for engine, loom in looms.items():
        counts = measure(loom, golds, rehearse)
        show(engine, {} if server else counts)
        if usage := loom.usage:
            calls = (usage.calls + usage.cached_calls) / len(golds)
            tokens = (usage.tokens + usage.cached_tokens) / len(golds)
            cost = f"; ${usage.cost:.2f} spent in this run" if usage.cost else ""
            print(f"  {calls:.1f} calls and {tokens:,.0f} tokens a report{cost}", flush=True)


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("data", type=Path, help="the folder that docs/model.md describes")
    source = parser.add_mutually_exclusive_group(required=True)
    source.add_argument("--model", metavar="PROVIDER:NAME")
    source.add_argument("--stand-in", action="store_true")
    parser.add_argument("--reports", type=int, default=12, help="two or more")
    parser.add_argument("--cost-budget", type=float, help="US dollars, for each of two engines")
    parser.add_argument("--token-budget", type=int, help="for each of two engines")
    options = parser.parse_args(arguments)
    if options.reports < 2:
        parser.error("--reports takes two or more")
    try:
        with ExitStack() as stack:
            compare(options, stack)
    except FileNotFoundError as error:
        raise SystemExit(f"{error.filename} is missing; docs/model.md describes DATA") from None
    except ThreatloomError as error:
        raise SystemExit(str(error)) from None


if __name__ == "__main__":
    main()
