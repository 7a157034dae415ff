"""Learn to score a technique from its definition, by treating the trained ones as new."""

import zlib
from collections.abc import Iterable
from pathlib import Path

import numpy as np

from threatloom.engines.embedded.calibration import Features
from threatloom.engines.embedded.definitions import Definitions, describe, unit
from threatloom.engines.embedded.labels import parent
from threatloom.engines.embedded.network import Network
from threatloom.read.sentences import split_sentences
from training.attack import Attack
from training.gold import Gold

FOLDS, SHRINK, LEAST_LIKENESS = 10, 0.3, 0.2


def ridge(embeddings: np.ndarray, vectors: np.ndarray) -> dict[str, np.ndarray]:
    centre = embeddings.mean(0)
    meanings = unit(embeddings - centre)
    shrunk = meanings.T @ meanings + SHRINK * np.eye(len(centre), dtype=np.float32)
    to_vector = np.linalg.solve(shrunk, meanings.T @ (vectors.T - vectors.mean(1)))
    return {"centre": centre, "to_vector": to_vector.astype(np.float16)}


def definition_cases(
    attack: Attack, golds: Iterable[Gold], folder: Path
) -> Iterable[tuple[Features, bool]]:
    """Saves the map from definitions to vectors. Each case's own map never saw its family."""
    network, everything = Network(folder), list(attack.techniques)
    with np.load(folder / "techniques.npz") as arrays:
        trained, bias = arrays["vectors"].astype(np.float32), arrays["bias"]
    ids = [t for t in everything if attack.techniques[t]["domain"] == "enterprise"]
    texts = [
        describe(attack.techniques[t]["name"], attack.techniques[t]["definition"]) for t in ids
    ]
    embeddings = network.embed(texts, trained)
    vectors = trained[:, [everything.index(t) for t in ids]]
    np.savez(folder / "definitions.npz", **ridge(embeddings, vectors))

    folds = np.array([zlib.crc32(parent(t).encode()) % FOLDS for t in ids])
    unseen = Definitions(np.zeros_like(embeddings), np.zeros_like(vectors))
    for held in (folds == fold for fold in range(FOLDS)):
        own = Definitions.of(embeddings[held], trained, ridge(embeddings[~held], vectors[:, ~held]))
        unseen.meanings[held], unseen.vectors[:, held] = own.meanings, own.vectors
    parents = np.array([everything.index(parent(t)) for t in ids])
    has_parent = np.array([parent(t) != t for t in ids])
    for gold in golds:
        sentences = [gold.report.text[a:b] for a, b in split_sentences(gold.report.text)]
        columns = np.hstack([trained, unseen.vectors])
        for analysis in network.analyse(sentences, [[]] * len(sentences), columns):
            scores = np.where(has_parent, analysis.techniques[parents] + bias[parents], np.nan)
            evidence = unseen.evidence(analysis, scores)
            for n in np.flatnonzero(
                (evidence["alike"] > LEAST_LIKENESS) & (analysis.adversary > 0)
            ):
                features = {name: values[n] for name, values in evidence.items()}
                yield features, ids[n] in gold.techniques or ids[n] in gold.wanted
