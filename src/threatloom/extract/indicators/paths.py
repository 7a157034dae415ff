"""File paths and registry keys, whose names may hold spaces and placeholders."""

import re

from threatloom.extract.indicators.mention import Mention, before
from threatloom.extract.indicators.refang import Refanged
from threatloom.extract.indicators.words import STOP_WORDS, has_extension

HIVES = {
    "HKLM": "HKEY_LOCAL_MACHINE",
    "HKCU": "HKEY_CURRENT_USER",
    "HKU": "HKEY_USERS",
    "HKCR": "HKEY_CLASSES_ROOT",
    "HKCC": "HKEY_CURRENT_CONFIG",
}
_PLACEHOLDER = r"<[^<>\n\\]{1,40}>|\[[^\[\]\n\\]{1,40}\]|\{[^{}\n\\]{1,40}\}|\([\w ]{1,20}\)"
REGISTRY_ROOT = (
    rf"[<\[]?(?i:{'|'.join([*HIVES, *HIVES.values()])})[>\]]?:?(?= ?\\)"
    r"|(?i:software(?=\\{1,2}(?:microsoft|classes|policies|wow6432node)\\)"
    r"|system(?=\\{1,2}(?:current)?controlset))"
)
WINDOWS_ROOT = (
    r"(?:[A-Za-z]:|%[A-Za-z][\w()]{1,30}%|\$[Ee]nv:\w{1,30}|CSIDL_[A-Z_0-9]{1,40}|~"
    r"|[<\[{][A-Za-z][\w -]{1,30}[>\]}])(?=\\|(?<=:)[ \n]\\)"
    r"|(?<!\\)\\\\[A-Za-z0-9.?$<][\w.$<>-]{0,80}(?=\\[^\\])"
    r"|[A-Z]:(?=/\w)|%[A-Za-z]{3,30}%(?=/)"
)
UNIX_PATH = (
    r"(?<![\w/.<\]}-])(?:~|\$HOME|\$\{HOME\}|\$TMPDIR)?(?=/[\w.])"
    rf"(?:/(?:Application Support|[\w.$%~@+*-]++|{_PLACEHOLDER})++)++"
)

_WORD = re.compile(rf"(?:[\w.$%~@#&+!*-]++|{_PLACEHOLDER})++")
_SEPARATOR = re.compile(r"[ \n]?\\{1,4}|/")
_UNIX_FOLDERS = frozenset(
    "bin boot data dev etc home lib lib64 mnt opt private proc root run sbin sdcard srv sys system "
    "tmp usr var vmfs Applications Library System Users Volumes".split()
)
_SPACED_ENDING = re.compile(
    r"(?i)(?:Program\sFiles(?:\s\(x86\))?|Windows\s(?:NT|Defender|Mail)|Start\sMenu|All\sUsers"
    r"|(?:User|Login|Web|Application)\sData|Local\s(?:State|Settings|Storage)|Terminal\sServer"
    r"|(?:User\s)?Shell\sFolders|Internet\s(?:Explorer|Settings)|Real-Time\sProtection"
    r"|Image\sFile\sExecution\sOptions|Session\sManager|Common\sFiles)(?![\w.]\w)"
)
_CLOSING_QUOTES = {'"': '"', "“": "”", "'": "'", "‘": "’", "`": "`"}
_NEW_ROOT = re.compile(f"{REGISTRY_ROOT}|{WINDOWS_ROOT}")
_MOST_WORDS = 5


def read_registry_key(view: Refanged, root: re.Match[str]) -> Mention | None:
    hive = root[0].strip("<>[]:").upper()
    names, end = _read_names(view.text, root)
    start = root.start() + (root[0][0] == "[" and "]" not in root[0])  # As in a .reg file.
    value = HIVES.get(hive, hive) + "".join(names)
    return Mention("registry_key", value, start, end) if names else None


def read_windows_path(view: Refanged, root: re.Match[str]) -> Mention | None:
    names, end = _read_names(view.text, root)
    is_account = root[0][0] in "<[{" and len(names) == 1 and not has_extension(names[0])
    if is_account or len("".join(names)) < 3:  # `<domain>\<user>`, or `x:\n` in code.
        return None
    drive = root[0].upper() if len(root[0]) == 2 else root[0]
    return Mention("file_path", drive + "".join(names), root.start(), end)


def read_unix_path(view: Refanged, match: re.Match[str]) -> Mention | None:
    path, start = _trimmed(match[0]), match.start()
    home, first, *rest = path.split("/")
    is_quoted = view.text[match.end() : match.end() + 1] == _closing_quote(view.text, start)
    if home or (rest and (is_quoted or first in _UNIX_FOLDERS or has_extension(rest[-1]))):
        return Mention("file_path", path, start, start + len(path))
    return None


def _closing_quote(text: str, start: int) -> str | None:
    return _CLOSING_QUOTES.get(before(text, start, 1))


def _trimmed(name: str) -> str:
    """Less a sentence's full stop and Markdown's emphasis, but with a wildcard."""
    bare = name.rstrip(".!*")
    return name.rstrip(".!") if name.startswith(".*", len(bare)) or not bare else bare


def _read_names(text: str, root: re.Match[str]) -> tuple[list[str], int]:
    """Each name after the root, with a single separator before it, and where the last ends."""
    quote = _closing_quote(text, root.start())
    mark = "/" if text[root.end()] == "/" else "\\"
    names: list[str] = []
    end = root.end()
    while (separator := _SEPARATOR.match(text, end)) and separator[0][-1] == mark:
        start = separator.end()
        is_broken = separator[0][0].isspace()
        if is_broken and (len(separator[0]) > 2 or (names and has_extension(names[-1]))):
            break
        if text[start : start + 1] in (" ", "\n") and _continues(text, start + 1):
            start += 1
        stop = _name_end(text, start, quote)
        if stop == start:
            break
        names.append(mark + text[start:stop].replace("\n", " "))
        end = stop
    return names, end


def _continues(text: str, position: int) -> bool:
    """Whether what follows a break after a backslash is more of the same path."""
    word = _WORD.match(text, position, position + 260)
    if not word or _NEW_ROOT.match(text, position):
        return False
    end = _name_end(text, position, None)
    goes_on = text[end : end + 1] == "\\" or has_extension(_trimmed(word[0]))
    return goes_on and word[0] not in STOP_WORDS


def _name_end(text: str, start: int, quote: str | None) -> int:
    """A name runs over spaces only up to a backslash, an extension or the closing quote."""
    word = _WORD.match(text, start)
    if not word:
        return start
    known = _SPACED_ENDING.match(text, start)
    shortest = known.end() if known else start + len(_trimmed(word[0]))
    titled = True
    for count in range(_MOST_WORDS):
        end, name = word.end(), _trimmed(word[0])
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
        if re.match(r"-.|&", word[0]):  # The rest of a command.
            break
    return shortest
