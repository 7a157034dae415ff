"""Which name "the group" or "it" may stand for."""

import bisect
import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from threatloom.engines.embedded.calibration import Features
from threatloom.model.ontology import INDICATOR_TYPES
from threatloom.model.references import is_pronoun

RECENT, UPCOMING, FREQUENT = 12, 3, 2
NEARBY, LEAD = 6, 3  # sentences
NOBODY = ""
SPONSOR = "sponsor"  # an organisation on the attackers' side, such as an intelligence service
_READ_AS: dict[str, str] = {**dict.fromkeys(INDICATOR_TYPES, "indicator"), "cve": "vulnerability"}
_MAY_MEAN = {
    "threat_actor": ("threat_actor", "campaign", "malware", SPONSOR),
    "campaign": ("campaign", "threat_actor", "malware"),
    "malware": ("malware", "tool", "threat_actor", "indicator"),
    "vulnerability": ("vulnerability",),
    "organization": ("organization", SPONSOR),
    "software": ("software", "tool"),
    "indicator": ("indicator", "infrastructure", "malware"),
}


def is_passing(mentions: int, first_sentence: int) -> bool:
    """A family named in passing must not be blamed for what an unnamed one does pages later."""
    return mentions <= 2 and first_sentence >= LEAD


@dataclass(frozen=True)
class Sighting:
    """One mention of a name."""

    name: str
    type: str
    confidence: float
    start: int
    sentence: int
    is_subject: bool
    is_alias: bool


class Antecedents:
    def __init__(self, sightings: Sequence[Sighting]) -> None:
        self._by_type: dict[str, list[Sighting]] = defaultdict(list)
        for sighting in sightings:
            self._by_type[_READ_AS.get(sighting.type, sighting.type)].append(sighting)
        self._counts = {t: Counter(s.name for s in own) for t, own in self._by_type.items()}
        self._frequent = {t: counts.most_common(FREQUENT) for t, counts in self._counts.items()}
        self._aliases = {sighting.name for sighting in sightings if sighting.is_alias}
        self._first = {sighting.name: sighting for sighting in reversed(sightings)}

    def candidates(
        self, words: str, stands_for: str, start: int, sentence: int
    ) -> dict[str, Features]:
        """The features of each name that the words may mean, and of their meaning none."""
        pronoun = is_pronoun(words.lower())
        head = words.lower().split()[-1]
        found: dict[str, Features] = {
            NOBODY: {
                f"nobody:{stands_for}": 1.0,
                "nobody:pronoun": pronoun,
                "nobody:definite": words.lower().startswith(("the ", "this ", "these ")),
                f"nobody:{head}": 1.0,
            }
        }
        for entity_type in _MAY_MEAN[stands_for]:
            if entity_type not in self._by_type:
                continue
            own, counts = self._by_type[entity_type], self._counts[entity_type]
            here = bisect.bisect_left(own, start, key=lambda sighting: sighting.start)
            nearby = own[max(here - RECENT, 0) : here][::-1] + own[here : here + UPCOMING]
            nearby += [self._first[name] for name, _ in self._frequent[entity_type]]
            beside = {s.name for s in nearby if s.sentence == sentence and s.start > start}
            for rank, seen in enumerate(nearby):
                passing = is_passing(counts[seen.name], self._first[seen.name].sentence)
                if seen.name in found or (passing and not 0 <= sentence - seen.sentence <= NEARBY):
                    continue
                distance = math.log1p(abs(sentence - seen.sentence))
                found[seen.name] = {
                    f"{stands_for}>{entity_type}": 1.0,
                    f"{head}>{entity_type}": 1.0,
                    "distance": distance,
                    "pronoun_distance": distance * pronoun,
                    f"distance:{stands_for}": distance,
                    "nearest": rank == 0 and seen.start < start,
                    "same_sentence": seen.sentence == sentence and seen.start < start,
                    "pronoun_same_sentence": pronoun and seen.sentence == sentence,
                    "later": seen.start > start,
                    "later_in_sentence": seen.name in beside,
                    "subject": seen.is_subject,
                    "pronoun_subject": seen.is_subject and pronoun,
                    "alias": seen.name in self._aliases,
                    "first_of_type": own[0].name == seen.name,
                    "sureness": seen.confidence,
                    "introduced": math.log1p(self._first[seen.name].sentence),
                    "share": counts[seen.name] / len(own),
                    "mentions": math.log1p(counts[seen.name]),
                }
        return found
