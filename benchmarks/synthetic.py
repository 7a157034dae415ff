"""Short synthetic report graphs, without end.

A few names are in very many of them, most are in few, and new ones keep coming, so that both the
hubs and the vocabulary grow with the store.
"""

import random
from collections.abc import Iterator
from datetime import date, timedelta

from threatloom.catalog import Catalog
from threatloom.model.graph import Attachment, Entity, Indicator, Relation, ReportGraph, Technique
from threatloom.model.ontology import EntityType
from threatloom.model.report import Report, Span

_SYLLABLES = [c + v for c in "bdfgklmnprstvz" for v in "aeiou"]
_STORIES = (
    "{0} sent {1} to staff of {2} from {3}.",
    "At {2}, responders found {1} calling {3}, and blame {0}.",
    "{1}, which {0} controls through {3}, spread inside {2}.",
)


def coined(kind: str, number: int) -> str:
    return "".join(random.Random(f"{kind}{number}").choices(_SYLLABLES, k=4)).title()


def invented_reports(catalog: Catalog, seed: int = 0) -> Iterator[ReportGraph]:
    rng = random.Random(seed)
    ids = sorted(t.id for t in catalog.techniques.values() if len(t.id) == len("T1000"))
    usage = [1000 ** (1 - catalog.techniques[technique].rarity) for technique in ids]
    while True:
        actor, malware, victim = (int(20_000 ** rng.random()) for _ in range(3))
        names: list[tuple[EntityType, str]] = [
            ("threat_actor", coined("actor", actor) + rng.choice(("", "", " group"))),
            ("malware", coined("malware", malware) + rng.choice(("", "", " RAT", " 2.0"))),
            ("organization", coined("victim", victim) + rng.choice(("", " Ltd."))),
        ]
        address = f"100.{rng.randrange(64, 128)}.{rng.randrange(256)}.{rng.randrange(1, 255)}"
        text = rng.choice(_STORIES).format(*(name for _, name in names), address)
        story = (Span(start=0, end=len(text)),)
        if rng.random() < 0.2:
            text += f" {names[0][1]} is also known as Storm-{actor}."
        text += " " + " ".join(coined("word", int(5000 ** rng.random())).lower() for _ in range(40))
        used = sorted(set(rng.choices(ids, usage, k=4)))
        yield ReportGraph(
            report=Report(
                source=address,
                text=text,
                publisher=coined("press", rng.randrange(50)),
                published=date(2016, 1, 1) + timedelta(rng.randrange(3650)),
            ),
            entities=tuple(Entity(id=k, type=k, name=name, evidence=story) for k, name in names),
            iocs=(Indicator(id="i1", type="ipv4", value=address, evidence=story),),
            techniques=tuple(Technique(id=technique, evidence=story) for technique in used),
            attachments=tuple(
                Attachment(node="threat_actor", technique=t, evidence=story) for t in used
            ),
            relations=(
                Relation(subject="threat_actor", relation="uses", object="malware", evidence=story),
                Relation(
                    subject="malware", relation="communicates_with", object="i1", evidence=story
                ),
            ),
        )
