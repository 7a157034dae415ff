"""Full-text search over passages: an inverted index in plain tables, alike on every database."""

import heapq
import math
import re
import unicodedata
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

from sqlalchemy import Connection, func, select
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
    every_word: bool = True,
) -> list[Passage]:
    """The best passages for `query`, or that spell one of its `aliases`.

    Rare words count most, and an exact phrase counts double.
    """
    asked = terms(query)
    phrases = {tuple(asked), *(tuple(terms(alias)) for alias in aliases)} - {()}
    best: dict[Place, float] = {}
    for phrase in phrases:
        for place, score in _scores(db, set(phrase), scope, every_word).items():
            best[place] = max(score, best.get(place, 0))
    found = []
    top = heapq.nlargest(limit * _RERANKED, best, key=lambda place: (best[place], place))
    for passage in read_passages(db, top):
        text = f" {' '.join(terms(passage.text))} "
        boost = 2 if any(f" {' '.join(phrase)} " in text for phrase in phrases) else 1
        score = boost * best[passage.report.id, passage.start]
        if boost > 1 or not every_word or set(asked) <= set(text.split()):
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


def _scores(db: Connection, wanted: set[str], scope: Scope, every_word: bool) -> dict[Place, float]:
    total = db.scalar(select(func.count()).select_from(reports)) or 0
    counted = select(postings.c.term, func.count()).group_by(postings.c.term)
    spread = Counter({row[0]: row[1] for row in among(db, counted, postings.c.term, wanted)})
    scores: dict[Place, float] = {}
    for turn, term in enumerate(sorted(wanted, key=lambda term: (spread[term], term))):
        query = select(postings.c.report_id, postings.c.starts).where(postings.c.term == term)
        narrowing = every_word and turn > 0
        within = {report_id for report_id, _ in scores} if narrowing else None
        rows = among(db, scope.restrict(query, postings.c.report_id), postings.c.report_id, within)
        weight = math.log(1 + total / max(spread[term], 1))
        counts = Counter(
            (report, int(start)) for report, starts in rows for start in starts.split()
        )
        if narrowing:
            scores = {place: score for place, score in scores.items() if place in counts}
        for place, count in counts.items():
            if not narrowing or place in scores:
                scores[place] = scores.get(place, 0) + weight * 2 * count / (count + 1)
    return scores
