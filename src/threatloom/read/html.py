"""Web pages: the article, with its tables and code, and without the site around it."""

import re
from collections import Counter

from selectolax.lexbor import LexborHTMLParser, LexborNode

from threatloom.model.report import BlockKind
from threatloom.read import limits
from threatloom.read.characters import clean, one_line
from threatloom.read.dates import find_date
from threatloom.read.document import (
    Document,
    Part,
    broken_lines,
    gather_listings,
    listing,
    table_row,
)
from threatloom.read.limits import refuse_above

_NEVER_TEXT = "script style noscript template iframe object canvas select button textarea".split()
_SITE_TAGS = frozenset("nav aside footer header dialog svg form".split())
_SITE_ROLES = frozenset("navigation banner contentinfo complementary search dialog menu".split())
_SITE_NAMES = re.compile(
    r"(?<![a-z])(?:nav|navbar|menu|breadcrumbs?|sidebar|footer|cookies?|consent|share|sharing|"
    r"social|related|newsletter|subscribe|comments|pagination|promo|toc|skip|sr-only)(?![a-z])"
)
_HIDDEN = re.compile(r"display: ?none|visibility: ?hidden")
_KINDS: dict[str, BlockKind] = {f"h{level}": "heading" for level in range(1, 7)}
_KINDS["li"] = "list_item"
_BLOCKS = frozenset(
    "p div section article main header footer aside nav ul ol dl dt dd blockquote figure hr form "
    "figcaption details summary address center table caption tr td th".split()
) | frozenset(_KINDS)
_TAG = re.compile(r"<(/?)([a-z][a-z0-9-]*+)", re.I)
_NEED_NO_END_TAG = frozenset(
    "a p tr td th tbody thead option br hr img input meta link source col wbr area "
    "path circle rect line polygon use stop".split()
)
_TITLE_DIVIDER = re.compile(r" [|–—·-] ")
_SPACE = re.compile(r"\s+")
_PUBLISHED = re.compile(r'"datePublished"\s*:\s*"([^"]{8,40})"')


def read_html(markup: str) -> Document:
    refuse_above(limits.MARKUP_BYTES, len(markup), "characters of HTML")
    _refuse_deep_nesting(markup)
    page = LexborHTMLParser(markup, scripting=True)
    document = _declared(page, markup)
    page.strip_tags(_NEVER_TEXT)
    if page.body is None:
        return document
    badges = [image.attributes["alt"] or "" for image in page.body.css("img[alt*=TLP i]")]
    root = _content(page.body)
    walker = _Walker(len(root.text()), has_landmark=root.tag != "body")
    walker.walk(root, "paragraph", 0)
    walker.end_block("paragraph")
    document.parts = list(gather_listings(walker.parts))
    # A marking or a copyright line often sits in the site's frame.
    frame = ""
    if root.tag != "body":
        root.decompose()
        frame = _flat_text(page.body)
    left_out = "\n".join([*badges, *walker.left_out, frame]).split("\n")
    document.margins = [line for line in map(one_line, left_out) if line]
    return document


def _refuse_deep_nesting(markup: str) -> None:
    """Before parsing, because the standard's algorithm is quadratic in depth."""
    stack: list[str] = []
    opened: Counter[str] = Counter()
    for tag in _TAG.finditer(markup):
        name = tag[2].lower()
        if tag[1]:
            while opened[name] and (closed := stack.pop()):
                opened[closed] -= 1
                if closed == name:
                    break
        elif name not in _NEED_NO_END_TAG and not _ends_item(stack, name):
            stack.append(name)
            opened[name] += 1
            # Scripts hold stray "<", so this count is rough; the walk enforces the real limit.
            if len(stack) > 5 * limits.NESTING:
                refuse_above(limits.NESTING, len(stack), "levels of nesting")


def _ends_item(stack: list[str], name: str) -> bool:
    return bool(stack) and ({stack[-1], name} == {"li"} or {stack[-1], name} <= {"dd", "dt"})


def _declared(page: LexborHTMLParser, markup: str) -> Document:
    meta = {
        (tag.get("property") or tag.get("name") or tag.get("itemprop") or "").lower(): content
        for tag in (node.attributes for node in page.css("meta"))
        if (content := tag.get("content"))
    }
    element = page.css_first("head title")
    title = one_line(meta.get("og:title") or (element.text() if element else ""))[:500]
    site = meta.get("og:site_name") or meta.get("dc.publisher")
    pieces = _TITLE_DIVIDER.split(title)
    if len(pieces) > 1 and (pieces[-1] == site or title.endswith(f" | {pieces[-1]}")):
        title, site = title[: -len(pieces[-1]) - 3], site or pieces[-1]
    names = ("article:published_time", "datepublished", "dc.date", "date")
    dates = [meta.get(name, "") for name in names] + _PUBLISHED.findall(markup)[:1]
    if time := page.css_first("article time[datetime]"):
        dates.append(time.attributes["datetime"] or "")
    published = next(filter(None, map(find_date, dates)), None)
    return Document([], title, publisher=site, author=meta.get("author"), published=published)


def _content(body: LexborNode) -> LexborNode:
    """The page's own mark of its main content, unless most of the text lies outside it."""
    size = len("".join(body.text().split()))
    for selector in ("main, [role=main]", "article"):
        for node in body.css(selector)[:20]:
            if 2 * len("".join(node.text().split())) >= size:
                return node
    return body


class _Walker:
    def __init__(self, size: int, *, has_landmark: bool) -> None:
        self.parts: list[Part] = []
        self.left_out: list[str] = []
        self._size = size
        self._has_landmark = has_landmark
        self._pending: list[str] = []

    def end_block(self, kind: BlockKind) -> None:
        if self._pending:
            self.parts += broken_lines(kind, "".join(self._pending))
            self._pending = []

    def walk(self, parent: LexborNode, kind: BlockKind, depth: int) -> None:
        refuse_above(limits.NESTING, depth, "levels of nesting")
        for node in parent.iter(include_text=True):
            tag = node.tag or ""
            if node.is_text_node:
                self._pending.append(_SPACE.sub(" ", node.text_content or ""))
            elif not node.is_element_node:
                continue
            elif self._is_site(node, tag):
                self.left_out.append(_flat_text(node))
            elif tag == "br":
                self._pending.append("\n")
            elif tag == "pre":
                self.end_block(kind)
                self.parts.append(listing("code", clean(_flat_text(node)).split("\n")))
            elif tag == "table" and _holds_data(node):
                self.end_block(kind)
                rows = (map(_flat_text, row.iter()) for row in node.css("tr"))
                captions = [one_line(caption.text()) for caption in node.css("caption")]
                lines = [table_row(map(one_line, cells)) for cells in rows]
                self.parts.append(listing("table", captions + lines))
            elif tag in _BLOCKS:
                self.end_block(kind)
                self.walk(node, _KINDS.get(tag, kind), depth + 1)
                self.end_block(_KINDS.get(tag, kind))
            else:
                # A footnote mark would otherwise become the last digit of an address.
                self._pending.append(" " if tag == "sup" else "")
                self.walk(node, kind, depth + 1)

    def _is_site(self, node: LexborNode, tag: str) -> bool:
        attributes = node.attributes
        role = attributes.get("role")
        if tag in ("nav", "svg") or role == "navigation":
            return True
        names = f"{attributes.get('class') or ''} {attributes.get('id') or ''}".lower()
        suspect = (
            "hidden" in attributes
            or _HIDDEN.search(attributes.get("style") or "")
            or role in _SITE_ROLES
            or (tag in _SITE_TAGS and not (self._has_landmark and tag in ("header", "aside")))
            or (tag in _BLOCKS | {"a"} and tag not in _KINDS and _SITE_NAMES.search(names))
            or (tag == "ul" and not self._has_landmark and _is_menu(node))
        )
        # Names mislead ("has-sidebar"), and a closed tab may hold the indicators.
        if not suspect or node.css_first("h1, table, pre"):
            return False
        text = node.text()
        return len(text) < max(400, 0.4 * self._size) and "[.]" not in text


def _is_menu(node: LexborNode) -> bool:
    links = [link.text().strip() for link in node.css("a")]
    only_links = len("".join("".join(links).split())) == len("".join(node.text().split()))
    return only_links and not any(re.search(r"\d{3}|\w\.\w", link) for link in links)


def _holds_data(table: LexborNode) -> bool:
    """As opposed to a table that lays out a page or numbers the lines of code."""
    is_layout = table.css_first("td table, td h1, td h2, td pre, td > p + p + p + p")
    return not is_layout and table.css_first("tr > * + *") is not None


def _flat_text(root: LexborNode) -> str:
    pieces: list[str] = []
    todo: list[LexborNode | str] = [root]
    while todo:
        node = todo.pop()
        if isinstance(node, str):
            pieces.append(node)
        elif node.is_text_node:
            pieces.append(node.text_content or "")
        else:
            edge = "\n" if node.tag in _BLOCKS or node.tag in ("br", "sup") else ""
            todo += [edge, *reversed(list(node.iter(include_text=True))), edge]
    return "".join(pieces)
