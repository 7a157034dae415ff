"""The ways that reports introduce another name, as patterns over a sentence's skeleton.

In a skeleton, each entity's name has been replaced by one private-use character.
"""

import re

FIRST_SLOT, SLOTS = 0xE000, 0x1000
_SLOTS = "\ue000-\uefff"
ENTITY = f"[{_SLOTS}]"

# Building blocks.

_CAPITALISED = r"(?:[A-Z]|\d+[A-Za-z])[\w$]*(?:[.-][\w$]+)*"
_PROPER = f"(?:{ENTITY}|{_CAPITALISED})"
_BARE_NAME = rf"{_CAPITALISED}(?: (?:{_CAPITALISED}|\d+\b)){{0,2}}(?![\w:]|['’]s| ?{ENTITY})"
_VENDOR = (
    "(?:we|(?:the )?(?:(?:other|some|many|several|(?:cyber)?security|wider|broader|firm) ){0,2}"
    f"(?:{_PROPER}|researchers|others|vendors|community|industry)"
    rf"(?: (?:{_PROPER}|\d+|researchers|analysts|team)){{0,4}})"
)
_THING = (
    "(?:group|gang|crew|team|actors?|adversary|cluster|activity|operation|campaign|APT|malware"
    "|ransomware|backdoor|[Tt]rojan|botnet|worm|loader|downloader|dropper|stealer|RAT|implant|tool"
    "|family|framework|vulnerability|flaw|bug|hackers)"
)
_DESCRIPTOR = f"(?:(?: (?:threat|hacking|banking|espionage|remote access))? {_THING}){{0,3}}"
_ALSO = "(?:also|otherwise|formerly|previously|now|better|alternatively|variously|sometimes)"
_HEDGE = "(?:possibly|probably|likely|perhaps|potentially|allegedly|apparently|may be|might be)"
_ADVERBS = rf"(?:(?:{_ALSO}|{_HEDGE}|more|often|been|being|\w{{3,12}}ly) ){{0,4}}"
_BY = rf"(?: (?:by|at|to|in|within|across) {_VENDOR})?(?: \w{{3,12}}ly)?"
_LABEL = (
    r"(?:(?:the|its|their|other|several|various|many) )?(?:[\w-]+ ){0,2}"
    "(?:names?|monikers?|alias(?:es)?|designations?)(?:,? (?:such as|like|including|of))?"
)
_AS = f"(?:(?:under|by|as) {_LABEL}|as)"
_PASSIVE = (
    f"(?:(?:tracked|known|referred to|identified|reported|designated){_BY} {_AS}"
    f"|(?:called|dubbed|named){_BY})"
)
_ACTIVE = "(?:track(?:s|ed|ing)?|refer(?:s|red)? to|identifie[sd]|identify|designate[sd]?|knows?)"
_OBJECT = rf"it|them|(?:the )?{ENTITY}{_DESCRIPTOR}|(?:this|the)(?: [\w-]+){{0,2}} {_THING}"
_IDIOMS = (
    f"(?:also )?(?:goes|go|going|went) by(?: {_LABEL})?"
    "|(?:whose )?(?:[Oo]ther names|[Aa]liases)"
    f"(?: for (?:it|(?:the|this) {_THING}))?(?: include| are|:)"
    f"|renamed(?: to| as)?|(?:another|{ENTITY}['’]s) name for|the same (?:{_THING} )?as"
    "|formerly|previously"
)

# A cue, such as "also known as", and what may come before it.

CUE = re.compile(
    r"(?<![\w-])(?:(?P<short>(?i:a\.?k\.?a\.?|a/k/a|alias|f/k/a|fka))"
    f"|(?i:{_ADVERBS}){_PASSIVE}"
    f"|{_ADVERBS}(?P<active>{_ACTIVE} {_AS}|calls)"
    f"|{_ADVERBS}(?:{_ACTIVE}|calls?) (?P<object>{_OBJECT}) {_AS}"
    f"|(?P<other>{_IDIOMS}))[,:]? (?:the )?"
)
IS_ANOTHER = re.compile(rf"(?i:\b{_ALSO}\b)")
IS_HEDGED = re.compile(rf"\b{_HEDGE}\b")
IS_COINING = re.compile(r"\b(?:called|dubbed|named) (?:the )?$")
_HEAD = (
    rf"(?P<name>{ENTITY}){_DESCRIPTOR}(?: ?\([^()]*\))?"
    rf"(?P<gap>(?:, an? (?:[\w-]+ |{ENTITY}(?:-\w+)? ){{0,5}}{_THING})?"
    r" ?[,(\[–—-]{0,2} ?(?:(?:which|that|who|whom|and) )?"
)
_AUXILIARY = "(?:(?:is|are|was|were|has|have) )?(?:been )?"
PASSIVE_HEAD = re.compile(f"{_HEAD}{_AUXILIARY})$")  # "X ransomware, which is"
ACTIVE_HEAD = re.compile(rf"{_HEAD}(?<=[,(–—a-z] |.\(){_VENDOR} {_AUXILIARY})$")  # "X, which Acme"
SUBJECT = re.compile(
    f"^(?:The )?(?P<name>{ENTITY}){_DESCRIPTOR} is an? [^{_SLOTS}.;]{{0,80}}(?:,|that is|and is) $"
)
REFERS_BACK = re.compile(
    rf"^(?:It|They|(?:The|This)(?: [\w-]+){{0,3}} {_THING}) ?[,(–—-]? ?(?:which )?{_AUXILIARY}$|^$"
)
# "A variant of X, tracked as Y" gives a name to the variant.
PART_OF = re.compile(
    r"\b(?:(?:variant|version|fork|offshoot|sub-?group|sub-?cluster|subset|affiliate|part"
    "|successor)s? (?:of|to)|based on|within|(?:used|developed|deployed|operated) by) (?:the )?$"
)
IN_A_SERIES = re.compile(rf"(?:{ENTITY}\)?,|such as|including|like) $")

# The list of names after a cue.

ITEM = re.compile(
    rf"(?P<name>{ENTITY}|{_BARE_NAME}){_DESCRIPTOR}(?: ?\((?:by )?{_VENDOR}\)| by {_VENDOR})?"
)
SEPARATOR = re.compile(
    "(?:,? (?:and/or|and|or|&) |, | ?/ ?)"
    f"(?:(?:{_ADVERBS}(?:tracked|known) )?(?:by {_VENDOR} )?as )?(?:the )?"
)
ITEM_END = re.compile(r"[,.;)\]]| (?:and|or|among|by)\b| ?[(/–—]|$")

# Statements without a cue.

BRACKET = re.compile(rf"(?P<name>{ENTITY}){_DESCRIPTOR} ?\((?=[^()]*\))")
SLASH = re.compile(f"(?<!/)(?P<name>{ENTITY}) ?/ ?(?=(?P<other>{ENTITY}))")
_SERIES = f"{ENTITY}(?:(?:,? and|,) {ENTITY})*"
ABSORBED = re.compile(
    rf"(?P<old>{_SERIES}),? (?:which |that )?(?:(?:was|were|has|have|been|now|since|later|\w+ly) )+"
    f"(?:merged into|folded into|graduated to) (?P<new>{ENTITY})"
    rf"|\bmerged (?P<olds>{_SERIES}) (?:into|with) (?P<into>{ENTITY})"
)
OVERLAP = re.compile(
    r"\b(?:overlap(?:s|ped|ping)?(?: \w+){0,3} with|similarit(?:y|ies) (?:with|to)"
    r"|rebrand(?:ed|ing)? (?:of|as|to)|(?:sub-?group|sub-?cluster|offshoot|successor) (?:of|to))\b"
)

RESEMBLANCE = re.compile("overlap|similar|resembl|unlike|differ|distinct|separate|affiliate|linked")
NEGATION = re.compile(r"\b(?:no|not|never|without|little)\b|n['’]t\b")
WORTH_READING = re.compile(
    r"(?i)[(/]|\b(?:a\.?k\.?a|fka|alias|track|known?|refer|identif|report|designat|call|dubbed|name"
    "|renamed|go(?:es|ing)? by|went by|same|formerly|previously|merged|folded|graduated|overlap"
    "|similar|rebrand|sub-?[gc]|offshoot|successor)"
)
# Quotation marks, emphasis and Markdown links.
DECORATION = re.compile(
    rf"[\"“”‘*`{_SLOTS}]|(?<!\w)'|['’](?!\w)|(?<=\w)\]\([^()\s]*\)|\[(?=[\w ]+\]\()"
)
