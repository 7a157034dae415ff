"""KGV's paragraph graph, built for the few reports that a claim's names lead to."""

import math
from collections import defaultdict
from collections.abc import Collection, Sequence

import numpy as np

from threatloom.verify.document import Document, Floats, unit

KEYWORD_PARAGRAPHS = 4
"""A word is a keyword if at most this many of the sub-graph's paragraphs hold it."""
SHARED_KEYWORDS = 2


class ParagraphGraph:
    """Sentences are numbered through all the documents. Edges are found when asked for."""

    def __init__(self, documents: Sequence[Document], matrices: Sequence[Floats]) -> None:
        self.documents = documents
        self.places = [(d, n) for d in documents for n in range(len(d.sentences))]
        self.terms = [words for document in documents for words in document.terms]
        self.vectors = np.concatenate(matrices)
        keys = [(d.info.id, d.sentences[n].paragraph) for d, n in self.places]
        numbers = {key: number for number, key in enumerate(dict.fromkeys(keys))}
        self.paragraph_of = np.array([numbers[key] for key in keys], np.int64)
        self._reports = [report for report, _ in numbers]
        summed = np.zeros((len(numbers), self.vectors.shape[1]), np.float32)
        np.add.at(summed, self.paragraph_of, self.vectors)
        self._paragraph_vectors = unit(summed)
        self.holding: dict[str, list[int]] = defaultdict(list)
        for sentence, words in enumerate(self.terms):
            for word in words:
                self.holding[word].append(sentence)

    def __len__(self) -> int:
        return len(self._reports)

    def weight(self, word: str) -> float:
        """Rare words count most. A small sub-graph is padded, or its every word would be common."""
        return math.log((len(self.places) + 100) / (len(self.holding.get(word, ())) + 1))

    def weigh(self, words: Collection[str]) -> float:
        return max(math.fsum(map(self.weight, words)), 1e-9)

    def coverage(self, words: Collection[str]) -> Floats:
        """The share of `words`, by weight, that each sentence holds."""
        covered = np.zeros(len(self.places), np.float32)
        for word in sorted(words):
            covered[self.holding.get(word, [])] += self.weight(word)
        return covered / self.weigh(words)

    def adjacent(self, paragraph: int) -> list[int]:
        beside = (n for n in (paragraph - 1, paragraph + 1) if 0 <= n < len(self))
        return [n for n in beside if self._reports[n] == self._reports[paragraph]]

    def sharing_keywords(self, paragraph: int) -> list[int]:
        shared = np.zeros(len(self), np.int64)
        own = np.flatnonzero(self.paragraph_of == paragraph)
        for word in frozenset().union(*(self.terms[sentence] for sentence in own)):
            if (
                len(holders := np.unique(self.paragraph_of[self.holding[word]]))
                <= KEYWORD_PARAGRAPHS
            ):
                shared[holders] += 1
        return [n for n in np.flatnonzero(shared >= SHARED_KEYWORDS).tolist() if n != paragraph]

    def similar(self, paragraph: int, least: float) -> list[int]:
        cosines = self._paragraph_vectors @ self._paragraph_vectors[paragraph]
        return [n for n in np.flatnonzero(cosines > least).tolist() if n != paragraph]
