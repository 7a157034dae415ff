"""Markdown's inline marks, removed only where they cannot be part of an indicator.

A CommonMark parser would take the backslashes out of paths, read `<user>` as a tag and
`__init__` as bold, so none is used.
"""

import html
import re
from collections.abc import Callable

_LABEL = r"(?:[^\[\]\n]|\[[^\[\]\n]{0,200}+\]){0,400}+"
_TARGET = (
    r"\(<?(?:[a-z]{2,10}:|[/#]|\.\.?/|www\.|[\w%/-]{1,200}+\.[a-z]{2,4}\b)"
    r"(?:[^()\n]|\([^()\n]{0,200}+\)){0,2000}+\)"
)
_IMAGE = re.compile(rf"!\[{_LABEL}\](?:{_TARGET}|\(data:[^()\n]*+\)|\(\))")
_LINK = re.compile(rf"\[(?![.:@]\])({_LABEL})\]{_TARGET}")
_REFERENCE = re.compile(rf"\[({_LABEL})\]\[([^\[\]\n]{{1,40}})\]")
_AUTOLINK = re.compile(r"<((?:https?|hxxps?)://[^\s<>]++)>")
_CODE_SPAN = re.compile(r"(?<![`\w])(`{1,2})([^`\n]++)\1(?!`)")
_EMPHASIS = re.compile(
    r"(?<![*\\])\*{2,3}(?![\s*])((?:[^*\n]|\*(?!\*)){1,600}+)\*{2,3}(?!\*)"
    r"|(?<![^\s(\[“\"])\*(?=[\w“\"(\[])([^*\n]{1,600}+)(?<![\s\\/])\*(?![\w*]|\.\w)"
    r"|(?<!\S)__?(?=[^\W_]+ )([^_\n]{1,600}+)(?<! )__?(?!\w)"
)
# Emphasis over several lines leaves half of its marks on each.
_HALF_EMPHASIS = re.compile(r"^\*{2,}+(?![.\\/@])|(?<![\\/*])\*{2,}+$")
_FORMATTING_TAG = re.compile(r"</?(?:b|i|u|em|strong|sup|sub|code|kbd|mark)>")
_BREAK_TAG = re.compile(r"<br ?/?>")
_ENTITY = re.compile(r"&(?:amp|lt|gt|quot|nbsp|#39);")
_ESCAPED_WORD = re.compile(r"(?<![\w\\:%])[A-Za-z0-9]++\\{1,2}_")
_BARE_UNDERSCORE = re.compile(r"[A-Za-z0-9]_[A-Za-z0-9]")
_ESCAPE = re.compile(r"\\{1,2}(?=[_*])")
_ESCAPED_DEFANG = re.compile(r"\\\[([.:@])\\?\]")
_SIGNS = re.compile(
    r"^(?:#{1,6} \S|={1,6} \w|```|\|.*\|$)|\]\((?:http|/)|\*\*\w[^*\n]{0,80}\*\*", re.M
)
DEFINITION = re.compile(r"^\[([^\[\]\n]{1,40})\]: +<?(?:https?://|/)\S+(?: +\".*\")?$", re.M)


def is_markdown(text: str) -> bool:
    return bool(_SIGNS.search(text))


def mark_remover(document: str) -> Callable[[str], str]:
    labels = {label.lower() for label in DEFINITION.findall(document)}
    # `\_` is an escape in a document that escapes `a\_b`; elsewhere it is a folder and a name.
    prose = _CODE_SPAN.sub("", _LINK.sub("", _IMAGE.sub("", document)))
    escapes = 4 * len(_ESCAPED_WORD.findall(prose)) > len(_BARE_UNDERSCORE.findall(prose))

    def outside_code(text: str) -> str:
        text = _BREAK_TAG.sub(" ", _FORMATTING_TAG.sub("", _AUTOLINK.sub(r"\1", text)))
        text = _ENTITY.sub(lambda entity: html.unescape(entity[0]).replace("\xa0", " "), text)
        text = _ESCAPED_DEFANG.sub(r"[\1]", text)
        return _ESCAPE.sub("", text) if escapes else text

    def remove_marks(text: str) -> str:
        # Code spans wait outside while the rest is changed. Cleaned text holds no control codes.
        spans: list[str] = []

        def set_aside(span: re.Match[str]) -> str:
            spans.append(span[2].strip())
            return f"\x00{len(spans) - 1}\x01"

        text = _LINK.sub(r"\1", _IMAGE.sub("", _CODE_SPAN.sub(set_aside, text)))
        text = _REFERENCE.sub(lambda link: link[1 if link[2].lower() in labels else 0], text)
        for _ in range(2):
            text = _EMPHASIS.sub(lambda marked: marked[marked.lastindex or 0], text)
        text = outside_code(_HALF_EMPHASIS.sub("", text))
        return re.sub(r"\x00(\d+)\x01", lambda slot: spans[int(slot[1])], text).strip()

    return remove_marks
