"""Rebuild the extraction weights: train, export and calibrate. A stopped run goes on if rerun."""

import argparse
from pathlib import Path

from threatloom.engines.embedded.engine import WEIGHTS
from training.calibrate import calibrate
from training.export import export
from training.lexicon import fit_lexicon
from training.train import BASE, EPOCHS, train

parser = argparse.ArgumentParser(prog="python -m training", description=__doc__)
parser.add_argument("data", type=Path, help="the folder of public data sets")
parser.add_argument("--work", type=Path, default=Path("build/extractor"), help="for checkpoints")
parser.add_argument("--weights", type=Path, default=WEIGHTS, help="where the result goes")
parser.add_argument("--base", default=BASE, help="a BERT encoder that is 384 wide")
parser.add_argument("--epochs", type=int, default=EPOCHS)
parser.add_argument("--start", type=Path, help="go on from this folder of weights")
options = parser.parse_args()

run = train(options.data, options.work, options.base, options.epochs, options.start)
export(run, options.weights)
fit_lexicon(run.mix, options.weights)
calibrate(options.data, options.weights)
