"""The parts that every call shares, each built when first needed."""

import threading
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from pydantic import ValidationError

from threatloom.catalog import Catalog
from threatloom.consolidate import Consolidator, MergeJudge
from threatloom.model.errors import ThreatloomError, first_fault
from threatloom.read.sentences import split_sentences
from threatloom.settings import Settings
from threatloom.store import Store
from threatloom.store.vectors import SentenceVectors

if TYPE_CHECKING:
    from threatloom.engines.embedded import EmbeddedEngine
    from threatloom.engines.llm.client import Client
    from threatloom.engines.llm.meter import Usage
    from threatloom.extract.engine import Extractor
    from threatloom.verify.engine import Answerer, ClaimJudge, ClaimReader


class Wiring:
    def __init__(self, db: str | Path | None = None, **settings: Any) -> None:
        """`settings` are fields of `Settings`; one that is None comes from the environment."""
        given = {"db": db and str(db), **settings}
        try:
            self.settings = Settings(
                **{key: value for key, value in given.items() if value is not None}
            )
        except ValidationError as error:
            raise ThreatloomError(f"setting {first_fault(error)}") from error
        self._store: Store | None = None
        self._opening = threading.Lock()
        self._llm: Client | None = None
        if self.settings.engine != "embedded":
            from threatloom.engines.llm import client

            self._llm = client.Client(self.settings)
        self._is_hybrid = self.settings.engine == "hybrid"

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        if self._store:
            self._store.close()
        if self._llm:
            self._llm.close()

    @property
    def usage(self) -> "Usage | None":
        """The language model's calls, tokens and cost so far."""
        return self._llm.usage if self._llm else None

    def open(self, *, create: bool = False) -> Store:
        with self._opening:
            self._store = self._store or Store(self.settings.db, create=create)
            return self._store

    @property
    def store(self) -> Store:
        """The store, which must exist: only ingesting creates one."""
        return self.open()

    @cached_property
    def catalog(self) -> Catalog:
        return Catalog.load()

    @cached_property
    def embedded(self) -> "EmbeddedEngine":
        from threatloom.engines.embedded import EmbeddedEngine

        return EmbeddedEngine(self.catalog, self.settings.weights)

    def sentence_vectors(self, text: str) -> SentenceVectors:
        from threatloom.engines.embedded.engine import is_prose

        spans = [(start, end) for start, end in split_sentences(text) if is_prose(text[start:end])]
        rows = self.embedded.embed([text[start:end] for start, end in spans])
        return SentenceVectors.of(self.embedded.fingerprint, spans, rows)

    @cached_property
    def extractor(self) -> "Extractor":
        if not self._llm:
            return self.embedded
        from threatloom.engines.llm.engine import LlmEngine

        return LlmEngine(
            self._llm, self.embedded.catalog, self.embedded if self._is_hybrid else None
        )

    @cached_property
    def merge_judge(self) -> MergeJudge:
        from threatloom.engines.embedded.merging import EmbeddedMergeJudge

        # A name's vector must not depend on which report this process happened to read last.
        embedded = EmbeddedMergeJudge(self.catalog, lambda n: self.embedded.embed(n, reuse=False))
        if not self._llm:
            return embedded
        from threatloom.engines.llm.merging import LlmMergeJudge

        return LlmMergeJudge(self._llm, embedded, hybrid=self._is_hybrid)

    @cached_property
    def consolidator(self) -> Consolidator:
        return Consolidator(self.catalog, self.merge_judge)

    @cached_property
    def claim_reader(self) -> "ClaimReader":
        if self._llm and not self._is_hybrid:
            from threatloom.engines.llm.verifying import LlmClaimReader

            return LlmClaimReader(self._llm)
        from threatloom.verify.reader import RuleReader

        return RuleReader()

    @cached_property
    def claim_judge(self) -> "ClaimJudge":
        if not self._llm:
            return self.entailment
        from threatloom.engines.llm.verifying import LlmClaimJudge

        return LlmClaimJudge(self._llm, lambda: self.entailment, hybrid=self._is_hybrid)

    @cached_property
    def entailment(self) -> "ClaimJudge":
        from threatloom.engines.embedded.entailment import EntailmentJudge

        return EntailmentJudge(self.settings.weights)

    @cached_property
    def answerer(self) -> "Answerer | None":
        """Without one, a question is answered with passages and graph facts."""
        if not self._llm:
            return None
        from threatloom.engines.llm.verifying import LlmAnswerer

        return LlmAnswerer(self._llm)
