"""The two published models that CTIForge's embedding and entailment protocols name."""

import json
from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from threatloom.model.errors import ThreatloomError

Array = NDArray[np.float32]

EMBEDDER = "sentence-transformers/all-MiniLM-L12-v2"
ENTAILER = "facebook/bart-large-mnli"

_BATCH_TOKENS = 512


class Unavailable(ThreatloomError):
    """A protocol cannot run here. The others still can."""


class Embedder:
    """BERT's forward pass in NumPy, so that the published weights run without PyTorch."""

    def __init__(self, folder: Path | None = None) -> None:
        from safetensors import SafetensorError
        from safetensors.numpy import load_file
        from tokenizers import Tokenizer

        files = _fetch(EMBEDDER, folder, "config.json", "tokenizer.json", "model.safetensors")
        try:
            self._config = json.loads(files[0].read_bytes())
            self._weights = load_file(files[2])
        except (ValueError, SafetensorError) as error:
            raise Unavailable(f"the model in {files[0].parent} is damaged") from error
        self._tokenizer = Tokenizer.from_file(str(files[1]))
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(128)
        self._vectors: dict[str, Array] = {}

    def prepare(self, texts: Iterable[str]) -> None:
        """Texts of equal length go through together, which needs neither padding nor a mask."""
        new = sorted(set(texts) - self._vectors.keys())
        by_length: dict[int, list[tuple[str, list[int]]]] = defaultdict(list)
        for text, encoding in zip(new, self._tokenizer.encode_batch(new), strict=True):
            by_length[len(encoding)].append((text, encoding.ids))
        for length, rows in by_length.items():
            size = _BATCH_TOKENS // length
            for start in range(0, len(rows), size):
                batch, ids = zip(*rows[start : start + size], strict=True)
                self._vectors.update(zip(batch, self._encode(np.array(ids)), strict=True))

    def score(self, first: str, second: str) -> float:
        if first not in self._vectors or second not in self._vectors:
            self.prepare((first, second))
        return float(self._vectors[first] @ self._vectors[second])

    def _encode(self, ids: NDArray[np.int64]) -> Array:
        rows, length = ids.shape
        embedded = (
            self._weights["embeddings.word_embeddings.weight"][ids]
            + self._weights["embeddings.position_embeddings.weight"][:length]
            + self._weights["embeddings.token_type_embeddings.weight"][0]
        )
        hidden = self._norm(embedded.reshape(rows * length, -1), "embeddings")
        for number in range(self._config["num_hidden_layers"]):
            layer = f"encoder.layer.{number}"
            attended = self._attend(hidden, f"{layer}.attention", length)
            hidden = self._norm(hidden + attended, f"{layer}.attention.output")
            wide = _gelu(self._dense(hidden, f"{layer}.intermediate.dense"))
            hidden = self._norm(
                hidden + self._dense(wide, f"{layer}.output.dense"), f"{layer}.output"
            )
        pooled = hidden.reshape(rows, length, -1).mean(axis=1)
        unit: Array = pooled / np.linalg.norm(pooled, axis=1, keepdims=True)
        return unit

    def _attend(self, hidden: Any, name: str, length: int) -> Any:
        shape = (len(hidden) // length, length, self._config["num_attention_heads"], -1)
        query, key, value = (
            self._dense(hidden, f"{name}.self.{part}").reshape(shape).swapaxes(1, 2)
            for part in ("query", "key", "value")
        )
        scores = query @ key.swapaxes(2, 3) / query.shape[-1] ** 0.5
        weights = np.exp(scores - scores.max(axis=-1, keepdims=True))
        mixed = weights / weights.sum(axis=-1, keepdims=True) @ value
        return self._dense(mixed.swapaxes(1, 2).reshape(hidden.shape), f"{name}.output.dense")

    def _dense(self, inputs: Any, name: str) -> Any:
        outputs = inputs @ self._weights[f"{name}.weight"].T
        outputs += self._weights[f"{name}.bias"]
        return outputs

    def _norm(self, inputs: Any, name: str) -> Any:
        centred = inputs - inputs.mean(axis=1, keepdims=True)
        scaled = centred / np.sqrt(np.square(centred).mean(axis=1, keepdims=True) + 1e-12)
        gain, bias = (self._weights[f"{name}.LayerNorm.{part}"] for part in ("weight", "bias"))
        return scaled * gain + bias


class Entailer:
    def __init__(self, folder: Path | None = None) -> None:
        try:
            import torch  # noqa: F401
            import transformers
        except ImportError as error:
            raise Unavailable("install threatloom[entailment] to run it") from error
        names = ("config.json", "tokenizer.json", "model.safetensors", "tokenizer_config.json")
        self._folder = str(_fetch(ENTAILER, folder, *names)[0].parent)
        self._transformers: Any = transformers
        self._scores: dict[tuple[str, str], float] = {}

    def prepare(self, texts: Iterable[str]) -> None:
        """Nothing can be done ahead: this model reads pairs."""

    def score(self, hypothesis: str, premise: str) -> float:
        if (hypothesis, premise) not in self._scores:
            pair = {"text": premise, "text_pair": hypothesis}
            labels = self._classify(pair, top_k=None, truncation=True)
            entailment = next(row for row in labels if row["label"].lower() == "entailment")
            self._scores[hypothesis, premise] = float(entailment["score"])
        return self._scores[hypothesis, premise]

    @cached_property
    def _classify(self) -> Any:
        return self._transformers.pipeline("text-classification", self._folder)


def _gelu(inputs: Any) -> Any:
    """The usual tanh form, as NumPy has no erf."""
    gate = np.tanh(inputs * (0.7978846 + 0.0356774 * inputs * inputs))
    gate += 1
    gate *= inputs
    gate *= 0.5
    return gate


def _fetch(model: str, folder: Path | None, *names: str) -> list[Path]:
    """From `folder`/the model's name, or else from Hugging Face, once."""
    if folder:
        paths = [folder / model.partition("/")[2] / name for name in names]
        if missing := [path for path in paths if not path.is_file()]:
            raise Unavailable(f"there is no {missing[0]}")
        return paths
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    try:
        cached = ((name, try_to_load_from_cache(model, name)) for name in names)
        return [Path(p if isinstance(p, str) else hf_hub_download(model, n)) for n, p in cached]
    except Exception as error:  # The hub's client raises its HTTP library's errors too.
        raise Unavailable(
            f"{model} could not be downloaded; --models names a folder that holds a copy"
        ) from error
