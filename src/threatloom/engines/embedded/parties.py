"""The evidence that a node takes part in a technique."""

import bisect
import math
from collections import Counter, defaultdict

from threatloom.engines.embedded.calibration import Features, logit, probability
from threatloom.engines.embedded.labels import parent
from threatloom.engines.embedded.meanings import Discourse
from threatloom.engines.embedded.network import Mention, sigmoid
from threatloom.engines.embedded.references import NEARBY, is_passing
from threatloom.engines.embedded.techniques import Shown, Sightings
from threatloom.extract.draft import fold
from threatloom.extract.engine import AttachmentQuestion
from threatloom.model.ontology import DOERS, ROLE_BEARERS, pair_class

CITED_CONFIDENCE = 0.7
_KIND: dict[str, int] = {
    entity_type: kind for kind, types in enumerate(DOERS) for entity_type in types
}


class Parties:
    def __init__(self, discourse: Discourse, techniques: dict[str, Sightings]) -> None:
        self._discourse, self._techniques = discourse, techniques
        self._present: dict[int, list[tuple[str, Mention]]] = defaultdict(list)
        self._mentioned: dict[str, list[int]] = defaultdict(list)
        self._named: list[Counter[str]] = [Counter() for _ in DOERS]
        self._peaks: dict[int, set[int]] = defaultdict(set)
        for sightings in techniques.values():
            for number, shown in sightings.items():
                if shown.score > 0:
                    self._peaks[number].add(int(discourse.analyses[number].peaks[shown.column]))
        for number, mention in discourse.mentions():
            if meaning := discourse.meanings.get(mention):
                name = fold(meaning.name)
                self._present[number].append((name, mention))
                self._mentioned[name].append(number)
                if meaning.type in _KIND and mention.kind == "name":
                    self._named[_KIND[meaning.type]][name] += 1

    def judge(self, question: AttachmentQuestion) -> float:
        """The calibration takes both ends for right, so their own confidences count here."""
        features = self.features(question)
        seen = probability(self._discourse.calibration.attachment, features) if features else 0.0
        ends = question.technique.confidence * question.node.confidence
        return max(seen, self._as_cited(question)) * ends

    def features(self, question: AttachmentQuestion) -> Features:
        """Empty where the network saw nothing that could join the two."""
        sightings = self._techniques.get(question.technique.id, {})
        numbers = [self._discourse.number(span) for span in question.evidence]
        shown = {number: sightings[number] for number in numbers if number in sightings}
        return (self._unmentioned if question.central else self._beside)(question, shown)

    def _beside(self, question: AttachmentQuestion, shown: Sightings) -> Features:
        name = fold(question.node.name)
        seen = [
            (self._takes_part(number, mention, sighting), number, mention)
            for number, sighting in shown.items()
            for other, mention in self._present[number]
            if other == name
        ]
        if not seen:
            return {}
        share, number, mention = max(seen, key=lambda s: s[0] * sigmoid(shown[s[1]].score))
        peak = int(self._discourse.analyses[number].peaks[shown[number].column])
        gap, *others = (math.log1p(abs(mention.token - p)) for p in (peak, *self._peaks[number]))
        # A doer stands for all its sentence's behaviours; a means, for the nearest.
        side = "doer" if question.node.type in _KIND else "means"
        return {
            pair_class(question.node.type): 1.0,
            "party": logit(share),
            "shown": min(shown[number].score, 4.0),
            "again": math.log(len({entry[1] for entry in seen})),
            f"{side} gap": gap,
            f"{side} nearer another": gap - min([gap, *others]),
            "referred": mention.kind == "reference",
            "mentions": math.log(len(self._mentioned[name])),
        }

    def _as_cited(self, question: AttachmentQuestion) -> float:
        """A report's own table of techniques is about its subject and what each row names."""
        technique, name = question.technique, fold(question.node.name)
        quotes = map(self._discourse.report.quote, question.evidence)
        if not technique.cited or not any(parent(technique.id) in quote for quote in quotes):
            return 0.0
        if not question.central:
            return 0.0 if question.node.type in ROLE_BEARERS else CITED_CONFIDENCE
        kind, analyses = _KIND[question.node.type], self._discourse.analyses
        sightings = self._techniques.get(technique.id, {}).items()
        fits = max((sigmoid(analyses[n].doers(s.column)[kind]) for n, s in sightings), default=1)
        named = self._named[kind]
        return CITED_CONFIDENCE * math.sqrt(fits) * named[name] / (named.total() + 2)

    def _unmentioned(self, question: AttachmentQuestion, shown: Sightings) -> Features:
        name, kind = fold(question.node.name), _KIND[question.node.type]
        named, mentioned = self._named[kind], self._mentioned[name]
        if not shown or not named[name] or is_passing(named[name], mentioned[0]):
            return {}
        open_to = {n: self._open_to(kind, n, sighting) for n, sighting in shown.items()}
        number = max(shown, key=lambda n: open_to[n] * sigmoid(shown[n].score))
        earlier = bisect.bisect_right(mentioned, number)
        last = mentioned[earlier - 1] if earlier else -1
        since = range(max(last + 1, number - 2 * NEARBY), number)
        return {
            f"unmentioned {question.node.type}": 1.0,
            "open": logit(open_to[number]),
            "unmentioned shown": min(shown[number].score, 4.0),
            "chances": math.log1p(sum(open_to.values())),
            "share": named[name] / (named.total() + 1),
            "often": math.log(named[name]),
            "introduced": math.log1p(mentioned[0]),
            "not yet named": last < 0,
            "distance": math.log(min(number - last, 30) or 1),
            "interrupted": any(other in named for n in since for other, _ in self._present[n]),
        }

    def _takes_part(self, number: int, mention: Mention, shown: Shown) -> float:
        share = sigmoid(self._discourse.analyses[number].takes_part(mention, shown.column))
        is_reference = mention.kind == "reference"
        return share * (self._discourse.meanings[mention].confidence if is_reference else 1)

    def _open_to(self, kind: int, number: int, shown: Shown) -> float:
        """How surely a doer of this kind is at work, and none that the sentence mentions."""
        rivals = [
            self._takes_part(number, mention, shown)
            for name, mention in self._present[number]
            if name in self._named[kind]
        ]
        doers = self._discourse.analyses[number].doers(shown.column)
        return sigmoid(doers[kind]) * (1 - max(rivals, default=0.0))
