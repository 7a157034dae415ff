"""One short report, and what a good model would say of it."""

from tests.llm.server import each

LURE = "Amber Moth sent spearphishing emails with a weaponised attachment to banks in Poland."
SCRIPTS = "The attachment installs Wickfire, which runs PowerShell commands."
CALLS = "Wickfire possibly contacts wick-relay[.]net for orders."
TEXT = f"{LURE} {SCRIPTS} {CALLS}"


def named(name, kind, role="none"):
    return {"name": name, "type": kind, "role": role}


def triple(evidence, subject, relation, target, phrase="", kinds=("other", "other")):
    ends = {"subject": subject, "subject_type": kinds[0], "object": target, "object_type": kinds[1]}
    return {"evidence": evidence, "relation": relation, "phrase": phrase, **ends}


def _shown(question):
    word = {"T1566.001": "attachment to", "T1059.001": "PowerShell"}.get(question["technique"])
    return "certain" if word and word in question["passages"][0] else "unlikely"


SCRIPT = {
    "entities": {
        "entities": [
            named("Amber Moth", "threat_actor", "attacker"),
            named("Wickfire", "Malware"),
            named("Poland", "location", "victim"),
            named("emails", "tool"),
        ],
        "indicators": ["wick-relay[.]net"],
    },
    "behaviours": {
        "behaviours": [
            {"action": "sent spearphishing emails", "techniques": ["T1566.001", "T1059.001"]},
            {"action": "Wickfire runs PowerShell commands", "techniques": ["T1059.001", "T1106"]},
        ]
    },
    "triples": {
        "triples": [
            triple(LURE, "Amber Moth", "targets", "Poland", "words of the model's own"),
            triple(CALLS, "Wickfire", "communicates_with", "wick-relay[.]net", "contacts"),
        ]
    },
    "judge_entities": each(lambda q: "no" if q["name"] == "emails" else "Certain"),
    "judge_indicators": each(lambda q: "likely"),
    "judge_techniques": each(_shown),
    "judge_subjects": each(lambda q: "certain" if q["name"] == "Amber Moth" else "unlikely"),
    "judge_attachments": each(lambda q: "no" if q["name"] == "Poland" else "likely"),
    "judge_relations": each(lambda q: "certain"),
    "judge_merges": lambda given: dict.fromkeys([*given["parties"], "whole"], "unclear"),
}
