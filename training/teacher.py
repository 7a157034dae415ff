"""The sentence embeddings that our embedding head learns to keep, cached between runs."""

from pathlib import Path

import numpy as np
import onnxruntime
import torch
from huggingface_hub import hf_hub_download

from threatloom.engines.embedded.tokens import SentenceTokenizer, batches, pad

TEACHER = "Xenova/all-MiniLM-L6-v2"


def teach(texts: list[str], cache: Path) -> dict[str, torch.Tensor]:
    known = dict(zip(*torch.load(cache), strict=True)) if cache.exists() else {}
    if missing := sorted(set(texts) - known.keys()):
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = torch.get_num_threads()
        weights = hf_hub_download(TEACHER, "onnx/model_quantized.onnx")
        session = onnxruntime.InferenceSession(weights, options)
        tokens = SentenceTokenizer(Path(hf_hub_download(TEACHER, "tokenizer.json")))(missing)
        for batch in batches([len(t.ids) for t in tokens], 1024):
            ids = pad([tokens[n].ids for n in batch])
            mask = np.sign(ids)
            feed = {"input_ids": ids, "attention_mask": mask, "token_type_ids": 0 * ids}
            summed = torch.from_numpy(session.run(None, feed)[0] * mask[..., None]).sum(1).float()
            vectors = torch.nn.functional.normalize(summed, dim=-1)
            known |= {missing[n]: vector for n, vector in zip(batch, vectors, strict=True)}
        torch.save((list(known), torch.stack(list(known.values()))), cache)
    return known
