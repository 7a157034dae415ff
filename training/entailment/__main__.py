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
parser.add_argument("--work", type=Path, default=Path("runs"), help="where checkpoints are kept")
parser.add_argument("--runs", type=int, default=3, help="their weights are averaged")
parser.add_argument("--epochs", type=int, default=3, help="0 exports the checkpoints as they are")
parser.add_argument("--out", type=Path, default=WEIGHTS / "entailment")
options = parser.parse_args()

reports = texts(options.data)
corpus = [text for name, text in reports.items() if name.startswith(("tram2", "ctinexus"))]
corpus += [text for text, _, _ in load_attack(options.data).procedures]
corpus += [file.read_text() for file in sorted(HERE.glob("*.txt"))]
tokenizer, kept = trimmed(corpus)

options.work.mkdir(parents=True, exist_ok=True)
checkpoints = [options.work / f"entailment-{seed}.pt" for seed in range(options.runs)]
for seed, checkpoint in enumerate(checkpoints if options.epochs else ()):
    train(Network(kept), tokenizer, options.data, options.epochs, seed, checkpoint)

# Runs from one starting point stay close enough to average, which evens out their mistakes.
network, runs = Network(kept), list(map(torch.load, checkpoints))
mean = {name: sum(run[name] for run in runs) / len(runs) for name, _ in network.named_parameters()}
network.load_state_dict(mean, strict=False)
export(network, tokenizer, options.out)
