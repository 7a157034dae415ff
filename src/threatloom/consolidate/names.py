"""A name as consolidation sees it, and a link between two."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

from Stemmer import Stemmer

from threatloom.consolidate.forms import CODE_NAMED, Form, as_acronym, fold
from threatloom.consolidate.identity import Standing
from threatloom.consolidate.judge import Party
from threatloom.consolidate.likeness import unleet
from threatloom.consolidate.wording import SMALL_WORDS
from threatloom.model.merged import LinkStatus, Signal
from threatloom.store.clusters import DECORATED_NAME, LISTED_BY_US, MAIN_NAME, PLAIN_NAME

Verdict = Literal["same", "doubtful", "related"]
Outcome = tuple[LinkStatus, str | None]
"""What became of a link in its component, and a remark on why."""
LIKENESS: tuple[Signal, ...] = ("character", "acronym", "embedding")


@dataclass(frozen=True)
class Name:
    """One spelling of one type. All but `sample` follows from the spelling and the catalogue."""

    id: str
    form: Form
    standing: Standing
    sample: Party

    @cached_property
    def stems(self) -> tuple[str, ...]:
        return stems(self.form.words)

    @property
    def identity(self) -> str | None:
        return self.standing.settled.key if self.standing.settled else None

    @property
    def rank(self) -> int:
        form, known = self.form, self.standing.settled
        if (
            known
            and known.listed_as == form.name
            and (known.key in (form.base, form.key) or known.listed_type in LISTED_BY_US)
        ):
            return MAIN_NAME
        is_decorated = form.key != form.base and not form.traits.keys() & {"vendor", "kind"}
        return (
            DECORATED_NAME
            if is_decorated or form.others or form.key != form.unversioned
            else PLAIN_NAME
        )

    @cached_property
    def meaning(self) -> str | None:
        """What an acronym for this name would stand for, if it is a name spelt out in words."""
        is_worded = self.form.type not in CODE_NAMED | LISTED_BY_US
        return (
            " ".join(sorted(self.stems)) if is_worded and not as_acronym(self.form.words) else None
        )

    @cached_property
    def traits(self) -> dict[str, str]:
        traits = dict(self.form.traits)
        if known := self.standing.settled:
            traits["known"] = unleet(known.family)
            if known.listed_type:
                traits[f"listed {known.listed_type}"] = known.key
        if traits.get("kind") == "exploit_kit":
            # The catalogues list no kits, so what they list under this name is something else.
            traits["known"] = f"{self.form.base} kit"
        if self.meaning:
            traits |= {f"initials {letters}": self.meaning for letters in self.form.initials}
        return traits


class Pair(NamedTuple):
    """What one signal says of two names, whatever else the store holds. `a` sorts before `b`."""

    a: str
    b: str
    signal: Signal
    score: float
    reason: str
    verdict: Verdict

    @property
    def binds(self) -> bool:
        """Whether it could end as a merge, so that its two names must be resolved together."""
        return self.verdict == "same" or (self.verdict == "doubtful" and self.signal in LIKENESS)


def stems(words: tuple[str, ...] | list[str]) -> tuple[str, ...]:
    kept = [fold(word) for word in words if word.casefold() not in SMALL_WORDS]
    return tuple(Stemmer("english", 0).stemWords(kept))
