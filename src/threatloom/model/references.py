"""Words that stand for an entity without naming it."""

import re

_PRONOUNS = "it its itself they them their he him his she her we us this that these those which who"
_DETERMINERS = r"(?:(?:the|an?|this|that|these|those|its|their|same|unknown|unnamed) +)*"
_ROLES = (
    r"(?:(?:threat |malicious |cyber ?)?(?:actor|attacker|group|criminal)|adversar(?:y|ie)|hacker"
    r"|gang|operator|affiliate|intruder|victim|target|compan(?:y|ie)|organi[sz]ation|researcher"
    r"|user|malware|ransomware|backdoor|trojan|implant|loader|dropper|downloader|stealer|payload"
    r"|sample|botnet|tool|campaign|operation|attack|activity|vulnerabilit(?:y|ie)|flaw|bug)s?"
)
_PRONOUN = re.compile("|".join(_PRONOUNS.split()), re.IGNORECASE)
_PLACEHOLDER = re.compile(_DETERMINERS + _ROLES, re.IGNORECASE)
_REFERENCE = re.compile(
    rf"\b(?:it|its|they|them|their|he|his|she|her|this|these|both|the \w+|{_ROLES})\b",
    re.IGNORECASE,
)


def is_pronoun(name: str) -> bool:
    """In capitals, IT, US and WHO are names."""
    return bool(_PRONOUN.fullmatch(name)) and not name.isupper()


def is_placeholder(name: str) -> bool:
    """A bare role, such as "the attackers": each report means someone else by it."""
    return bool(_PLACEHOLDER.fullmatch(name))


def may_refer(sentence: str) -> bool:
    """Whether the sentence has words that can point back to something named earlier."""
    return bool(_REFERENCE.search(sentence))
