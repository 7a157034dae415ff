"""Whatever the bytes, reading gives well-formed reports or an InputError."""

import random
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from threatloom.model.errors import InputError
from threatloom.read import read_bytes

EXAMPLES = sorted((Path(__file__).parents[2] / "examples/reports").iterdir())
PIECES = [
    *"# ``` | --- === * ** _ \\_ ` [ ] ( ) ![ ](/a) > - 1. • TLP: RED [.] a.com/".split(),
    *"1/2 < </ 5b0e9c41d7".split(),
    *"<p> </p> <table> <tr> <td> <pre> <br> <li> <h1> <svg> <main> &#0; &#xD800; &#10;".split(),
    *[
        "\n",
        "\n",
        "\n\n",
        " ",
        "\t",
        "\r",
        "\xad",
        "\x01",
        "title: a",
        "the group sent it to",
        "It ran.",
    ],
]


def check(data, name):
    with suppress(InputError):
        for report in read_bytes(data, name):
            quotes = [report.quote(block) for block in report.blocks]
            assert quotes == report.text.split("\n\n")
            assert all(quote.strip() for quote in quotes)
            assert report.model_dump_json()


@pytest.mark.parametrize("name", ["a.txt", "a.md", "a.html"])
@settings(derandomize=True, deadline=None, max_examples=200, database=None)
@given(pieces=st.lists(st.sampled_from(PIECES), max_size=40))
def test_scrambled_markup(name, pieces):
    check("".join(pieces).encode(), name)


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda path: path.suffix)
def test_damaged_files(example):
    chance = random.Random(1)
    for _ in range(25):
        data = bytearray(example.read_bytes())
        for _ in range(chance.randint(1, 8)):
            data[chance.randrange(len(data))] = chance.randrange(256)
        check(bytes(data), example.name)
