"""File paths and registry keys, whose names may hold spaces and placeholders."""

import re

from threatloom.extract.indicators.mention import Mention, before
from threatloom.extract.indicators.words import EXTENSIONS, STOP_WORDS

HIVES = {
    "HKLM": "HKEY_LOCAL_MACHINE",
    "HKCU": "HKEY_CURRENT_USER",
    "HKU": "HKEY_USERS",
    "HKCR": "HKEY_CLASSES_ROOT",
    "HKCC": "HKEY_CURRENT_CONFIG",
}
REGISTRY_ROOT = rf"[<\[]?(?i:{'|'.join([*HIVES, *HIVES.values()])})[>\]]?:?(?= ?\\)"
WINDOWS_ROOT = (
    r"(?:[A-Za-z]:|%[A-Za-z][\w()]{1,30}%|\$[Ee]nv:\w{1,30}|CSIDL_[A-Z_0-9]{1,40}|~"
    r"|\\\\[\w.?$<>-]{1,80}|[<\[{][A-Za-z][\w -]{1,30}[>\]}])(?=\\)|[A-Z]:(?=/\w)|%[A-Za-z]{3,30}%(?=/)"
)
UNIX_ROOT = r"(?:~|\$HOME|\$\{HOME\}|\$TMPDIR)?(?=/[\w.])"

_PLACEHOLDER = r"<[^<>\n\\]{1,40}>|\[[^\[\]\n\\]{1,40}\]|\{[^{}\n\\]{1,40}\}|\([\w ]{1,20}\)"
_WORD = re.compile(rf"(?:[\w.$%~@#&+!*-]++|{_PLACEHOLDER})++")
_SEPARATOR = re.compile(r" ?\\{1,4}|/")
_UNIX_PATH = re.compile(rf"(?:/(?:Application Support|[\w.$%~@+*-]++|{_PLACEHOLDER})++)++/?")
_UNIX_FOLDERS = frozenset(
    "bin boot data dev etc home lib lib64 mnt opt private proc root run sbin sdcard srv sys system "
    "tmp usr var vmfs Applications Library System Users Volumes".split()
)
_SPACED_ENDING = re.compile(
    r"(?i)(?:Program Files(?: \(x86\))?|Windows (?:NT|Defender|Mail)|Start Menu|User Data"
    r"|(?:Login|Web|Application) Data|Local (?:State|Settings|Storage)|Terminal Server"
    r"|(?:User )?Shell Folders|Internet (?:Explorer|Settings)|Real-Time Protection|All Users"
    r"|Image File Execution Options|Session Manager|Common Files)(?![\w.]\w)"
)
_CLOSING_QUOTES = {'"': '"', "“": "”", "'": "'", "‘": "’", "`": "`"}
_NEW_ROOT = re.compile(f"{REGISTRY_ROOT}|{WINDOWS_ROOT}")
_MOST_WORDS = 5


def has_extension(name: str) -> bool:
    stem, _, extension = name.rpartition(".")
    return bool(stem) and extension.lower() in EXTENSIONS


def read_registry_key(text: str, root: re.Match[str]) -> Mention | None:
    hive = root[0].strip("<>[]:").upper()
    rest, end = _read_names(text, root)
    if not rest.strip("\\"):
        return None
    start = root.start() + (root[0][0] == "[" and "]" not in root[0])
    return Mention("registry_key", HIVES.get(hive, hive) + rest.rstrip("\\"), start, end)


def read_windows_path(text: str, root: re.Match[str]) -> Mention | None:
    rest, end = _read_names(text, root)
    if len(rest.strip("\\/")) < 2:
        return None
    drive = root[0].upper() if len(root[0]) == 2 else root[0]
    return Mention("file_path", drive + rest.rstrip("\\/"), root.start(), end)


def read_unix_path(text: str, root: re.Match[str]) -> Mention | None:
    match = _UNIX_PATH.match(text, root.end())
    if not match:
        return None
    path = match[0].rstrip("./")
    first, *rest = path[1:].split("/")
    if root[0] or (rest and (first in _UNIX_FOLDERS or has_extension(rest[-1]))):
        return Mention("file_path", root[0] + path, root.start(), root.end() + len(path))
    return None


def _read_names(text: str, root: re.Match[str]) -> tuple[str, int]:
    """What follows the root, with single backslashes, and where it ends."""
    quote = _CLOSING_QUOTES.get(before(text, root.start(), 1))
    slashes = text[root.end()] == "/"
    parts, end = [], root.end()
    while (separator := _SEPARATOR.match(text, end)) and (separator[0] == "/") == slashes:
        start = separator.end()
        if separator[0][0] == " " and (separator[0] != " \\" or parts and has_extension(parts[-1])):
            break
        if text[start : start + 1] in (" ", "\n") and _continues(text, start + 1):
            start += 1
        stop = _name_end(text, start, quote)
        if stop == start:
            break
        parts.append(("/" if slashes else "\\") + text[start:stop].replace("\n", " "))
        end = stop
    return "".join(parts), end


def _continues(text: str, position: int) -> bool:
    """Whether what follows a break after a backslash is more of the same path."""
    word = _WORD.match(text, position, position + 260)
    if not word or _NEW_ROOT.match(text, position):
        return False
    end = _name_end(text, position, None)
    return word[0] not in STOP_WORDS and (text[end : end + 1] == "\\" or has_extension(word[0].rstrip(".")))


def _name_end(text: str, start: int, quote: str | None) -> int:
    """A name runs over spaces only up to a backslash, an extension or the closing quote."""
    word = _WORD.match(text, start)
    if not word:
        return start
    known = _SPACED_ENDING.match(text, start)
    shortest = known.end() if known else start + len(word[0].rstrip(".!"))
    titled = True
    for count in range(_MOST_WORDS):
        end, name = word.end(), word[0].rstrip(".!")
        following = text[end : end + 1]
        if following == "\\" or (count and following == quote):
            return end if following == "\\" else word.start() + len(name)
        if has_extension(name):
            return word.start() + len(name) if titled or quote else shortest
        if name != word[0] or following not in (" ", "\n") or _NEW_ROOT.match(text, end + 1):
            break
        if following == "\n" and not (known and end < known.end()):
            break
        titled = titled and not name.islower()
        word = _WORD.match(text, end + 1)
        if not word or (word[0] in STOP_WORDS and not text.startswith("and Settings", end + 1)):
            break
        if word[0][0] == "-" and len(word[0]) > 1:  # A command's option.
            break
    return shortest
