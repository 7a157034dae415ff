"""Each protocol, by name and version, and how it pairs predictions with gold triples."""

from collections import deque
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple, Protocol, runtime_checkable

from threatloom.audit import lexical
from threatloom.audit.aliases import AliasTest
from threatloom.audit.corpus import Corpus, Document, Triple
from threatloom.audit.models import Embedder, Entailer, Unavailable
from threatloom.catalog import Catalog
from threatloom.model.errors import ThreatloomError
from threatloom.model.report import Report, strictest

Test = Callable[[Triple, Triple], str | None]

# A version rises whenever a change could move a score.
PROTOCOLS = {
    "exact": (1, "the same words, apart from case and articles"),
    "soft": (1, "similar names; the same mapped relation"),
    "compatible": (1, "similar names either way round; a compatible relation"),
    "pair": (1, "similar names either way round; any relation"),
    "embed-60": (1, "all-MiniLM-L12-v2 cosine of at least 0.60"),
    "embed-75": (1, "all-MiniLM-L12-v2 cosine of at least 0.75"),
    "embed-85": (1, "all-MiniLM-L12-v2 cosine of at least 0.85"),
    "judge": (1, "a language model decides, once for precision and once for recall"),
    "three-pass": (1, "the same names, then soft, then compatible"),
    "alias": (1, "catalogue aliases and whole words; direction and digits matter"),
    "entail-50": (1, "bart-large-mnli entailment of at least 0.50"),
    "entail-75": (1, "bart-large-mnli entailment of at least 0.75"),
    "entail-90": (1, "bart-large-mnli entailment of at least 0.90"),
}
MECHANICAL = ("exact", "soft", "compatible", "pair", "embed-60", "embed-75", "embed-85")
DEFAULT_PROTOCOLS = (*MECHANICAL, "three-pass", "alias")
_PASSES: dict[str, tuple[Test, ...]] = {
    "exact": (lexical.exact,),
    "soft": (lexical.soft,),
    "compatible": (lexical.compatible,),
    "pair": (lexical.pair,),
    "three-pass": (lexical.exact_names, lexical.soft, lexical.compatible),
}


@runtime_checkable
class TripleJudge(Protocol):
    @property
    def fingerprint(self) -> str: ...

    def match_triples(
        self, report: Report, triples: Sequence[str], candidates: Sequence[str]
    ) -> list[int | None]:
        """For each "subject | relation | object", the index of a candidate that says the same."""


class Match(NamedTuple):
    other: int
    why: str


class Matching(NamedTuple):
    """Each side's matched triples, by index. Only the judge's two sides can disagree."""

    predicted: dict[int, Match]
    gold: dict[int, Match]


@dataclass(frozen=True)
class Matcher:
    name: str
    label: str
    match: Callable[[Document, Document], Matching]
    prepare: Callable[[Iterable[str]], None] = lambda sentences: None

    def match_all(self, system: Corpus, gold: Corpus) -> list[Matching]:
        documents = (*system.documents, *gold.documents)
        self.prepare(triple.sentence for document in documents for triple in document.triples)
        return list(map(self.match, system.documents, gold.documents))


class Matchers:
    """Builds matchers on demand, loading each model once."""

    def __init__(
        self, catalog: Catalog, models: Path | None, judge: Callable[[], TripleJudge] | None
    ) -> None:
        self._catalog = catalog
        self._models = models
        self._judge = judge

    def select(self, names: Sequence[str]) -> tuple[list[Matcher], dict[str, str]]:
        """Those that can run here, and why each of the others cannot."""
        if unknown := [name for name in names if name not in PROTOCOLS]:
            raise ThreatloomError(
                f"There is no protocol named {unknown[0]}. The protocols: {', '.join(PROTOCOLS)}."
            )
        matchers, skipped, causes = [], {}, {}
        for name in dict.fromkeys(names):
            family = name.partition("-")[0]
            try:
                if family not in causes:
                    matchers.append(self._build(name))
            except Unavailable as error:
                causes[family] = str(error)
            if family in causes:
                skipped[name] = causes[family]
        if not matchers:
            raise ThreatloomError(" ".join(f"{n} cannot run: {why}." for n, why in skipped.items()))
        return matchers, skipped

    def _build(self, name: str) -> Matcher:
        label = f"{name}/{PROTOCOLS[name][0]}"
        if name in _PASSES:
            return Matcher(name, label, lambda ours, gold: _greedy(_PASSES[name], ours, gold))
        if name == "alias":
            same = AliasTest(self._catalog)
            return Matcher(name, label, lambda ours, gold: _maximum(same, ours, gold))
        if name == "judge":
            if self._judge is None:
                raise Unavailable("it needs a language model: pass --engine llm")
            judge = self._judge()
            label = f"{label} ({judge.fingerprint})"
            return Matcher(name, label, lambda ours, gold: _judged(judge, ours, gold))
        family, _, percent = name.partition("-")
        model = self._embedder if family == "embed" else self._entailer
        measure = "cosine" if family == "embed" else "entailment"

        def close(ours: Triple, gold: Triple) -> str | None:
            score = model.score(ours.sentence, gold.sentence)
            return f"{measure} {score:.3f}" if score >= int(percent) / 100 else None

        return Matcher(name, label, lambda ours, gold: _maximum(close, ours, gold), model.prepare)

    @cached_property
    def _embedder(self) -> Embedder:
        return Embedder(self._models)

    @cached_property
    def _entailer(self) -> Entailer:
        return Entailer(self._models)


def _greedy(passes: Sequence[Test], ours: Document, gold: Document) -> Matching:
    """In each pass, each prediction takes the first free gold triple that it matches."""
    matching = Matching({}, {})
    for test in passes:
        for p, triple in enumerate(ours.triples):
            for g, wanted in enumerate(gold.triples):
                is_free = p not in matching.predicted and g not in matching.gold
                if is_free and (why := test(triple, wanted)):
                    matching.predicted[p], matching.gold[g] = Match(g, why), Match(p, why)
    return matching


def _maximum(test: Test, ours: Document, gold: Document) -> Matching:
    """Maximum bipartite matching, by augmenting paths."""
    options = [
        {g: why for g, wanted in enumerate(gold.triples) if (why := test(triple, wanted))}
        for triple in ours.triples
    ]
    holder: dict[int, int] = {}
    held: dict[int, int] = {}
    for start in range(len(options)):
        reached_from: dict[int, int] = {}
        queue, free = deque([start]), None
        while queue and free is None:
            p = queue.popleft()
            for g in sorted(options[p].keys() - reached_from.keys()):
                reached_from[g] = p
                if g not in holder:
                    free = g
                    break
                queue.append(holder[g])
        while free is not None:
            p = reached_from[free]
            holder[free], held[p], free = p, free, held.get(p)
    return Matching(
        {p: Match(g, options[p][g]) for p, g in held.items()},
        {g: Match(p, options[p][g]) for g, p in holder.items()},
    )


def _judged(judge: TripleJudge, ours: Document, gold: Document) -> Matching:
    if not (ours.triples and gold.triples):
        return Matching({}, {})
    report = Report(
        source=gold.id, text=gold.text or ours.text, tlp=strictest((ours.tlp, gold.tlp))
    )

    def ask(side: Document, opposing: Document) -> dict[int, Match]:
        triples, candidates = ([str(t) for t in d.triples] for d in (side, opposing))
        answers = judge.match_triples(report, triples, candidates)[: len(triples)]
        return {
            number: Match(answer, "the judge says so")
            for number, answer in enumerate(answers)
            if answer is not None and 0 <= answer < len(candidates)
        }

    return Matching(ask(ours, gold), ask(gold, ours))
