"""Parse one report's answer, written as GUIDE.md describes, into labelled sentences.

A sentence is {"span", "adversary", "mentions", "references", "behaviours", "relations"}.
A mention is [start, end, type, role, kind], counted from the sentence's start; its kind is
"name", "reference" or "phrase". A relation is [subject mention, name, object mention, hedged].
"references" holds [mention, start, end]: where the report first spells the name that is meant.
A behaviour is [techniques, mentions that take part, spans of the names that are only implied];
the last is null where the labeller gave one list of parties for the whole sentence.
"""

import itertools
import re

TYPES = {
    "actor": "threat_actor", "campaign": "campaign", "malware": "malware", "tool": "tool",
    "software": "software", "vuln": "vulnerability", "infra": "infrastructure",
    "org": "organization", "sector": "sector", "location": "location", "ioc": "indicator",
    "none": "none",
}  # fmt: skip
RELATIONS = (
    "uses targets exploits delivers drops communicates_with attributed_to variant_of alias_of "
    "located_in mitigated_by associated_with related_to"
).split()
_DECLARATION = re.compile(rf"({'|'.join(TYPES)})(?:/(victim|attacker|reporter|vendor))?: *(.*)")
_TECHNIQUE = re.compile(r"T\d{4}(?:\.\d{3})?")

Names = dict[str, tuple[str, str | None]]


class AnswerError(ValueError):
    pass


def items(listing: str) -> list[str]:
    return [item.strip() for item in listing.split(";") if item.strip()]


def occurrences(phrase: str, sentence: str) -> list[tuple[int, int]]:
    pattern = rf"(?<![^\W_]){re.escape(phrase)}(?![^\W_])"
    return [match.span() for match in re.finditer(pattern, sentence)]


def declared(line: str) -> Names:
    match = _DECLARATION.fullmatch(line)
    return dict.fromkeys(items(match[3]), (TYPES[match[1]], match[2])) if match else {}


class Sentence:
    def __init__(self, text: str, names: Names) -> None:
        self.text, self.names = text, names
        self.mentions: list[list] = []
        self.references: dict[str, str] = {}
        self.meant: dict[int, str] = {}
        self.behaviours: list[tuple[list[str], list[int], list[str]]] = []
        self.relations: list[list] = []
        for name in sorted((name for name in names if name in text), key=len, reverse=True):
            for start, end in occurrences(name, text):
                if names[name][0] != "none" and self.is_free(start, end):
                    self.mentions.append([start, end, *names[name], "name"])

    def is_free(self, start: int, end: int) -> bool:
        return not any(start < m[1] and m[0] < end for m in self.mentions)

    def find(self, phrase: str) -> list[int]:
        """The mentions that a phrase may mean; a phrase that holds a name means that name."""
        spelt = [n for n, m in enumerate(self.mentions) if self.text[m[0] : m[1]] == phrase]
        if spelt:
            return spelt
        spans = occurrences(phrase, self.text)
        if not spans:
            raise AnswerError(f"'{phrase}' is not in the sentence")
        for start, end in spans:
            if self.is_free(start, end):
                kind = "reference" if phrase in self.references else "phrase"
                self.mentions.append([start, end, self.references.get(phrase, "other"), None, kind])
                return [len(self.mentions) - 1]
        start, end = spans[0]
        return [n for n, m in enumerate(self.mentions) if start < m[1] and m[0] < end][-1:]

    def refer(self, part: str) -> None:
        words, _, meant = (piece.strip() for piece in part.partition(" = "))
        if meant not in TYPES and meant not in self.names:
            raise AnswerError(f"'{meant}' is neither declared nor a type")
        self.references[words] = TYPES.get(meant) or self.names[meant][0]
        if self.references[words] == "indicator" and meant.startswith("CVE"):
            self.references[words] = "vulnerability"
        for mention in self.find(words) if meant in self.names else []:
            self.meant[mention] = meant

    def relate(self, part: str) -> None:
        pieces = [piece.strip() for piece in part.split(" > ")]
        if len(pieces) != 3 or pieces[1].rstrip("?") not in RELATIONS:
            raise AnswerError(f"'{part}' is no relation")
        for subject, target in itertools.product(items(pieces[0]), items(pieces[2])):
            pairs = itertools.product(self.find(subject), self.find(target))
            a, b = min(pairs, key=lambda p: abs(self.mentions[p[0]][0] - self.mentions[p[1]][0]))
            if a != b:
                self.relations.append([a, pieces[1].rstrip("?"), b, pieces[1].endswith("?")])

    def behave(self, part: str) -> None:
        ids, _, parties = part.partition("@")
        if _TECHNIQUE.sub("", ids).strip(" ,"):
            raise AnswerError(f"cannot read '{part}'")
        implied = [p for p in items(parties) if p in self.names and not occurrences(p, self.text)]
        present = {n for party in items(parties) if party not in implied for n in self.find(party)}
        if techniques := _TECHNIQUE.findall(ids):
            self.behaviours.append((techniques, sorted(present), implied))

    def apply(self, part: str) -> None:
        if " > " in part:
            self.relate(part)
        elif " = " in part:
            self.refer(part)
        elif not declared(part):
            self.behave(part)


def parse_answer(text: str, spans: list, answer: str, faults: list[AnswerError]) -> list[dict]:
    """Sentences with a fault are reported and left out: half a label would teach absence."""
    names: Names = {}
    listed: dict[str, set[int]] = {"adversary": set(), "skip": set()}
    parts: dict[int, list[str]] = {}
    for line in filter(None, map(str.strip, answer.splitlines())):
        head, _, rest = line.partition(" ")
        if head.isdigit():
            parts.setdefault(int(head), []).extend(p.strip() for p in rest.split(" | ") if p)
        elif head.rstrip(":") in listed:
            for first, last in re.findall(r"(\d+)(?:-(\d+))?", rest):
                listed[head.rstrip(":")].update(range(int(first), int(last or first) + 1))
        elif _DECLARATION.fullmatch(line):
            names |= declared(line)
        else:
            faults.append(AnswerError(f"cannot read '{line}'"))
    labelled = []
    for number, (start, end) in enumerate(spans, 1):
        own = parts.get(number, [])
        overrides = {name: kind for part in own for name, kind in declared(part).items()}
        sentence = Sentence(text[start:end], {} if number in listed["skip"] else names | overrides)
        try:
            for part in sorted(own, key=lambda part: " = " not in part or " > " in part):
                sentence.apply(part)
        except AnswerError as fault:
            faults.append(AnswerError(f"sentence {number}: {fault}"))
            continue
        labelled.append(
            {
                "span": [start, end],
                "adversary": number in listed["adversary"] or bool(sentence.behaviours),
                "mentions": sentence.mentions,
                "references": [
                    [mention, text.find(name), text.find(name) + len(name)]
                    for mention, name in sentence.meant.items()
                    if name in text
                ],
                "behaviours": [
                    [
                        ids,
                        present,
                        [span for name in implied for span in occurrences(name, text)[:1]],
                    ]
                    for ids, present, implied in sentence.behaviours
                ],
                "relations": sentence.relations,
            }
        )
    return labelled
