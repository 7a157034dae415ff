"""The techniques that the network scores, and a report's evidence for each."""

import json
import math
import re
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from threatloom.catalog import Catalog
from threatloom.engines.embedded.calibration import Features
from threatloom.engines.embedded.labels import parent
from threatloom.engines.embedded.lexicon import Lexicon
from threatloom.engines.embedded.meanings import Discourse
from threatloom.engines.embedded.network import Analysis, Floats, Network

LEAST_SCORE = -2.0
SPECIFIC_WITHIN, SURE_SCORE = 1.5, 1.0
# Mobile and ICS repeat many Enterprise techniques, so they count only in reports on their ground.
_DOMAIN_WORDS = {
    "mobile": re.compile(r"\b(?:Android|iOS|iPhones?|APKs?|Google Play)\b"),
    "ics": re.compile(r"\b(?:ICS|SCADA|PLCs?|HMIs?|Modbus|OT)\b"),
}
DOMAIN_WORDS_PER_SENTENCE = 0.08


def describe(name: str, definition: str) -> str:
    return f"{name}. {definition[:500]}"


class TechniqueTable:
    """The trained techniques, and any newer one in the catalogue by its definition alone."""

    def __init__(self, folder: Path, network: Network, catalog: Catalog) -> None:
        trained = trained_techniques(folder)
        with np.load(folder / "techniques.npz") as arrays:
            vectors, bias = arrays["vectors"].astype(np.float32), arrays["bias"]
            from_definition = arrays["from_definition"]
        successors = [catalog.technique(technique) for technique in trained]
        covered = {technique.id for technique in successors if technique}
        newer = [t for t in catalog.techniques.values() if t.id not in covered and t.definition]
        definitions = network.embed([describe(t.name, t.definition) for t in newer], vectors)
        self.vectors: Floats = np.hstack([vectors, from_definition @ definitions.T])
        self._bias = np.concatenate([bias, np.full(len(newer), np.median(bias), np.float32)])
        known = [*successors, *newer]
        self._ids = [technique.id if technique else "" for technique in known]
        self._domains = np.array([t.domain if t and not t.deprecated else "" for t in known])

    def sightings(self, text: str, analyses: Sequence[Analysis]) -> dict[str, dict[int, float]]:
        """For each technique, its score in each sentence that may show it."""
        least = max(2, DOMAIN_WORDS_PER_SENTENCE * len(analyses))
        domains = [d for d, words in _DOMAIN_WORDS.items() if len(words.findall(text)) >= least]
        bias = np.where(np.isin(self._domains, ["enterprise", *domains]), self._bias, -np.inf)
        found: dict[str, dict[int, float]] = defaultdict(dict)
        for number, analysis in enumerate(analyses):
            scores = analysis.techniques + bias
            families: dict[str, dict[str, float]] = defaultdict(dict)
            for column in np.flatnonzero(scores > LEAST_SCORE):
                families[parent(self._ids[column])][self._ids[column]] = float(scores[column])
            for family, members in families.items():
                best = max(members.values())
                # As specific as the evidence allows: a parent stands only if no child comes near.
                enough = min(best - SPECIFIC_WITHIN, SURE_SCORE)
                near = {t: s for t, s in members.items() if t != family and s >= enough}
                top = max(near.values(), default=best)
                for technique, own in (near or {family: best}).items():
                    found[technique][number] = own + best - top
        return found


def trained_techniques(folder: Path) -> dict[str, str]:
    names: dict[str, str] = json.loads((folder / "techniques.json").read_text("utf-8"))
    return names


def telling(scores: dict[int, float]) -> dict[int, float]:
    """The sentences worth quoting: each that is likelier than not, or else the best few."""
    best = max(scores.values())
    return {n: score for n, score in scores.items() if score >= min(0.0, best - 0.5)}


def technique_features(
    technique: str, scores: dict[int, float], discourse: Discourse, lexicon: Lexicon
) -> Features:
    """A technique is decided once per report, from all its sentences."""
    ranked = sorted(scores, key=scores.__getitem__, reverse=True)
    analyses = discourse.analyses
    quotes = [discourse.report.quote(discourse.sentences[n]) for n in ranked[:5]]
    margin = lexicon.margin(technique, quotes)
    return {
        "words": margin or 0.0,
        "rare": margin is None,
        "bias": 1.0,
        "best": min(scores[ranked[0]], 5.0),
        "second": min(scores[ranked[1]], 3.0) if len(ranked) > 1 else LEAST_SCORE,
        "sentences": math.log1p(sum(score > 0 for score in scores.values())),
        "adversary": min(max(analyses[n].adversary for n in ranked[:3]), 3.0),
        "length": math.log(max(len(analyses), 20) / 100),
        parent(technique): 1.0,
    }
