"""Full-text search over passages: an inverted index in plain tables, alike on every database."""

import heapq
import math
import re
import unicodedata
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from typing import Any

from sqlalchemy import ColumnElement, Connection, Double, cast, func, select
from Stemmer import Stemmer

from threatloom.model.merged import Passage
from threatloom.model.report import Report
from threatloom.read.sentences import split_sentences
from threatloom.store import reports as shelf
from threatloom.store.schema import passages, postings, reports
from threatloom.store.scope import EVERYTHING, Scope
from threatloom.store.sql import among, insert

LONGEST_PASSAGE = 1000
_LONGEST_TERM = 128
_RERANKED = 5  # times the limit: how many passages are read to look for the exact phrase
_MOST_JOINED = 12  # of a longer query's words, the commonest are checked only in those passages
_LISTS = [postings.alias() for _ in range(_MOST_JOINED)]
_WORD = re.compile(r"[^\W_]+")
_ACCENTS = re.compile("[\u0300-\u036f]")
_STOP_WORDS = frozenset(
    "a an and are as at be by for from has have in is it of on or that the this to was were with"
    " s".split()
)
_DEFANGED = {"hxxp": "http", "hxxps": "https"}

Place = tuple[str, int]
"""A report's id and a passage's start."""


def terms(text: str) -> list[str]:
    words = _WORD.findall(_ACCENTS.sub("", unicodedata.normalize("NFKD", text)).casefold())
    kept = [_DEFANGED.get(w, w[:_LONGEST_TERM]) for w in words if w not in _STOP_WORDS]
    return list(Stemmer("english", 0).stemWords(kept))


def split_passages(text: str) -> Iterator[tuple[int, int]]:
    """Paragraphs; a long one is cut between sentences."""
    start = end = -1
    for first, last in split_sentences(text):
        if start >= 0 and (text.count("\n", end, first) > 1 or last - start > LONGEST_PASSAGE):
            yield start, end
            start = -1
        start, end = first if start < 0 else start, last
    if start >= 0:
        yield start, end


def index(db: Connection, report: Report) -> None:
    block_starts = [block.start for block in report.blocks]
    rows, starts = [], defaultdict(list)
    for start, end in split_passages(report.text):
        block, text = bisect_right(block_starts, start), report.text[start:end]
        page = report.blocks[block - 1].page if block else None
        rows.append({"report_id": report.id, "start": start, "page": page, "text": text})
        for term in terms(text):
            starts[term].append(str(start))
    insert(db, passages, rows)
    entries = sorted(starts.items())
    insert(
        db,
        postings,
        ({"term": t, "report_id": report.id, "starts": " ".join(s)} for t, s in entries),
    )


def search(
    db: Connection,
    query: str,
    scope: Scope = EVERYTHING,
    *,
    aliases: Iterable[str] = (),
    limit: int = 10,
) -> list[Passage]:
    """The best passages for `query`, or that spell one of its `aliases`.

    Rare words count most, and an exact phrase counts double.
    """
    asked = terms(query)
    phrases = {tuple(asked), *(tuple(terms(alias)) for alias in aliases)} - {()}
    best: dict[Place, float] = {}
    for phrase in phrases:
        for score, place in _best(db, set(phrase), scope, limit * _RERANKED):
            best[place] = max(score, best.get(place, 0))
    found = []
    top = heapq.nlargest(limit * _RERANKED, best, key=lambda place: (best[place], place))
    for passage in read_passages(db, top):
        text = f" {' '.join(terms(passage.text))} "
        boost = 2 if any(f" {' '.join(phrase)} " in text for phrase in phrases) else 1
        score = boost * best[passage.report.id, passage.start]
        if boost > 1 or set(asked) <= set(text.split()):
            found.append(passage.model_copy(update={"score": round(score, 3)}))
    return sorted(found, key=lambda passage: -passage.score)[:limit]


def read_passages(db: Connection, places: Iterable[Place]) -> list[Passage]:
    """The passages that start at these places, in their order."""
    places = list(places)
    infos = shelf.infos(db, (report_id for report_id, _ in places))
    query = select(passages).where(passages.c.start.in_({start for _, start in places}))
    rows = {
        (row.report_id, row.start): row for row in among(db, query, passages.c.report_id, infos)
    }
    return [
        Passage(
            report=infos[row.report_id],
            start=row.start,
            end=row.start + len(row.text),
            text=row.text,
            page=row.page,
        )
        for row in map(rows.__getitem__, places)
    ]


def spread(db: Connection, words: Iterable[str]) -> dict[str, int]:
    """How many reports hold each term."""
    words = set(words)
    counted = select(postings.c.term, func.count()).group_by(postings.c.term)
    return dict.fromkeys(words, 0) | {
        r[0]: r[1] for r in among(db, counted, postings.c.term, words)
    }


def _best(db: Connection, wanted: set[str], scope: Scope, most: int) -> list[tuple[float, Place]]:
    """No passage outscores its whole report, so reports are read only while one still could."""
    total, held = db.scalar(select(func.count()).select_from(reports)) or 0, spread(db, wanted)
    rarest = sorted(wanted, key=lambda term: (held[term], term))[:_MOST_JOINED]
    if not held[rarest[0]]:
        return []
    weights = [math.log(1 + total / held[term]) for term in rarest]

    def score(counts: Iterable[Any]) -> Any:
        return sum(w * 2 * n / (n + 1) for w, n in zip(weights, counts, strict=True))

    lists = _LISTS[: len(rarest)]
    report = lists[0].c.report_id
    query = select(report, *(own.c.starts for own in lists)).where(
        *(own.c.term == term for own, term in zip(lists, rarest, strict=True)),
        *(own.c.report_id == report for own in lists[1:]),
    )
    ceiling = score(_occurrences(own.c.starts) for own in lists)
    query = scope.restrict(query, report).order_by(ceiling.desc(), report.desc())
    best: list[tuple[float, Place]] = []
    with db.execute(query) as rows:
        for report_id, *starts in rows:
            counts = [Counter(own.split()) for own in starts]
            if len(best) == most and best[0] > (
                score(map(Counter.total, counts)),
                (report_id, math.inf),
            ):
                break
            for start in set(counts[0]).intersection(*counts[1:]):
                heapq.heappush(best, (score(c[start] for c in counts), (report_id, int(start))))
                if len(best) > most:
                    heapq.heappop(best)
    return best


def _occurrences(starts: ColumnElement[str]) -> ColumnElement[float]:
    return cast(func.length(starts) - func.length(func.replace(starts, " ", "")) + 1, Double)
