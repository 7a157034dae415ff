"""Write a trained network as the int8 ONNX files that the package ships."""

import json
import tempfile
from pathlib import Path

import numpy as np
import onnx
import torch
from onnxruntime.quantization import quantize_dynamic
from tokenizers import Tokenizer

from training.examples import SOURCES
from training.losses import TECHNIQUE_BIAS
from training.network import WIDTH
from training.train import Run


def to_onnx(module: torch.nn.Module, inputs: dict, outputs: dict, file: Path) -> None:
    """`inputs` maps names to (sample, free axes), and `outputs` maps names to free axes."""
    axes = {name: free for name, (_, free) in inputs.items()} | outputs
    with tempfile.TemporaryDirectory() as folder:
        full = Path(folder, "full.onnx")
        torch.onnx.export(
            module,
            tuple(sample for sample, _ in inputs.values()),
            full,
            input_names=list(inputs),
            output_names=list(outputs),
            dynamic_axes={n: {a: f"{n}_{a}" for a in free} for n, free in axes.items()},
            opset_version=20,
            dynamo=False,
        )
        # Seven-bit weights cannot overflow on processors without VNNI, so results match there.
        quantize_dynamic(
            full,
            file,
            op_types_to_quantize=["MatMul", "Gather"],
            per_channel=True,
            reduce_range=True,
        )
    model = onnx.load(file)
    for node in model.graph.node:
        node.doc_string = ""
    for output in model.graph.output:
        if output.name == "embedding":
            output.type.tensor_type.shape.dim[1].dim_value = WIDTH
    onnx.save(model, file)


@torch.no_grad()
def export(run: Run, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    network = run.network.eval()
    ids, vectors = torch.randint(1, 12, (2, 9)), network.techniques()
    to_onnx(
        network.encoder,
        {"ids": (ids, [0, 1]), "shapes": (ids.clone(), [0, 1]), "techniques": (vectors, [1])},
        {name: [0, 1] for name in ("tokens", "heads", "parties", "shown", "peaks")}
        | {"adversary": [0], "embedding": [0]},
        folder / "encoder.onnx",
    )
    pair_inputs = {
        "tokens": (torch.rand(2, 9, WIDTH), [0, 1]),
        "ids": (ids, [0, 1]),
        "mentions": (torch.tensor([[0, 1, 2, 0], [0, 4, 4, 1], [0, 6, 7, 2]]), [0]),
        "pairs": (torch.tensor([[0, 1], [1, 2]]), [0]),
    }
    to_onnx(network.pairs, pair_inputs, {"relations": [0]}, folder / "pairs.onnx")
    np.savez(
        folder / "techniques.npz",
        vectors=vectors.half().contiguous().numpy(),
        bias=(network.techniques.habits[SOURCES.index("graph")] + TECHNIQUE_BIAS).numpy(),
        from_definition=network.techniques.from_definition.weight.half().numpy(),
    )
    names = {technique: facts["name"] for technique, facts in run.mix.attack.techniques.items()}
    (folder / "techniques.json").write_text(json.dumps(names, indent=0) + "\n")
    Tokenizer.from_file(str(run.tokenizer_file)).save(str(folder / "tokenizer.json"), pretty=False)
