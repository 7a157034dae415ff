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
_GROUP = "(?:group|gang|crew|team|actor|adversary|cluster|collective|syndicate|APT)"
_PROGRAM = (
    "(?:malware|ransomware|backdoor|[Tt]rojan|botnet|worm|loader|downloader|dropper|RAT|implant"
    "|(?:info-?)?stealer|tool(?:kit)?|family|framework|spyware|rootkit|wiper|payload|strain)"
)
_ONE_THING = f"(?:{_GROUP}|{_PROGRAM}|activity|operation|campaign|vulnerability|flaw|bug|hackers)"
_THING = f"(?:{_ONE_THING}|actors)"
# A closed list, as any word at all would let a verb through: "X drops malware, also known as Y".
_MODIFIER = (
    r"(?:threat|hack(?:ing|er|tivist)|banking|(?:cyber ?)?(?:espionage|crim(?:e|inal))|cyber|state"
    r"|extortion|remote|access|information|advanced|persistent|[A-Z][a-z]*|\w+(?:-\w+){1,3}"
    r"|\([A-Za-z]{3,4}\))"
)
_DESCRIPTOR = f"(?:(?: {_MODIFIER}){{0,4}} {_THING}){{0,3}}"
_ALSO = "(?:also|otherwise|formerly|previously|now|better|alternatively|variously|sometimes)"
_HEDGE = (
    "(?:possibly|probably|likely|perhaps|potentially|allegedly|apparently|(?:may|might|could) be"
    "|whether|(?:suspected|believed|thought|appears?) to be)"
)
_ADVERBS = rf"(?:(?:{_ALSO}|{_HEDGE}|more|often|been|being|\w{{3,12}}ly) ){{0,4}}"
_BY = rf"(?: (?:by|at|to|in|within|across) {_VENDOR})?(?: \w{{3,12}}ly)?"
_LABEL = (
    r"(?:(?:the|its|their|other|several|various|many) )?(?:[\w-]+ ){0,2}"
    "(?:names?|monikers?|alias(?:es)?|designations?)(?:,? (?:such as|like|including|of))?"
)
_AS = f"(?:(?:under|by|as) {_LABEL}|as)"
_COINED = "(?:called|dubbed|(?:code-?)?named)"
_PASSIVE = (
    f"(?:(?:tracked|known|referred to|identified|reported|designated){_BY} {_AS}|{_COINED}{_BY})"
)
_ACTIVE = "(?:track(?:s|ed|ing)?|refer(?:s|red)? to|identifie[sd]|identify|designate[sd]?|knows?)"
_OBJECT = rf"it|them|(?:the )?{ENTITY}{_DESCRIPTOR}|(?:this|the)(?: [\w-]+){{0,2}} {_THING}"
_IDIOMS = (
    f"(?:also )?(?:(?:goes|go|going|went) by(?: {_LABEL})?|operat(?:es|ing) under {_LABEL})"
    "|(?:(?:also|sometimes) )?(?:spel(?:led|t)|styli[sz]ed)(?: as)?|also written(?: as)?"
    "|has (?:many|several|various|other) (?:other )?(?:names|aliases),? (?:including|such as)"
    "|(?:whose )?(?:[Oo]ther names|[Aa]liases)"
    f"(?: for (?:it|(?:the|this) {_THING}))?(?: include| are|:)"
    f"|renamed(?: to| as)?|the same (?:{_THING} )?as|an alias (?:of|for)"
    f"|(?:another|{_PROPER}['’]s) (?:name|designation|moniker) for"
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
IS_MISTAKEN = re.compile(r"\b(?:wrong|mistaken|incorrect|erroneous|false)ly\b")
IS_COINING = re.compile(rf"\b{_COINED} (?:the )?$")
BY_VENDOR = re.compile(f"\\b(?:by|at) {_VENDOR}|\\({_VENDOR}\\)| and {_VENDOR} as ")
_HEAD = (
    rf"(?P<name>{ENTITY}){_DESCRIPTOR}(?: ?\([^()]*\))?"
    rf"(?P<gap>(?:, an? (?:[\w-]+ |{ENTITY}(?:-\w+)? ){{0,5}}{_THING})?"
    r" ?[,(\[–—-]{0,2} ?(?:(?:which|that|who|whom|and)(?:['’]s)? )?"
)
_AUXILIARY = "(?:(?:is|are|was|were|has|have) )?(?:been )?"
PASSIVE_HEAD = re.compile(f"{_HEAD}{_AUXILIARY})$")  # "X ransomware, which is"
ACTIVE_HEAD = re.compile(rf"{_HEAD}(?<=[,(–—a-z] |.\(){_VENDOR} {_AUXILIARY})$")  # "X, which Acme"
SUBJECT = re.compile(
    f"(?P<name>{ENTITY}){_DESCRIPTOR}"
    "(?:(?: is|,) (?:the name (?:assigned|given) to )?an?|(?: has been|,) active) "
    # A second "a" brings in something else: "X is a loader for a stealer, also known as Y".
    f"(?:(?! an? )[^{_SLOTS};]){{0,100}}"
    "(?:,|, is|,? (?:that|which|who)(?: is|['’]s)|,? and(?: is)?) $"
)
# What describes X can end on something else: "X, a loader that drops ransomware, also known as Y".
ENDS_ELSEWHERE = re.compile(
    r"\b(?:that|which|who|with|for|of|by|from|(?<!assigned )(?<!given )to) "
    f"[^,]*{_THING},? (?:(?:that|which|who)(?: is|['’]s) )?$"
)
REFERS_BACK = re.compile(
    rf"^(?:It(?:['’]s)?|They|(?:The|This)(?: [\w-]+| {ENTITY}-\w+){{0,3}} {_THING})"
    f" ?[,(–—-]? ?(?:which )?{_AUXILIARY}$"
)
# "Also known as Y and Z, X has ...", or "..., the group has ...".
OPENS_SENTENCE = re.compile(f"(?:Active [^{_SLOTS},]{{0,40}} and )?")
LATE_SUBJECT = re.compile(
    rf", (?:(?:the )?(?P<name>{ENTITY})(?!['’]s|-)|it\b|(?:the|this){_DESCRIPTOR}(?<!the)\b)"
)
UNNAMED = re.compile(rf"\b{_ONE_THING},? (?:(?:which|that|who)(?:['’]s)? )?{_AUXILIARY}$")
# "X drops a loader." gives the next sentence something other than X to speak of.
INTRODUCES = {
    kind: re.compile(
        rf"(?<!, )(?<!\bis )(?<!\bas )\b(?:an?|another)(?: [\w-]+){{0,3}} {noun}\b"
        f"(?![^.;]{{0,40}}(?:as|called|calls|named|dubbed) (?:the )?{ENTITY})"
    )
    for kind, noun in (("threat_actor", _GROUP), ("malware", _PROGRAM), ("tool", _PROGRAM))
}
# "A variant of X, tracked as Y" gives a name to the variant.
_OFFSHOOT = (
    "(?:variant|version|fork|offshoot|sub-?group|sub-?cluster|subset|affiliate|part|successor)s?"
    " (?:of|to|within)"
)
OFFSHOOT_OF = re.compile(rf"\b{_OFFSHOOT} (?:the )?$")
PART_OF = re.compile(
    rf"\b(?:{_OFFSHOOT}|{_PROGRAM} for|based on|within|(?:used|developed|deployed|operated) by)"
    " (?:the )?$"
)
IN_A_SERIES = re.compile(rf"(?:{ENTITY}\)?,|such as|including|like) $")

# The list of names after a cue.

ITEM = re.compile(
    f"(?:{_VENDOR}: )?(?P<name>{ENTITY}|{_BARE_NAME})"
    f"(?!['’]s| (?:affiliate|member|operator|partner)){_DESCRIPTOR}"
    rf"(?: ?\((?:(?:by )?{_VENDOR}|(?:formerly|previously) [^()]+)\)| by {_VENDOR})?"
)
SEPARATOR = re.compile(
    "(?:,? (?:and/or|and|or|&) |, | ?/ ?|; (?=[^(]*\\))(?![^)]*\\b(?:as|aka)\\b))"
    f"(?:(?:{_ADVERBS}(?:tracked|known) )?(?:(?:by )?{_VENDOR} )?as )?(?:the )?"
)
ITEM_END = re.compile(r"[,.;)\]]| (?:and|or|among|by)\b| ?[(/–—]|$")

# Statements without a cue.

BRACKET = re.compile(rf"(?P<name>{ENTITY}){_DESCRIPTOR} ?\((?=[^()]*\))(?:also |or |now |ex-)?")
SLASH = re.compile(
    f"(?<!/){ENTITY}(?: ?/ ?{ENTITY})++(?!/)"
    r"(?!(?: \w+)? (?:families|groups|gangs|strains|collaboration|alliance|partnership))"
)
_SERIES = f"{ENTITY}(?:(?:,? and|,) {ENTITY})*"
ABSORBED = re.compile(
    rf"(?P<old>{_SERIES}),? (?:which |that )?(?:(?:was|were|has|have|been|now|since|later|\w+ly) )+"
    f"(?:merged into|folded into|graduated to) (?P<new>{ENTITY})"
    rf"|\b(?:merged|graduated) (?P<olds>{_SERIES}) (?:into|with|to) (?P<into>{ENTITY})"
)
EQUATED = re.compile(
    f"(?P<name>{ENTITY}) and (?P<other>{ENTITY}) (?:are|{_HEDGE}) {_ADVERBS}(?:in fact )?"
    f"(?:one and the same|the same(?: threat)? {_ONE_THING})"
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
    "|operat(?:es|ing) under|spel[lt]|styli|also written|moniker|similar|rebrand|sub-?[gc]"
    "|offshoot|successor)"
)
# Quotation marks, emphasis and Markdown links.
DECORATION = re.compile(
    rf"[\"“”‘*`{_SLOTS}]|(?<!\w)'|['’](?!\w)|(?<=\w)\]\([^()\s]*\)|\[(?=[\w ]+\]\()"
)
