"""Write the trained model as the int8 ONNX file that the package ships."""

from pathlib import Path

import torch
from tokenizers import Tokenizer

from training.entailment.network import Network
from training.export import to_onnx


@torch.no_grad()
def export(network: Network, tokenizer: Tokenizer, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    network.fix_positions()
    inputs = {"ids": (torch.randint(1, 99, (2, 9)), [0, 1])}
    to_onnx(network.eval(), inputs, {"stances": [0]}, folder / "model.onnx")
    tokenizer.save(str(folder / "tokenizer.json"), pretty=False)
