"""Cut DeBERTa's 128,000 word pieces down to those that English and threat reports need."""

import json
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

from huggingface_hub import hf_hub_download
from tokenizers import Tokenizer

from threatloom.engines.embedded.entailment_text import MOST_TOKENS, tidy
from training.entailment.network import BASE

SIZE, COMMONEST = 36_000, 26_000


def trimmed(corpus: Iterable[str]) -> tuple[Tokenizer, list[int]]:
    """The smaller tokenizer, and the original id of each of its pieces."""
    described = json.loads(Path(hf_hub_download(BASE, "tokenizer.json")).read_text())
    whole, pieces = Tokenizer.from_str(json.dumps(described)), described["model"]["vocab"]
    whole.no_truncation()
    whole.no_padding()
    used = Counter(n for text in corpus for n in whole.encode(tidy(text)).ids)
    # Pieces are listed by their frequency in general English. Single letters spell the rest.
    kept = set(range(COMMONEST))
    kept |= {n for n, (piece, _) in enumerate(pieces) if len(piece) == 1 and piece < "\u0460"}
    rarer = [n for n, _ in used.most_common() if n not in kept]
    rarer += [n for n in range(COMMONEST, len(pieces)) if n not in used and n not in kept]
    ids = sorted([*kept, *rarer[: SIZE - len(kept)]])
    described["model"]["vocab"] = [[pieces[n][0], round(pieces[n][1], 3)] for n in ids]
    described["added_tokens"] = [t for t in described["added_tokens"] if t["id"] < COMMONEST]
    described["normalizer"] = {"type": "NFKC"}
    tokenizer = Tokenizer.from_str(json.dumps(described))
    tokenizer.no_padding()
    tokenizer.enable_truncation(MOST_TOKENS)
    return tokenizer, ids
