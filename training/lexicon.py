"""Fit the lexical model. It is cheap, so it reads every procedure that the network only samples."""

import gzip
import json
from collections import Counter
from pathlib import Path

import numpy as np
from sklearn.feature_extraction import DictVectorizer
from sklearn.svm import LinearSVC

from threatloom.engines.embedded.labels import parent
from threatloom.engines.embedded.lexicon import BIAS, terms
from training.examples import Mix

LEAST_EXAMPLES, LEAST_USES, LEAST_WEIGHT = 12, 3, 0.25


def fit_lexicon(mix: Mix, folder: Path) -> None:
    examples = [e for own in mix.procedures.values() for e in own] + mix.definitions
    examples = [
        e for e in examples if mix.attack.techniques[min(e.techniques)]["domain"] == "enterprise"
    ]
    examples += mix.graphs + [e for e in mix.human if e.techniques]
    vectorizer = DictVectorizer()
    table = vectorizer.fit_transform(terms(e.text) for e in examples)
    table.indices, table.indptr = table.indices.astype(np.int32), table.indptr.astype(np.int32)
    uses = np.bincount(table.indices)
    common = np.flatnonzero(uses >= LEAST_USES)
    rarity = np.log(len(examples) / uses[common]) / 5
    table, names = (
        table[:, common].multiply(rarity).tocsr(),
        vectorizer.get_feature_names_out()[common],
    )
    labels = [set(map(parent, e.techniques)) for e in examples]
    lexicon = {}
    for technique, count in sorted(Counter(t for own in labels for t in own).items()):
        if count >= LEAST_EXAMPLES:
            model = LinearSVC(C=0.7, tol=0.05, random_state=0)
            model.fit(table, [technique in own for own in labels])
            weights = model.coef_[0] * rarity
            kept = np.flatnonzero(abs(weights) >= LEAST_WEIGHT)
            lexicon[technique] = {names[n]: round(weights[n], 2) for n in kept}
            lexicon[technique][BIAS] = round(model.intercept_[0], 2)
    packed = gzip.compress(json.dumps(lexicon, separators=",:").encode(), mtime=0)
    (folder / "lexicon.json.gz").write_bytes(packed)
