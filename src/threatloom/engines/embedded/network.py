"""Run the trained network over sentences, and decode its heads."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import onnxruntime
from numpy.typing import NDArray

from threatloom.engines.embedded.labels import (
    MENTION_CLASSES,
    PARTY_WIDTH,
    ROLE_LABELS,
    TAGS,
    Kind,
)
from threatloom.engines.embedded.tokens import SentenceTokenizer, Tokens, batches, pad
from threatloom.model.ontology import RELATION_TYPES, RelationType

Floats = NDArray[np.float32]
TOKENS_PER_BATCH = 512
LEAST_MENTION = 0.1
LEAST_RELATION = 0.02
MOST_MENTIONS = 40
_INDICATOR = MENTION_CLASSES.index(("name", "indicator"))


def sigmoid(score: float) -> float:
    return float(1 / (1 + np.exp(-score)))


def softmax(scores: Floats) -> Floats:
    raised = np.exp(scores - scores.max(-1, keepdims=True))
    shares: Floats = raised / raised.sum(-1, keepdims=True)
    return shares


def open_session(file: Path) -> onnxruntime.InferenceSession:
    """OMP_NUM_THREADS limits the threads, as it does for the numerical libraries."""
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = int(os.environ.get("OMP_NUM_THREADS", 0))
    # Spinning threads starve the Python that runs between batches.
    options.add_session_config_entry("session.force_spinning_stop", "1")
    return onnxruntime.InferenceSession(file, options, providers=["CPUExecutionProvider"])


@dataclass(slots=True, eq=False)
class Mention:
    """Offsets count from the start of its sentence."""

    start: int
    end: int
    token: int
    label: int
    confidence: float
    classes: Floats
    roles: Floats
    takes_part: float
    as_party: Floats
    adversary: float

    @property
    def kind(self) -> Kind:
        return MENTION_CLASSES[self.label][0]

    @property
    def type(self) -> str:
        return MENTION_CLASSES[self.label][1]


@dataclass(slots=True)
class Pair:
    """`shares` are the probabilities of the relation types, from one mention to another."""

    subject: Mention
    object: Mention
    sureness: float
    shares: Floats

    def ranked(self) -> list[RelationType]:
        return [RELATION_TYPES[n] for n in np.argsort(-self.shares)]

    def share(self, relation: RelationType) -> float:
        return float(self.shares[RELATION_TYPES.index(relation)])


@dataclass(slots=True)
class Analysis:
    """All that the network says of one sentence."""

    embedding: Floats
    adversary: float
    techniques: Floats
    peaks: NDArray[np.uint8]
    """For each technique, the token that shows it best."""
    acts: Floats
    """For each token, what it asks of a party, then a score for each kind of doer."""
    mentions: list[Mention]
    pairs: list[Pair] = field(default_factory=list)

    def takes_part(self, mention: Mention, column: int) -> float:
        asked = self.acts[self.peaks[column], :PARTY_WIDTH]
        return mention.takes_part + float(mention.as_party @ asked) / PARTY_WIDTH

    def doers(self, column: int) -> Floats:
        scores: Floats = self.acts[self.peaks[column], PARTY_WIDTH:]
        return scores


class Network:
    def __init__(self, folder: Path) -> None:
        self._tokenize = SentenceTokenizer(folder / "tokenizer.json")
        self._encoder = open_session(folder / "encoder.onnx")
        self._pairs = open_session(folder / "pairs.onnx")

    def embed(self, texts: Sequence[str], technique_vectors: Floats) -> Floats:
        tokens = self._tokenize(texts)
        vectors = np.zeros((len(texts), self._encoder.get_outputs()[-1].shape[1]), np.float32)
        for batch in batches([len(own.ids) for own in tokens], TOKENS_PER_BATCH):
            vectors[batch] = self._encode([tokens[n] for n in batch], technique_vectors[:, :1])[-1]
        return vectors

    def analyse(
        self,
        sentences: Sequence[str],
        indicators: Sequence[Sequence[tuple[int, int]]],
        technique_vectors: Floats,
    ) -> list[Analysis]:
        """Int8 scales depend on the batch, so pass the sentences of one report only."""
        tokens = self._tokenize(sentences)
        analyses: dict[int, Analysis] = {}
        for batch in batches([len(own.ids) for own in tokens], TOKENS_PER_BATCH):
            rows = [tokens[n] for n in batch]
            outputs = self._encode(rows, technique_vectors)
            states, per_token, parties, shown, peaks, adversary, vectors = outputs
            heads = _TokenHeads(per_token, parties[..., :PARTY_WIDTH], adversary)
            placed = [heads.mentions(row, tokens[n], indicators[n]) for row, n in enumerate(batch)]
            for row, n in enumerate(batch):
                mentions = [mention for mention, _, _ in placed[row]]
                analyses[n] = Analysis(
                    vectors[row], float(adversary[row]), shown[row],
                    peaks[row].astype(np.uint8), parties[row, :, PARTY_WIDTH:], mentions,
                )  # fmt: skip
            self._relate(states, rows, placed, [analyses[n] for n in batch])
        return [analyses[n] for n in range(len(sentences))]

    def _encode(self, rows: Sequence[Tokens], technique_vectors: Floats) -> list[Floats]:
        feed = {
            "ids": pad([row.ids for row in rows]),
            "shapes": pad([row.shapes for row in rows]),
            "techniques": technique_vectors,
        }
        return list(self._encoder.run(None, feed))

    def _relate(
        self,
        states: Floats,
        rows: Sequence[Tokens],
        placed: Sequence[Sequence[tuple[Mention, int, int]]],
        analyses: Sequence[Analysis],
    ) -> None:
        table: list[tuple[int, int, int, int]] = []
        mentions: list[Mention] = []
        pairs: list[tuple[int, int]] = []
        for row, own in enumerate(placed):
            numbers = range(len(table), len(table) + len(own[:MOST_MENTIONS]))
            table += [(row, first, last, m.label) for m, first, last in own[:MOST_MENTIONS]]
            mentions += [mention for mention, _, _ in own[:MOST_MENTIONS]]
            subjects = [a for a in numbers if mentions[a].kind != "phrase"]
            pairs += [(a, b) for a in subjects for b in numbers if a != b]
        if not pairs:
            return
        feed = {
            "tokens": states,
            "ids": pad([row.ids for row in rows]),
            "mentions": np.array(table, np.int64),
            "pairs": np.array(pairs, np.int64),
        }
        shares = softmax(self._pairs.run(None, feed)[0])
        for n in np.flatnonzero(1 - shares[:, 0] >= LEAST_RELATION):
            a, b = pairs[n]
            pair = Pair(mentions[a], mentions[b], float(1 - shares[n, 0]), shares[n, 1:])
            analyses[table[a][0]].pairs.append(pair)


class _TokenHeads:
    """Turns a batch's tags into mentions made of whole words."""

    def __init__(self, per_token: Floats, as_party: Floats, adversary: Floats) -> None:
        self._as_party = as_party
        self._adversary = adversary
        tags = softmax(per_token[..., :TAGS])
        self._classes = tags[..., 1::2] + tags[..., 2::2]
        self._inside = 1 - tags[..., 0]
        self._begins = tags[..., 1::2].sum(-1) > tags[..., 2::2].sum(-1)
        self._roles = softmax(per_token[..., TAGS : TAGS + len(ROLE_LABELS)])
        self._takes_part = per_token[..., -1]

    def mentions(
        self, row: int, tokens: Tokens, indicators: Sequence[tuple[int, int]]
    ) -> list[tuple[Mention, int, int]]:
        """Each with its first and last token. Indicators found by pattern displace the tagger's."""
        placed = [
            (self._mention(row, first, last, *span, indicator=True), first, last)
            for span in indicators[:MOST_MENTIONS]
            for first, last in filter(None, [tokens.covering(*span)])
        ]
        for first, last in self._runs(row, tokens):
            start, end = tokens.offsets[first][0], tokens.offsets[last][1]
            if not any(start < b and a < end for a, b in indicators):
                placed.append((self._mention(row, first, last, start, end), first, last))
        return sorted(placed, key=lambda entry: entry[1])

    def _runs(self, row: int, tokens: Tokens) -> list[list[int]]:
        words, runs = tokens.words, [[-2, -2]]
        for first in np.flatnonzero(self._inside[row, : len(words) - 1] > LEAST_MENTION).tolist():
            if words[first] is None or words[first] == words[first - 1]:
                continue
            last = first
            while words[last + 1] == words[first]:
                last += 1
            if runs[-1][1] == first - 1 and not self._begins[row, first]:
                runs[-1][1] = last
            else:
                runs.append([first, last])
        return [self._trimmed(row, words, *run) for run in runs[1:]]

    def _trimmed(self, row: int, words: Sequence[int | None], first: int, last: int) -> list[int]:
        """Drop edge words that are much less sure than the run's best."""
        inside = self._inside[row]
        starts = [n for n in range(first, last + 1) if words[n] != words[n - 1]]
        least = inside[starts].max() / 2
        kept = [n for n in starts if inside[n] >= least]
        return [kept[0], next((n - 1 for n in starts if n > kept[-1]), last)]

    def _mention(
        self, row: int, first: int, last: int, start: int, end: int, indicator: bool = False
    ) -> Mention:
        classes = self._classes[row, first : last + 1].mean(0)
        label = int(classes.argmax())
        return Mention(
            start,
            end,
            first,
            _INDICATOR if indicator else label,
            1.0 if indicator else min(float(classes.sum()), 1.0),
            classes,
            self._roles[row, first],
            float(self._takes_part[row, first]),
            self._as_party[row, first],
            float(self._adversary[row]),
        )
