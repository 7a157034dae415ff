"""Small models agree to whatever they are asked, so each is first asked something false."""

import logging

from threatloom.engines.llm.asking import Question, scores
from threatloom.engines.llm.client import Client
from threatloom.engines.llm.replies import ACCEPTED

PASSAGE = "Velvet Auger sent phishing emails to insurers in Portugal."
FALSEHOODS = ("Velvet Auger uses ransomware", "Velvet Auger targets hospitals")
_WARNING = (
    "%s agreed to a false control statement: what it proposes is not reviewed, and the "
    "embedded engine checks claims, and decides merges and the hybrid's close calls"
)


def can_judge(client: Client) -> bool:
    """Asked once, before the first judgement."""
    if client.passed_control is None:
        questions = [Question({"fact": fact, "passage": PASSAGE}) for fact in FALSEHOODS]
        client.passed_control = max(scores(client, "judge_relations", questions, None)) < ACCEPTED
        if not client.passed_control:
            logging.getLogger(__name__).warning(_WARNING, client.endpoint)
    return client.passed_control
