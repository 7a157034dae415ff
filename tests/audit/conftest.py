import csv
import json

import numpy as np
import pytest
from safetensors.numpy import save_file
from tokenizers import Tokenizer, models, pre_tokenizers

from threatloom.audit import Auditor
from threatloom.catalog import Catalog


@pytest.fixture(scope="session")
def catalog(tmp_path_factory):
    return Catalog.load(tmp_path_factory.mktemp("no-updates"))


@pytest.fixture
def auditor(catalog, tmp_path):
    """Its folder of models is empty, so that it downloads nothing."""
    return Auditor(catalog, models=tmp_path)


@pytest.fixture
def table(tmp_path):
    """Writes "document, subject, relation, object" rows as a CSV."""

    def write(name, *rows, header="document, subject, relation, object"):
        path = tmp_path / f"{name}.csv"
        with path.open("w", newline="", encoding="utf-8") as file:
            csv.writer(file).writerows(row.split(", ") for row in (header, *rows))
        return path

    return write


@pytest.fixture
def tiny_embedder(tmp_path):
    """A one-layer BERT with random weights, under the real model's name."""
    folder = tmp_path / "all-MiniLM-L12-v2"
    folder.mkdir()
    words = "? heron uses snowcat mole targets banks acme patched zenith".split()
    tokenizer = Tokenizer(models.WordLevel({word: n for n, word in enumerate(words)}, "?"))
    tokenizer.pre_tokenizer = pre_tokenizers.Whitespace()
    tokenizer.save(str(folder / "tokenizer.json"))
    (folder / "config.json").write_text(
        json.dumps({"num_hidden_layers": 1, "num_attention_heads": 2})
    )
    random, width, layer = np.random.default_rng(1), 64, "encoder.layer.0"
    weights = {
        f"embeddings.{kind}_embeddings.weight": random.normal(0, scale, (128, width))
        for kind, scale in (("word", 1), ("position", 0.1), ("token_type", 0.1))
    }
    dense = "self.query self.key self.value output.dense".split()
    for name in (*(f"attention.{part}" for part in dense), "intermediate.dense", "output.dense"):
        weights[f"{layer}.{name}.weight"] = random.normal(0, 0.05, (width, width))
        weights[f"{layer}.{name}.bias"] = np.zeros(width)
    for name in ("embeddings", f"{layer}.attention.output", f"{layer}.output"):
        weights[f"{name}.LayerNorm.weight"] = np.ones(width)
        weights[f"{name}.LayerNorm.bias"] = np.zeros(width)
    save_file({k: v.astype(np.float32) for k, v in weights.items()}, folder / "model.safetensors")
    return folder
