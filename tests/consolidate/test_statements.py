import pytest

from tests.builders import graph
from threatloom.consolidate.statements import find_statements

NODES = {
    "threat_actor": ["Moth", "Grey Heron", "UNC77", "UNC78", "Storm-12"],
    "malware": ["Wick", "TALLOW", "Snuff"],
    "organization": ["Acme", "Borealis", "Harbour Signals Agency", "HSA"],
    "location": ["Oslo", "Norway"],
}


def said(text):
    found = graph(text, **{kind: [n for n in names if n in text] for kind, names in NODES.items()})
    marks = {"stated": "=", "implied": "≈", "overlap": "~"}
    return {marks[s.signal].join(sorted(s.names)) for s in find_statements(found, found.entities)}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Moth (aka Grey Heron) struck.", "Grey Heron=Moth"),
        (
            "Moth (a.k.a. “Grey Heron”, UNC77, and Storm-12) struck.",
            "Grey Heron=Moth; Moth=UNC77; Moth=Storm-12",
        ),
        (
            "The Moth ransomware group, also known as UNC77 or Storm-12, struck.",
            "Moth=UNC77; Moth=Storm-12",
        ),
        ("Moth, which Acme tracks as UNC77, struck.", "Moth=UNC77"),
        ("Moth, which Northwind Labs calls UNC77, struck.", "Moth=UNC77"),
        ("Acme tracks Moth as UNC77.", "Moth=UNC77"),
        (
            "Moth is tracked by Acme as UNC77 and by Borealis as Storm-12.",
            "Moth=UNC77; Moth=Storm-12",
        ),
        ("Moth is also tracked as UNC77 (Acme), Storm-12 (Borealis).", "Moth=UNC77; Moth=Storm-12"),
        (
            "Moth, which is also tracked under the names UNC77 and Storm-12, struck.",
            "Moth=UNC77; Moth=Storm-12",
        ),
        ("Moth, a Norway-based espionage group also known as UNC77, struck.", "Moth=UNC77"),
        ("Moth is a prolific group, also known as UNC77.", "Moth=UNC77"),
        (
            "Moth (formerly Storm-12), which is also known as UNC77, struck.",
            "Moth=Storm-12; Moth=UNC77",
        ),
        ("Moth, now tracked as UNC77, struck.", "Moth=UNC77"),
        ("Moth also goes by the name UNC77.", "Moth=UNC77"),
        ("Storm-12 is Acme's name for Moth.", "Moth=Storm-12"),
        ("Also known as UNC77, Moth struck.", "Moth=UNC77"),
        ("Moth struck a port. The group is also known as UNC77.", "Moth=UNC77"),
        ("Moth struck a port. Acme tracks this threat actor as UNC77.", "Moth≈UNC77"),
        ("UNC77 and UNC78 were later merged into Moth.", "Moth=UNC77; Moth=UNC78"),
        ("Wick (aka **TALLOW** aka Snuff) spreads.", "TALLOW=Wick; Snuff=TALLOW"),
        ("Wick drops TALLOW aka Snuff.", "Snuff=TALLOW"),
        ("Wick (publicly known as TALLOW) spreads.", "TALLOW=Wick"),
        ("Wick, also known as Candle Bot, spreads.", "Candle Bot=Wick"),
        ("The Harbour Signals Agency (HSA) warned.", "HSA=Harbour Signals Agency"),
        ("Moth (UNC77) struck.", "Moth≈UNC77"),
        ("Wick/TALLOW spreads.", "TALLOW≈Wick"),
        ("Moth overlaps with activity tracked as UNC77 and Storm-12.", "Moth~UNC77; Moth~Storm-12"),
        ("Moth, possibly also known as UNC77, struck.", "Moth~UNC77"),
        ("They spread Wick, also known as TALLOW, and Snuff.", "TALLOW=Wick"),
        ("Tools such as Wick aka TALLOW, Snuff and others spread.", "TALLOW=Wick"),
        ("Moth, also known as UNC77, Northwind said, struck.", "Moth=UNC77"),
        ("The Moth cyber extortion gang (aka UNC77) struck.", "Moth=UNC77"),
        ("The Wick Android banking trojan, also known as TALLOW, spreads.", "TALLOW=Wick"),
        ("They blame Moth, a crew with ties to Norway that's also called UNC77.", "Moth=UNC77"),
        ("Moth has been active since 2012 and is also known as UNC77.", "Moth=UNC77"),
        ("Also tracked as UNC77 and Storm-12, Moth struck.", "Moth=UNC77; Moth=Storm-12"),
        ("Moth struck a port. Also known as UNC77, the group is busy.", "Moth=UNC77"),
        ("The hackers, tracked as Moth by Acme and UNC77 by Borealis, struck.", "Moth≈UNC77"),
        ("They sent a loader known as Wick or TALLOW.", "TALLOW≈Wick"),
        (
            "Moth, also called UNC77 (formerly UNC78) and Storm-12, struck.",
            "Moth=UNC77; UNC77=UNC78; Moth=Storm-12",
        ),
        ("Moth (Acme: UNC77; Borealis: Storm-12) struck.", "Moth≈UNC77; Moth≈Storm-12"),
        ("Storm-12 (now Moth) struck.", "Moth≈Storm-12"),
        ("Moth/UNC77/Storm-12 struck.", "Moth≈UNC77; Moth≈Storm-12"),
        ("Wick, which Acme has named TALLOW, spreads.", "TALLOW=Wick"),
        ("Acme tracks Moth as UNC77 and Grey Heron as UNC78.", "Moth=UNC77"),
        ("Two (Moth, aka UNC77; Grey Heron, also known as UNC78).", "Moth=UNC77; Grey Heron=UNC78"),
        ("Moth and UNC77 are the same group.", "Moth=UNC77"),
        ("It is unclear whether Moth is the same as UNC77.", "Moth~UNC77"),
        ("An affiliate of Moth, also known as UNC77, struck.", "Moth~UNC77"),
    ],
)
def test_reads_what_a_sentence_says_of_names(text, expected):
    assert said(text) == set(expected.split("; "))


@pytest.mark.parametrize(
    "text",
    [
        "Wick drops a loader known as TALLOW.",
        "We found a Wick loader called TALLOW.",
        "We found a new variant of Wick, tracked as TALLOW.",
        "Moth used a backdoor also known as Wick.",
        "Moth has a subgroup tracked as UNC77.",
        "We saw two clusters, tracked as UNC77 and UNC78.",
        "Moth and Grey Heron, also known as UNC77 and UNC78 respectively, struck.",
        "Moth is not the same as UNC77.",
        "Moth has no overlap with UNC77.",
        "The lures resemble those of Moth. We track this actor as UNC77.",
        "Moth is also known to use Wick.",
        "Wick previously dropped TALLOW.",
        "Moth was wrongly identified as UNC77.",
        "Moth, formerly Grey Heron's affiliate, struck.",
        "Wick drops a loader. The loader is known as TALLOW.",
        "Wick is a loader for a stealer, also known as TALLOW.",
        "Wick, a loader that installs the final backdoor, also known as TALLOW, spreads.",
        "Moth, a group that works with another crew, also known as UNC77, struck.",
        "Wick drops malware, also known as TALLOW.",
        "We found ties between the actor known as Moth and Grey Heron.",
        "A Moth/Grey Heron collaboration spread Wick/TALLOW/Snuff.",
        "They struck in Oslo (Norway), said Acme (Borealis).",
    ],
)
def test_mere_neighbours_in_a_sentence_are_not_aliases(text):
    assert said(text) == set()
