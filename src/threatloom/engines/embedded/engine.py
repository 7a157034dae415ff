"""Load the weights, and choose which sentences the network reads."""

import bisect
import hashlib
import re
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

import numpy as np

from threatloom.catalog import Catalog
from threatloom.engines.embedded.calibration import Calibration
from threatloom.engines.embedded.lexicon import Lexicon
from threatloom.engines.embedded.meanings import Discourse
from threatloom.engines.embedded.network import Floats, Network
from threatloom.engines.embedded.reading import EmbeddedReading
from threatloom.engines.embedded.techniques import TechniqueTable, trained_techniques
from threatloom.model.errors import ThreatloomError
from threatloom.model.graph import Indicator
from threatloom.model.report import Report, Span

WEIGHTS = Path(__file__).parent / "weights"
_WORD = re.compile(r"(?<![\w.\\/$-])[^\W\d_]{2,20}(?![\w\\/=(]|\[?\.\]?\w)")


def is_prose(sentence: str) -> bool:
    """Rows of hashes, hex dumps and lines of code cost the most tokens and tell the least."""
    letters = sum(map(len, _WORD.findall(sentence)))
    return letters >= max(8, min(40, 0.3 * len(sentence)))


class EmbeddedEngine:
    def __init__(self, catalog: Catalog, folder: Path | None = None) -> None:
        self._folder = folder or WEIGHTS
        if not (self._folder / "definitions.npz").is_file():
            raise ThreatloomError(f"{self._folder} holds no Threatloom weights for this version")
        self.catalog = catalog.with_techniques(trained_techniques(self._folder))
        calibration = (self._folder / "calibration.json").read_bytes()
        self.calibration = Calibration.model_validate_json(calibration)
        self._last_read: dict[str, Floats] = {}

    @cached_property
    def fingerprint(self) -> str:
        """Changes with the weights: vectors made under another fingerprint do not compare."""
        return hashlib.sha256((self._folder / "techniques.npz").read_bytes()).hexdigest()[:16]

    def read(
        self, report: Report, sentences: Sequence[Span], indicators: Sequence[Indicator]
    ) -> EmbeddedReading:
        prose = [sentence for sentence in sentences if is_prose(report.quote(sentence))]
        starts = [sentence.start for sentence in prose]
        inside: list[list[tuple[int, int]]] = [[] for _ in prose]
        for span in (span for indicator in indicators for span in indicator.evidence):
            number = bisect.bisect_right(starts, span.start) - 1
            if number >= 0 and span.end <= prose[number].end:
                inside[number].append((span.start - starts[number], span.end - starts[number]))
        texts = [report.quote(sentence) for sentence in prose]
        analyses = self._network.analyse(texts, inside, self._techniques.vectors)
        self._last_read = {t: a.embedding for t, a in zip(texts, analyses, strict=True)}
        sightings = self._techniques.sightings(report.text, analyses)
        discourse = Discourse(report, prose, analyses, indicators, self.catalog, self.calibration)
        return EmbeddedReading(discourse, sightings, self._lexicon, self._techniques.newer)

    def embed(self, texts: Sequence[str], *, reuse: bool = True) -> Floats:
        """Unit vectors. The sentences of the report just read cost no second pass."""
        known = self._last_read if reuse else {}
        missing = [text for text in texts if text not in known]
        fresh = self._network.embed(missing, self._techniques.vectors)
        known = known | dict(zip(missing, fresh, strict=True))
        return np.array([known[text] for text in texts]) if texts else fresh

    @cached_property
    def _lexicon(self) -> Lexicon:
        return Lexicon(self._folder)

    @cached_property
    def _network(self) -> Network:
        return Network(self._folder)

    @cached_property
    def _techniques(self) -> TechniqueTable:
        return TechniqueTable(
            self._folder, self._network, self.catalog, self.calibration.definition
        )
