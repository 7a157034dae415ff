import argparse
from pathlib import Path

import torch

from threatloom.engines.embedded.engine import WEIGHTS
from training.attack import load_attack
from training.corpus import texts
from training.entailment.export import export
from training.entailment.network import Network
from training.entailment.pairs import HERE
from training.entailment.train import train
from training.entailment.vocabulary import trimmed

parser = argparse.ArgumentParser(description="Train and export the entailment model.")
parser.add_argument("data", type=Path)
parser.add_argument("--checkpoint", type=Path, default=Path("entailment.pt"))
parser.add_argument("--epochs", type=int, default=3, help="0 exports the checkpoint as it is")
parser.add_argument("--out", type=Path, default=WEIGHTS / "entailment")
options = parser.parse_args()

torch.manual_seed(0)
corpus = [
    text for name, text in texts(options.data).items() if not name.startswith(("anno", "writ"))
]
corpus += [text for text, _, _ in load_attack(options.data).procedures]
corpus += [file.read_text() for file in sorted(HERE.glob("*.txt"))]
tokenizer, kept = trimmed(corpus)
network = Network(kept)
if options.epochs:
    train(network, tokenizer, options.data, options.epochs, options.checkpoint)
network.load_state_dict(torch.load(options.checkpoint))
export(network, tokenizer, options.out)
