"""Who takes part in the behaviour that a sentence describes."""

import bisect
import math
from collections import Counter, defaultdict

from threatloom.engines.embedded.meanings import Discourse
from threatloom.engines.embedded.references import NEARBY, is_passing
from threatloom.extract.draft import fold
from threatloom.extract.engine import AttachmentQuestion

CENTRAL_CONFIDENCE = 0.7
RIVAL_PENALTY = 0.5
OPENING = 12  # sentences
_DOERS = ("threat_actor", "campaign", "malware")


class Parties:
    def __init__(self, discourse: Discourse) -> None:
        self._starts = [sentence.start for sentence in discourse.sentences]
        self._taking_part: dict[int, dict[str, float]] = defaultdict(dict)
        self._mentioned: dict[str, list[int]] = defaultdict(list)
        named: Counter[str] = Counter()
        for number, mention in discourse.mentions():
            if meaning := discourse.meanings.get(mention):
                own, name = self._taking_part[number], fold(meaning.name)
                referred = mention.kind == "reference"
                sureness = mention.takes_part * (meaning.confidence if referred else 1)
                own[name] = max(own.get(name, 0.0), sureness)
                if meaning.type in _DOERS:
                    self._mentioned[name].append(number)
                    named[name] += not referred
        most, total = max(named.values(), default=0), named.total()
        # A report's subject is named at its start and often after; a round-up has none.
        self._prominence = {
            name: count / most * min(3 * count / (total + 2), 1)
            for name, count in named.items()
            if (first := self._mentioned[name][0]) < OPENING
            and count
            and not is_passing(count, first)
        }

    def judge(self, question: AttachmentQuestion) -> float:
        name = fold(question.node.name)
        numbers = [bisect.bisect_right(self._starts, s.start) - 1 for s in question.evidence]
        if question.central:
            best = max(self._as_subject(name, number) for number in numbers)
        else:
            best = max(self._taking_part[number].get(name, 0.0) for number in numbers)
        return best * math.sqrt(question.technique.confidence)

    def _as_subject(self, name: str, number: int) -> float:
        """How surely a sentence that does not mention an actor or malware is about it."""
        parties = self._taking_part[number]
        rival = max((p for other, p in parties.items() if other in self._mentioned), default=0)
        own = self._mentioned.get(name, [])
        earlier = bisect.bisect_right(own, number)
        in_view = earlier > 0 and number - own[earlier - 1] <= NEARBY
        prominence = self._prominence.get(name, 0.0)
        prominence = math.sqrt(prominence) if in_view else prominence**2
        return CENTRAL_CONFIDENCE * prominence * (1 - RIVAL_PENALTY * rival)
