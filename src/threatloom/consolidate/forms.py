"""A spelling taken apart: the name itself, and the descriptor, version or maker around it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from threatloom.catalog import Catalog, name_key
from threatloom.consolidate import wording
from threatloom.model.ontology import EntityType

PROGRAMS: frozenset[EntityType] = frozenset({"malware", "tool"})
CODE_NAMED: frozenset[EntityType] = PROGRAMS | {"threat_actor", "campaign", "vulnerability"}
LONGEST_NAME = 120

_BRACKET = re.compile(r"(?<=\S)\s*\(([^()]+)\)")
_POSSESSIVE = re.compile(r"(?<=[\w.])['’]s\b|[™®©]")
_WORD = re.compile(r"\d+(?:\.[\dx]+)+|(?:[^\W\d_]\.){2,}|(?:[^\W_]|[+#$])+")
_DOTTED_VERSION = re.compile(
    r"(?i)(?:[ _-]?v|[ _-](?:version|ver\.?) |[ _-]?)(?<![\d.])\d{1,2}(?:\.(?:\d+|x))+\b"
)
_NAMED_VERSION = re.compile(r"(?i)[ _.-](?:v|version )\d{1,2}\b")
_BARE_VERSION = re.compile(r" (?:\d|II|III|IV)$|(?<=[a-z]{3})[vV]\d$")
_SCHEME = re.compile(r"([a-z]{1,12}?)0*(\d+)")
_GLUED = re.compile(rf"(?<=[a-z\d]{{3}})(?=(?:{'|'.join(wording.GLUED)})$)")
_COINED = re.compile(r"[a-z][A-Z][a-z]|[A-Z]{3}[a-z]{2}")
_LONGEST_QUALIFIER = 4


@dataclass(frozen=True)
class Form:
    """`key` ignores case and punctuation. `base` also ignores what surrounds the name.

    `others` are the bases of names given inside this one: "ALPHV/BlackCat", "Agency (ABC)".
    Two things that have different values for one of the `traits` are not the same.
    """

    type: EntityType
    name: str
    key: str
    unversioned: str
    words: tuple[str, ...]
    others: tuple[str, ...] = ()
    initials: frozenset[str] = frozenset()
    traits: dict[str, str] = field(default_factory=dict, compare=False)

    @property
    def base(self) -> str:
        return _key(self.type, self.words) or self.key


def analyse(entity_type: EntityType, name: str, catalog: Catalog) -> Form:
    key = _key(entity_type, split_words(name)) or name
    if len(name) > LONGEST_NAME:
        return Form(entity_type, name, key, key, ())
    main, others = _parts(entity_type, name)
    traits: dict[str, str] = {}
    words = split_words(_without_version(entity_type, main))
    unversioned = _key(entity_type, words) or key
    if entity_type in PROGRAMS and words:
        words[-1:] = _GLUED.split(words[-1])
    unqualified = _without_qualifier(entity_type, words, catalog, traits)
    bare = _without_descriptors(entity_type, unqualified, catalog, traits)
    if scheme := _SCHEME.fullmatch(_key(entity_type, bare)):
        traits[f"scheme {scheme[1]}"] = scheme[2]
    bases = tuple(analyse(entity_type, other, catalog).base for other in others)
    letters = frozenset(initials(words) | initials(unqualified) | initials(bare))
    return Form(entity_type, name, key, unversioned, tuple(bare), bases, letters, traits)


def split_words(name: str) -> list[str]:
    words = _WORD.findall(_POSSESSIVE.sub("", name).replace("&", " and "))
    return words[1:] if len(words) > 1 and words[0].casefold() == "the" else words


def fold(word: str) -> str:
    key = name_key(word)
    return wording.SPELLINGS.get(key, key)


def initials(words: Sequence[str]) -> set[str]:
    """The ways to abbreviate a name: with or without its small words, keeping inner acronyms."""
    if len(words) < 2:
        return set()
    large = [word for word in words if word.casefold() not in wording.SMALL_WORDS]
    ways = (
        [word[0] for word in words],
        [word[0] for word in large],
        [word if word.isupper() and len(word) <= 2 else word[0] for word in large],
        [letter for word in large for letter in word[0] + "".join(filter(str.isupper, word[1:]))],
    )
    return {letters for way in ways if 2 <= len(letters := name_key("".join(way))) <= 10}


def as_acronym(words: Sequence[str]) -> str | None:
    """The key of "FBI", "DoJ", "M&S" or "CERT-UA"."""
    letters = "".join(word for word in words if word != "and").replace(".", "")
    capitals = sum(map(str.isupper, letters))
    is_acronym = letters.isalpha() and 2 <= capitals >= len(letters) - 1
    return name_key(letters) if is_acronym and len(letters) <= 10 else None


def _key(entity_type: EntityType, words: Sequence[str]) -> str:
    key = "".join(map(fold, words))
    if entity_type == "threat_actor" and (scheme := _SCHEME.fullmatch(key)):
        # Microsoft renamed every DEV-number to the Storm of the same number.
        return {"dev": "storm"}.get(scheme[1], scheme[1]) + scheme[2]
    return key


def _parts(entity_type: EntityType, name: str) -> tuple[str, list[str]]:
    main = _BRACKET.sub("", name)
    inside = [re.sub(r"(?i)^a\.?k\.?a\.? ", "", part) for part in _BRACKET.findall(name)]
    if entity_type in CODE_NAMED:
        halves = main.split("/")
        if len(halves) > 1 and all(len(half.strip()) > 2 for half in halves):
            return name, [*halves, *inside]
        return (name, [main, *inside]) if inside else (name, [])
    # Elsewhere a bracket that is no abbreviation tells two things apart: "Georgia (US state)".
    if entity_type != "location" and all(as_acronym(split_words(part)) for part in inside):
        return main, inside
    return (inside[0], [main]) if inside and as_acronym(split_words(main)) else (name, [])


def _without_version(entity_type: EntityType, name: str) -> str:
    if entity_type not in PROGRAMS | {"threat_actor", "software"}:
        return name
    bare = _NAMED_VERSION.sub("", _DOTTED_VERSION.sub("", name))
    bare = _BARE_VERSION.sub("", bare) if entity_type in PROGRAMS else bare
    return bare if len(bare) > 2 else name


def _without_qualifier(
    entity_type: EntityType, words: list[str], catalog: Catalog, traits: dict[str, str]
) -> list[str]:
    """Take off a maker ("VMware vCenter") or, from an organisation, a country ("Russia's FSB")."""
    if entity_type not in ("software", "tool", "organization"):
        return words
    is_body = entity_type == "organization"
    for size in range(min(_LONGEST_QUALIFIER, len(words) - 1), 0, -1):
        head, rest = " ".join(words[:size]), words[size:]
        vendor = wording.vendors().get(name_key(head))
        if is_body and (vendor or size == 1) and _is_research_arm(rest, known=bool(vendor)):
            return words[:size]
        if is_body and (country := catalog.country(head)):
            if fold(rest[0]) in wording.NATIONAL:
                return [country.name, *rest]
            if len(rest) > 2 or as_acronym(rest) or fold(rest[-1]) in wording.INSTITUTIONS:
                traits["country"] = country.id
                return rest
        if vendor or (size == 1 and not is_body and _COINED.search(rest[0])):
            is_general = all(
                fold(word) in wording.GENERAL or descriptor(entity_type, word) is not None
                for word in rest
            )
            if is_general or rest[0].isdigit() or catalog.place(" ".join(rest)):
                return words
            traits["vendor"] = vendor or name_key(head)
            return _without_qualifier(entity_type, rest, catalog, traits)
    return words


def _is_research_arm(words: Sequence[str], *, known: bool) -> bool:
    """After an unknown name it takes a telling word: "Military Intelligence" is no vendor's arm."""
    keys = set(map(fold, words))
    return keys <= wording.RESEARCH_ARM and (known or bool(keys & {"lab", "labs", "threat"}))


def _without_descriptors(
    entity_type: EntityType, words: list[str], catalog: Catalog, traits: dict[str, str]
) -> list[str]:
    if (
        len(words) > 1
        and fold(words[0]) in wording.LEADING.get(entity_type, ())
        and len(words[1]) > 2
        and not words[1].isdigit()
    ):
        words = words[1:]
    while len(words) > 1 and (kind := descriptor(entity_type, words[-1])) is not None:
        rest = " ".join(words[:-1])
        # "Chinese hackers" and "Cisco VPN" say whose the thing is, not which it is.
        is_owner = (entity_type != "location" and catalog.place(rest)) or (
            entity_type == "software"
            and name_key(rest) in wording.vendors()
            and (kind or fold(words[-1]).startswith(("server", "service", "app")))
        )
        if is_owner or (entity_type != "sector" and name_key(rest) in wording.GENERAL):
            break
        if kind:
            traits.setdefault("kind", kind)
        words = words[:-1]
    return words


def descriptor(entity_type: EntityType, word: str) -> str | None:
    """The kind that a descriptor implies, "" for one that implies none, None for other words."""
    table = wording.TRAILING.get(entity_type, {})
    key = fold(word)
    # "Android apps" and "Office files" are not Android and Office.
    singular = key if key in ("apps", "applications", "files") else key.removesuffix("s")
    return table.get(key, table.get(singular))
