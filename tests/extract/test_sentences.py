import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from threatloom.read.sentences import LONGEST_SENTENCE, split_sentences


@pytest.mark.parametrize(
    "sentences",
    [
        ["It hit U.S. Army suppliers, e.g. Acme Inc. in Ohio.", "Then it left."],
        ["It hit the U.S.", "The group then left."],
        ["They said “it ran a.exe.”", "APT1 denied it.[3]", "Why?"],
        ["It targets banks.12", "Version 2.1 Beta loads libssl.so.3 First.", "It left.3,4", "No."],
    ],
)
def test_boundaries(sentences):
    text = " ".join(sentences)
    assert [text[a:b] for a, b in split_sentences(text)] == sentences


@settings(derandomize=True, max_examples=200)
@given(st.lists(st.sampled_from(["A", "b", ". ", " ", "\n", "?", "U.S.", "x" * 700])).map("".join))
def test_sentences_are_bounded_and_lose_nothing(text):
    pieces = [text[a:b] for a, b in split_sentences(text)]
    assert "".join("".join(pieces).split()) == "".join(text.split())
    assert all(0 < len(piece) <= LONGEST_SENTENCE for piece in pieces)
