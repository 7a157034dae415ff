"""The shapes of replies. Every field is required and none is null, which all providers accept."""

from abc import abstractmethod
from typing import Annotated, Any, Literal, get_args

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field

from threatloom.model.assessment import Dimension
from threatloom.model.ontology import EntityType, RelationType, Role

_Levels = Literal["no", "unlikely", "unclear", "plausible", "likely", "certain"]
SCORES = dict(zip(get_args(_Levels), (0.05, 0.2, 0.4, 0.6, 0.8, 0.95), strict=True))
"""The middles of BEACON's six bands."""
ACCEPTED = 0.71

_ANY_CASE = BeforeValidator(lambda word: word.strip().lower() if isinstance(word, str) else word)


def _at_most(**limit: Any) -> Any:
    """Ends a small model's loop where the server enforces schemas. A longer reply is still read."""
    return Field(json_schema_extra=limit)


Level = Annotated[_Levels, _ANY_CASE]
KeyPoint = Annotated[Literal[Dimension, "none"], _ANY_CASE]
Type = Annotated[EntityType, _ANY_CASE]
Name = Annotated[str, _at_most(maxLength=200)]
Sentence = Annotated[str, _at_most(maxLength=600)]
Numbers = Annotated[list[int], _at_most(maxItems=8)]


class Shape(BaseModel):
    model_config = ConfigDict(json_schema_extra={"additionalProperties": False})


class Listing(Shape):
    @property
    @abstractmethod
    def entries(self) -> list[str]:
        """The gist of each entry of the main list, which its repeats share. Filler has none."""


class Named(Shape):
    name: Name
    type: Type
    role: Annotated[Literal[Role, "none"], _ANY_CASE]


class Entities(Listing):
    entities: list[Named]
    indicators: list[Name]

    @property
    def entries(self) -> list[str]:
        return [entity.name for entity in self.entities]


class Action(Shape):
    action: Sentence
    techniques: Annotated[list[Name], _at_most(maxItems=5)]


class Behaviours(Listing):
    behaviours: list[Action]

    @property
    def entries(self) -> list[str]:
        return [behaviour.action for behaviour in self.behaviours]


class Stated(Shape):
    evidence: Sentence
    subject: Name
    subject_type: Type
    phrase: Name
    relation: Annotated[RelationType, _ANY_CASE]
    object: Name
    object_type: Type


class Triples(Listing):
    triples: list[Stated]

    @property
    def entries(self) -> list[str]:
        return [
            f"{t.subject} {t.object}" if t.object.lower() in t.evidence.lower() else ""
            for t in self.triples
        ]


class ClaimTriple(Shape):
    subject: Name
    relation: Name
    object: Name


class Finding(Shape):
    excerpts: Numbers
    reason: Sentence
    stance: Annotated[Literal["supports", "refutes", "silent"], _ANY_CASE]
    level: Level


class Cited(Shape):
    text: Sentence
    excerpts: Numbers


class Answer(Shape):
    sentences: Annotated[list[Cited], _at_most(maxItems=8)]


Claims = Annotated[list[Sentence], _at_most(maxItems=6)]
ClaimTriples = Annotated[list[ClaimTriple], _at_most(maxItems=4)]
Findings = Annotated[list[Finding], _at_most(maxItems=8)]
