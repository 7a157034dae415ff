"""The prompts, which are files, and the choice of worked examples."""

import json
import re
from functools import cache
from importlib.resources import files
from typing import Any

SHOTS = 2


@cache
def prompt(name: str) -> str:
    """A line `@other` stands for that other file."""
    text = files(__package__).joinpath("prompts", f"{name}.md").read_text("utf-8")
    return re.sub(r"(?m)^@(\w+)$", lambda line: prompt(line[1]), text).strip()


@cache
def examples() -> list[dict[str, Any]]:
    """Fictional passages, each with its triples."""
    lines = files(__package__).joinpath("prompts", "examples.jsonl").read_text("utf-8")
    return [json.loads(line) for line in lines.splitlines()]


def nearest_examples(chunk: str, document: str) -> list[dict[str, Any]]:
    """By shared words, the nearest last. One that the document repeats would give answers away."""
    words, flat = _words(chunk), " ".join(document.split())

    def likeness(example: dict[str, Any]) -> float:
        own = _words(example["passage"])
        return len(own & words) / len(own | words)

    usable = (e for e in examples() if not any(t["evidence"] in flat for t in e["triples"]))
    return sorted(usable, key=likeness)[-SHOTS:]


def _words(text: str) -> set[str]:
    return set(re.findall(r"[a-z]{3,}", text.lower()))
