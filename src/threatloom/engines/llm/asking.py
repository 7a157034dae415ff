"""Tasks as requests. Report text travels only as JSON strings, and never among the instructions."""

import json
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from typing import Any, NamedTuple

from pydantic import create_model

from threatloom.engines.llm.client import Client, R
from threatloom.engines.llm.messages import Request
from threatloom.engines.llm.replies import SCORES, Level, Shape
from threatloom.engines.llm.templates import prompt
from threatloom.model.report import Tlp

Json = Mapping[str, Any]

# With its instructions and reply, a batch fits the 4,096 tokens that local servers start with.
BATCH_CHARACTERS = 7_000
BATCH_QUESTIONS = 20


class Question(NamedTuple):
    """`definitions` are given once for all the questions of a batch that need them."""

    fields: Json
    definitions: Mapping[str, str] = {}


def request(task: str, shape: type[R], *turns: Json) -> tuple[Request, type[R]]:
    """`turns` are worked examples, as input and reply, and then the input."""
    instructions = f"{prompt('common')}\n\n{prompt(task)}"
    return Request(task, instructions, tuple(map(compact, turns)), _schema(shape)), shape


def answers(
    client: Client,
    task: str,
    questions: Sequence[Question],
    kind: Any,
    tlp: Tlp | None,
    *,
    context: Json | None = None,
    most: int = BATCH_QUESTIONS,
) -> list[Any]:
    """An answer of this `kind` to each question. A reply that skips one is malformed."""
    requests = []
    for batch in _batches(questions, min(most, client.settings.llm_batch)):
        definitions = {term: text for q in batch for term, text in q.definitions.items()}
        numbered = {f"q{number}": q.fields for number, q in enumerate(batch, 1)}
        given = {**(context or {}), "definitions": definitions, "questions": numbered}
        shape = keyed(tuple(numbered), kind)
        requests.append(request(task, shape, {key: part for key, part in given.items() if part}))
    return [answer for reply in client.ask(requests, tlp) for _, answer in reply]


def scores(
    client: Client,
    task: str,
    questions: Sequence[Question],
    tlp: Tlp | None,
    context: Json | None = None,
) -> list[float]:
    return [SCORES[a] for a in answers(client, task, questions, Level, tlp, context=context)]


@cache
def keyed(keys: tuple[str, ...], kind: Any) -> type[Shape]:
    fields: dict[str, Any] = dict.fromkeys(keys, (kind, ...))
    return create_model("Answers", __base__=Shape, **fields)


@cache
def _schema(shape: type[Shape]) -> dict[str, Any]:
    return shape.model_json_schema()


def compact(value: object) -> str:
    """`<|` is escaped as local servers read `<|im_end|>` and its like as the end of the turn."""
    text = json.dumps(value, ensure_ascii=False, separators=(",", ":"), default=str)
    return text.replace("<|", "\\u003c|")


def _batches(questions: Sequence[Question], most: int) -> Iterator[list[Question]]:
    batch: list[Question] = []
    for question in questions:
        grown = [*batch, question]
        size = len(compact([q.fields for q in grown]))
        size += sum(map(len, {text for q in grown for text in q.definitions.values()}))
        if batch and (len(grown) > most or size > BATCH_CHARACTERS):
            yield batch
            grown = [question]
        batch = grown
    if batch:
        yield batch
