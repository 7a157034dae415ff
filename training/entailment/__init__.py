"""Builds the entailment model that judges claims: `python -m training.entailment DATA`."""
