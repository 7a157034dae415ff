"""Plain text and Markdown."""

import re

from threatloom.read.characters import clean
from threatloom.read.document import Document, Part


def read_plain(text: str) -> Document:
    text = re.sub(r"(?<=[a-z,]) ?\n(?=[a-z]+ )", " ", clean(text))
    return Document([Part("paragraph", p.strip()) for p in text.split("\n\n") if p.strip()])
