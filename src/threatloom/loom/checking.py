"""Checking a report or a claim against the store, and answering questions from it."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import date
from pathlib import Path

from threatloom import read
from threatloom.consolidate.origins import origin
from threatloom.loom.intake import NO_OVERRIDES, Intake, Overrides
from threatloom.model.assessment import Answer, Assessment
from threatloom.model.errors import InputError, StoreError, ThreatloomError
from threatloom.model.report import Report, Tlp, strictest
from threatloom.store import copies, reports, vectors
from threatloom.store.scope import EVERYTHING, Scope
from threatloom.verify.answers import answer
from threatloom.verify.checker import Checker
from threatloom.verify.library import Encoder, Library
from threatloom.verify.retrieval import Method

LONGEST_TYPED = 5000
_KGV = Method()


class Checking(Intake):
    def verify(
        self,
        source: str | os.PathLike[str] | Report,
        scope: Scope = EVERYTHING,
        overrides: Overrides = NO_OVERRIDES,
        *,
        method: Method = _KGV,
    ) -> Assessment:
        """Check a report's key points against the other reports in `scope`. It is not stored."""
        store = self.store
        report = source if isinstance(source, Report) else one_report(os.fspath(source))
        report = report.model_copy(update=overrides.given())
        with store.read() as db:
            same = reports.infos(db, {report.id, *copies.copies_of(db, report.text)})
        # The engine must know of a stored copy's stricter marking before it sends any of the text.
        marking = strictest([report.tlp, *(info.tlp for info in same.values())])
        pending = self.graph_of(report.model_copy(update={"tlp": marking}))
        with self._library(scope) as library:
            library.hidden |= same.keys()
            checker = Checker(library, self.claim_reader, self.claim_judge, method)
            return checker.assess(pending, origin(report.publisher, report.source), is_claim=False)

    def verify_claim(
        self,
        text: str,
        scope: Scope = EVERYTHING,
        published: date | None = None,
        tlp: Tlp | None = None,
    ) -> Assessment:
        """Check every sentence of `text`. "Last month" counts from `published`, or from today."""
        claim = Report(
            source="claim", text=_typed(text, "claim"), published=published or date.today(), tlp=tlp
        )
        with self._library(scope) as library:
            checker = Checker(library, self.claim_reader, self.claim_judge, _KGV)
            return checker.assess(self.graph_of(claim), None, is_claim=True)

    def ask(self, question: str, scope: Scope = EVERYTHING, limit: int = 5) -> Answer:
        """An answer that cites its sentences, or the word that the store has none."""
        with self._library(scope) as library:
            return answer(_typed(question, "question"), library, self.answerer, limit)

    @contextmanager
    def _library(self, scope: Scope) -> Iterator[Library]:
        with self.store.read() as db:
            engine = self.embedded
            encoder = Encoder(engine.fingerprint, engine.embed, self.sentence_vectors)

            def find(text: str) -> list[str]:
                return next(filter(None, self.consolidator.find(db, text)), [])

            library = Library(db, scope, engine.catalog, encoder, find)
            yield library
        if library.rebuilt:
            # They only save time, so a store that is read-only does without.
            with suppress(StoreError), self.store.write(upgrade=False) as db:
                for report_id, own in library.rebuilt.items():
                    vectors.write(db, report_id, own)


def one_report(source: str, data: bytes | None = None) -> Report:
    """Given its `data`, the source is not opened."""
    if data is None and Path(source).is_dir():
        raise InputError(source, "it is a folder; verify takes one report at a time")
    first, *others = read.read_source(source) if data is None else read.read_bytes(data, source)
    if others:
        raise InputError(source, f"it holds {len(others) + 1} reports; verify takes one at a time")
    return first


def _typed(text: str, kind: str) -> str:
    text = " ".join(text.encode(errors="replace").decode().split())
    if not text or len(text) > LONGEST_TYPED:
        raise ThreatloomError(f"a {kind} takes from 1 to {LONGEST_TYPED:,} characters")
    return text
