"""Whether a text is in the one language that the extractor knows."""

import re

_SAMPLE = 50_000
_FEWEST_WORDS = 30
_LEAST_ENGLISH_SHARE = 0.04
# Common in English and in none of its neighbours: "a", "in", "is", "of", "to" and "was" are not.
_FUNCTION_WORDS = frozenset(
    "the and that with from this are were has have been which its their they it by be not or "
    "can when then into after".split()
)
_WORD = re.compile(r"(?<!\S)[^\W\d_]+(?=[,.:;]?(?!\S))")
_UNSPACED_LETTER = re.compile("[\u0e00-\u0e7f\u3040-\u30ff\u4e00-\u9fff]")


def looks_english(text: str) -> bool:
    """False only on evidence: a short note, or a list of indicators, passes."""
    sample = text[:_SAMPLE]
    lines = (_WORD.findall(line.lower()) for line in sample.split("\n"))
    words = [word for line in lines if len(line) >= 8 for word in line]
    if len(_UNSPACED_LETTER.findall(sample)) > max(_FEWEST_WORDS, 2 * len(words)):
        return False
    english = sum(word in _FUNCTION_WORDS for word in words)
    return len(words) < _FEWEST_WORDS or english >= _LEAST_ENGLISH_SHARE * len(words)
