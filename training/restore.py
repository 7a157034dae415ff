"""Read shipped weights back into the network, so that training can go on from them."""

import re
from pathlib import Path

import numpy as np
import onnx
import torch
from onnx import numpy_helper
from torch import nn

from training.losses import TECHNIQUE_BIAS
from training.network import Network


def parameters(file: Path) -> dict[str, np.ndarray]:
    """The file's tensors under PyTorch's names. A matrix is known by the bias added after it."""
    graph = onnx.load(file).graph
    stored = {tensor.name: numpy_helper.to_array(tensor) for tensor in graph.initializer}
    producers = {output: node for node in graph.node for output in node.output}

    def dequantized(name: str) -> np.ndarray:
        stem = re.sub(r"_quantized$", "", name)
        steps = stored[name].astype(np.float32) - stored[f"{stem}_zero_point"]
        return steps * stored[f"{stem}_scale"]

    found = dict(stored)
    for node in graph.node:
        if node.op_type == "Gather" and node.input[0].endswith("_quantized"):
            found[node.input[0].removesuffix("_quantized")] = dequantized(node.input[0])
        biases = [name for name in node.input if name.endswith(".bias")]
        if node.op_type == "Add" and biases:
            source = node
            while source.op_type != "MatMulInteger":
                source = producers[next(name for name in source.input if name in producers)]
            found[biases[0].removesuffix("bias") + "weight"] = dequantized(source.input[1]).T
    return found


def load(module: nn.Module, file: Path) -> None:
    """A frozen table stays as the base model has it, which is more exact than its int8 copy."""
    found = parameters(file)
    for name, parameter in module.named_parameters():
        if parameter.requires_grad and name in found:
            parameter.copy_(torch.tensor(found[name]))


@torch.no_grad()
def restore(network: Network, folder: Path) -> None:
    load(network.encoder, folder / "encoder.onnx")
    load(network.pairs, folder / "pairs.onnx")
    techniques = network.techniques
    with np.load(folder / "techniques.npz") as arrays:
        vectors = torch.tensor(arrays["vectors"]).float().T
        techniques.from_definition.weight.copy_(torch.tensor(arrays["from_definition"]))
        techniques.habits[:] = torch.tensor(arrays["bias"]) - TECHNIQUE_BIAS
    learnt = vectors - techniques.from_definition(techniques.definitions)
    sizes = torch.bincount(techniques.parents)[techniques.parents, None]
    techniques.family.zero_().index_add_(0, techniques.parents, learnt / sizes)
    techniques.own.copy_(learnt - techniques.family[techniques.parents])
