"""The whole of `extract` beside two bare encoders, on 50 full reports, in one run.

    python -m benchmarks.speed DATA

The peers get the same sentences, in length-sorted batches. Needs the `train` extra.
"""

import argparse
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
from huggingface_hub import hf_hub_download
from tokenizers import Tokenizer

from threatloom import Loom
from threatloom.engines.embedded.network import TOKENS_PER_BATCH, open_session
from threatloom.engines.embedded.tokens import batches, pad
from threatloom.read import read_source
from threatloom.read.sentences import split_sentences

REPORTS = 50
MINILM, BERT = "Xenova/all-MiniLM-L6-v2", "google-bert/bert-base-uncased"
Encode = Callable[[np.ndarray], object]


def minilm() -> Encode:
    session = open_session(Path(hf_hub_download(MINILM, "onnx/model_quantized.onnx")))
    return lambda ids: session.run(
        None, {"input_ids": ids, "attention_mask": np.sign(ids), "token_type_ids": 0 * ids}
    )


def bert() -> Encode:
    import torch
    from transformers import AutoModelForSequenceClassification

    model = AutoModelForSequenceClassification.from_pretrained(BERT, num_labels=50).eval()
    return torch.inference_mode()(lambda ids: model(torch.tensor(ids), torch.tensor(ids > 0)))


def seconds(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--bert-every", type=int, default=5, help="BERT reads every nth report")
    options = parser.parse_args()
    files = sorted((options.data / "annoctr/text").glob("*.txt"))[::7][:REPORTS]

    command = [Path(sys.executable).with_name("threatloom"), "extract", "--json", *files]
    whole = seconds(lambda: subprocess.run(command, stdout=subprocess.DEVNULL, check=True))

    tokenizer = Tokenizer.from_file(hf_hub_download(MINILM, "tokenizer.json"))
    tokenizer.no_padding()
    tokenizer.enable_truncation(256)

    def bare(encode: Encode, text: str) -> None:
        sentences = [text[a:b] for a, b in split_sentences(text)]
        ids = [encoding.ids for encoding in tokenizer.encode_batch(sentences)]
        for batch in batches(list(map(len, ids)), TOKENS_PER_BATCH):
            encode(pad([ids[n] for n in batch]))

    loom, small, large = Loom(), minilm(), bert()
    list(loom.extract(files[0]))
    # Timed report by report, so that a busy machine slows each contender alike.
    ours, minis, berts = [], [], []
    for number, file in enumerate(files):
        text = read_source(str(file))[0].text
        ours.append(seconds(lambda file=file: list(loom.extract(file))))
        minis.append(seconds(lambda text=text: bare(small, text)))
        if number % options.bert_every == 0:
            berts.append(seconds(lambda text=text: bare(large, text)))
    print(f"extract / bare int8 MiniLM-L6: {sum(ours) / sum(minis):.2f} (API, warm)")
    print(f"extract / bare int8 MiniLM-L6: {whole / sum(minis):.2f} (command, start-up included)")
    print(f"BERT-base classifier / extract: {sum(berts) / sum(ours[:: options.bert_every]):.1f}")


if __name__ == "__main__":
    main()
