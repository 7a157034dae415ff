"""Who takes part in the behaviour that a sentence describes."""

import math
from collections import defaultdict

from threatloom.engines.embedded.meanings import Discourse
from threatloom.extract.draft import fold
from threatloom.extract.engine import AttachmentQuestion

CENTRAL_CONFIDENCE = 0.7
RIVAL_PENALTY = 0.5
_DOERS = ("threat_actor", "campaign", "malware")


class Parties:
    def __init__(self, discourse: Discourse) -> None:
        self._taking_part: dict[int, dict[str, float]] = defaultdict(dict)
        counts: dict[str, float] = defaultdict(float)
        for number, mention in discourse.mentions():
            if meaning := discourse.meanings.get(mention):
                own = self._taking_part[discourse.sentences[number].start]
                name, referred = fold(meaning.name), mention.kind == "reference"
                sureness = mention.takes_part * (meaning.confidence if referred else 1)
                own[name] = max(own.get(name, 0.0), sureness)
                if meaning.type in _DOERS:
                    counts[name] += meaning.confidence
        most, total = max(counts.values(), default=0), sum(counts.values())
        # How far each actor or malware is what the report is about; a round-up is about none.
        self._prominence = {
            name: math.sqrt(count / most * min(3 * count / (total + 1), 1))
            for name, count in counts.items()
        }

    def judge(self, question: AttachmentQuestion) -> float:
        name, best = fold(question.node.name), 0.0
        for sentence in question.evidence:
            parties = self._taking_part.get(sentence.start, {})
            if question.central:
                rival = max((p for n, p in parties.items() if n in self._prominence), default=0)
                unopposed = CENTRAL_CONFIDENCE * self._prominence.get(name, 0.0)
                best = max(best, unopposed * (1 - RIVAL_PENALTY * rival))
            else:
                best = max(best, parties.get(name, 0.0))
        return best * math.sqrt(question.technique.confidence)
