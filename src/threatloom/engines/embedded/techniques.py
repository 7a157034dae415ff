"""The techniques that the network scores, and a report's evidence for each."""

import json
import math
import re
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from threatloom.catalog import Catalog
from threatloom.catalog.entries import TechniqueInfo
from threatloom.engines.embedded.calibration import Features
from threatloom.engines.embedded.definitions import Definitions, describe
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


class Shown(NamedTuple):
    """How well a sentence shows a technique, and which of the network's columns says so."""

    score: float
    column: int


Sightings = dict[int, Shown]


class TechniqueTable:
    """The trained techniques, and any newer one in the catalogue by its definition alone."""

    def __init__(self, folder: Path, network: Network, catalog: Catalog, weights: Features) -> None:
        with np.load(folder / "techniques.npz") as arrays:
            vectors, self._bias = arrays["vectors"].astype(np.float32), arrays["bias"]
        trained = trained_techniques(folder)
        successors = [catalog.technique(technique) for technique in trained]
        columns = {t.id: column for column, t in enumerate(successors) if t}
        # Ids count upward, so an untrained parent among the trained ones had been retired by then.
        last = max(trained)
        newer = [
            t
            for t in catalog.techniques.values()
            if t.id not in columns and t.definition and (t.id > last or t.id != parent(t.id))
        ]
        embeddings = network.embed([describe(t.name, t.definition) for t in newer], vectors)
        with np.load(folder / "definitions.npz") as fitted:
            self._definitions, self._weights = Definitions.of(embeddings, vectors, fitted), weights
        self._parents = np.array([columns.get(parent(t.id), -1) for t in newer], np.int64)
        self.newer = frozenset(t.id for t in newer)
        self.vectors: Floats = np.hstack([vectors, self._definitions.vectors])
        known = [*successors, *newer]
        self._ids = [technique.id if technique else "" for technique in known]
        self._domains = np.array([t.domain if t and _counts(t, catalog) else "" for t in known])

    def sightings(self, text: str, analyses: Sequence[Analysis]) -> dict[str, Sightings]:
        """For each technique, its score in each sentence that may show it."""
        least = max(2, DOMAIN_WORDS_PER_SENTENCE * len(analyses))
        domains = [d for d, words in _DOMAIN_WORDS.items() if len(words.findall(text)) >= least]
        in_play = np.isin(self._domains, ["enterprise", *domains])
        found: dict[str, Sightings] = defaultdict(dict)
        for number, analysis in enumerate(analyses):
            scores = self._scores(analysis)
            families: dict[str, dict[str, Shown]] = defaultdict(dict)
            for column in np.flatnonzero(in_play & (scores > LEAST_SCORE)).tolist():
                technique = self._ids[column]
                family = technique if technique in self.newer else parent(technique)
                families[family][technique] = Shown(float(scores[column]), column)
            for family, members in families.items():
                best = max(members.values()).score
                # As specific as the evidence allows: a parent stands only if no child comes near.
                enough = min(best - SPECIFIC_WITHIN, SURE_SCORE)
                near = {t: s for t, s in members.items() if t != family and s.score >= enough}
                near = near or {family: members[family]}
                lift = best - max(near.values()).score
                for technique, shown in near.items():
                    found[technique][number] = Shown(shown.score + lift, shown.column)
        return found

    def _scores(self, analysis: Analysis) -> Floats:
        trained: Floats = analysis.techniques[: len(self._bias)] + self._bias
        if not self.newer or analysis.adversary < 0:
            return np.append(trained, np.full(len(self.newer), -np.inf, np.float32))
        parents = np.where(self._parents < 0, np.nan, trained[self._parents])
        evidence = self._definitions.evidence(analysis, parents).items()
        weighted = [self._weights.get(name, 0.0) * values for name, values in evidence]
        return np.concatenate([trained, np.sum(weighted, 0)])


def _counts(technique: TechniqueInfo, catalog: Catalog) -> bool:
    """Not retired, and not Mobile's or ICS's namesake of an Enterprise technique."""
    namesake = catalog.technique_named(technique.name) or technique
    return not technique.deprecated and namesake.domain == technique.domain


def trained_techniques(folder: Path) -> dict[str, str]:
    names: dict[str, str] = json.loads((folder / "techniques.json").read_text("utf-8"))
    return names


def telling(sightings: Sightings) -> dict[int, float]:
    """The sentences worth quoting: each that is likelier than not, or else the best few."""
    least = min(0.0, max(sightings.values()).score - 0.5)
    return {n: shown.score for n, shown in sightings.items() if shown.score >= least}


def technique_features(
    technique: str, sightings: Sightings, discourse: Discourse, lexicon: Lexicon
) -> Features | None:
    """A technique is decided once per report. None for one with too few examples to fit on."""
    ranked = sorted(sightings, key=sightings.__getitem__, reverse=True)
    quotes = [discourse.report.quote(discourse.sentences[n]) for n in ranked[:5]]
    if (margin := lexicon.margin(technique, quotes)) is None:
        return None
    scores, analyses = [sightings[number].score for number in ranked], discourse.analyses
    return {
        "words": margin,
        "bias": 1.0,
        "best": min(scores[0], 5.0),
        "second": min(scores[1], 3.0) if len(scores) > 1 else LEAST_SCORE,
        "sentences": math.log1p(sum(score > 0 for score in scores)),
        "adversary": min(max(analyses[n].adversary for n in ranked[:3]), 3.0),
        "length": math.log(max(len(analyses), 20) / 100),
        parent(technique): 1.0,
    }
