"""Techniques that ATT&CK 19 added, which the weights know only from their definitions.

    python -m benchmarks.unseen DATA

The sentences are model-written and model-labelled, and nothing was trained on them.
"""

import argparse
import tempfile
from pathlib import Path

from threatloom.catalog import Catalog
from threatloom.catalog.update import update
from threatloom.engines.embedded import EmbeddedEngine
from threatloom.extract import extract
from threatloom.model.report import Report
from training.corpus import is_development
from training.gold import model_labelled

SENTENCES = {
    "T1682": [
        "The group asked a public chatbot to list the staff and suppliers of its targets.",
        "Its operators queried large language models for research on satellite protocols.",
        "Before the attack, the actor used Gemini to gather information on defence companies.",
        "The attackers prompted public AI services to profile the victim's infrastructure.",
    ],
    "T1687": [
        "The attackers exploited a flaw in the EDR agent to crash it and blind the defenders.",
        "The loader exploits a vulnerability in the antivirus driver to disable protection.",
        "They abused a bug in the logging appliance so that it stopped recording events.",
        "An exploit for the endpoint security product left it unable to block the payload.",
    ],
    "T1686.003": [
        "The script turns off the Windows firewall for all profiles with netsh.",
        "The backdoor adds a Windows Defender Firewall rule that allows inbound RDP.",
        "The intruders disabled the Windows host firewall on each server.",
        "It changes the Windows firewall's settings so that its listener can be reached.",
    ],
    "T1683.001": [
        "The group used a language model to write tailored phishing lures in fluent Japanese.",
        "The operators generated fake job postings and cover letters for their personas.",
        "They drafted fraudulent invoices and payment requests in the style of the supplier.",
        "The actor produced hundreds of machine-written articles to back up its cover story.",
    ],
    "T1683.002": [
        "The attackers created a deepfake video of the finance director for the call.",
        "The group cloned an executive's voice to make its calls convincing.",
        "Its operators generated synthetic profile photos for their fake recruiters.",
        "They manipulated images of identity documents to pass verification.",
    ],
    "T1027.018": [
        "The package hides its payload in invisible Unicode characters.",
        "Zero-width characters conceal the malicious code from anyone who reviews the script.",
        "The attackers encoded the loader as non-printing variation selectors in the source.",
        "The extension's commands are written in Unicode characters that editors do not show.",
    ],
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--weights", type=Path)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        galaxy = options.data / "catalogs/misp-galaxy-mitre-attack-pattern.json.gz"
        list(update([str(galaxy)], Path(folder)))
        engine = EmbeddedEngine(Catalog.load(Path(folder)), options.weights)

    def found(report: Report) -> set[str]:
        return {t.id for t in extract(report, engine, engine.catalog).techniques}

    for technique, sentences in SENTENCES.items():
        graphs = [found(Report(source="new", text=sentence)) for sentence in sentences]
        right = sum(technique in graph for graph in graphs)
        print(f"{technique:10} found in {right} of {len(sentences)}:", *map(sorted, graphs))
    reports = [g.report for g in model_labelled(options.data) if is_development(g.report.source)]
    raised = sum(len(found(report) & SENTENCES.keys()) for report in reports[::4])
    print(f"in {len(reports[::4])} development reports, these were raised {raised} times")


if __name__ == "__main__":
    main()
