"""A command line of bash, PowerShell or cmd as its simple commands.

Only words, quotes, lists and pipelines are understood. Anything else is still cut into parts, so that a dangerous
command shows inside it, but those parts are not ``plain`` and nothing is allowed on their word.
The tree-sitter grammars do not serve: PowerShell's fail on ``git diff -- a``, and bash's reads a line that follows
an empty continued line as arguments of the command before it.
"""

import posixpath
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

Dialect = Literal["bash", "powershell", "cmd", "unknown"]


@dataclass(frozen=True)
class Part:
    """A program and its arguments, unquoted. It is ``plain`` if the shell will run just these words.

    Wildcards stay as typed. A variable, a substitution, a block or a redirection to a file makes it not plain.
    """

    words: tuple[str, ...]
    plain: bool = True


def _tokens(**patterns: str) -> re.Pattern[str]:
    return re.compile("|".join(f"(?P<{kind}>{pattern})" for kind, pattern in patterns.items()), re.DOTALL)


# `blank` ends a word, and `separator` or `nesting` a part. `bare`, `quoted` and `escaped` are text, and `computed`
# is text that the shell will change. `muted` is a redirection that touches no file.
_BASH = _tokens(
    blank=r"[ \t]+|(?<![^ \t\n;])(?<!\\.)#[^\n]*",
    joined=r"\\\n",
    muted=r"(?<=[ \t])(?:[12]?>&[12]|[12&]?>[ \t]*/dev/null)(?![^ \t\n;|&])",
    separator=r"&&|\|\||[;|\n]",
    redirection=r"[<>]+&?",
    quoted=r"""'[^']*'|"(?:[^"\\$`]|\\.|\$(?=["|)]))*\"""",
    escaped=r"\\.",
    bare=r"""@\{\w+\}|\{\}|(?<=\w)#|[^\s;|&<>(){}`'"\\$#]""",
    nesting=r"\$\(|[(){}`&]",
    computed=r""""(?:[^"\\]|\\.)*"|\$\{[^}]*\}|\$'(?:[^'\\]|\\.)*'|.""",
)
_POWERSHELL = _tokens(
    blank=r"[^\S\r\n]+|,|(?<= )`\r?\n|(?<![^\s;])(?<!`.)#[^\r\n]*|(?:^|(?<=[;\n])|(?<=; ))&(?= )",
    muted=r"(?<= )(?:[2*]>&1|[12*]?> *\$null)(?![^\s;|])",
    separator=r"&&|\|\||[;|\r\n]",
    redirection=r"[<>]+",
    # A quote inside an argument splits it on its way to a program in 5.1, and text after a quote starts another.
    quoted=r"""(?:'[^'"]*'|"(?:[^"$`]|\$(?="))*(?<!\\)")(?![^\s;|,])""",
    bare=r"""(?!--%)[^\s;|&<>(){}`'"$@#]""",
    nesting=r"[$@]?\(|[){}&]",
    computed=r"""'[^']*'|"(?:[^"`]|`.)*"|`.|.""",
)
_CMD = _tokens(
    blank=r"[ \t,;]+",
    muted=r"(?<= )(?:2>&1|[12]?> *(?i:nul))(?![^\s|&])",
    separator=r"[&|]{1,2}|[\r\n]",
    redirection=r"[<>]+&?",
    quoted=r'(?<!\\)"[^"%!\r\n]*(?<!\\)"',
    bare=r'[^\s&|<>()"%!^]',
    nesting=r"[()]",
    computed=r'"[^"\r\n]*"|\^.|.',
)
_GRAMMARS = {"bash": _BASH, "powershell": _POWERSHELL, "cmd": _CMD, "unknown": _BASH}
_TYPOGRAPHY = str.maketrans("‘’‚‛“”„–—―", "''''\"\"\"---")  # PowerShell takes these for quotes and dashes.
CHANGES_FOLDER = ("cd", "chdir", "pushd", "set-location", "sl", "push-location")
_MOST_FOLDERS = 64
_ASSIGNMENT = re.compile(r"\w+\+?=")


def parts_of(command: str, dialect: Dialect) -> list[Part]:
    text = command.translate(_TYPOGRAPHY) if dialect == "powershell" else command
    parts = []
    words: list[list[str]] = [[]]
    plain = understood = dialect != "unknown"
    for token in _GRAMMARS[dialect].finditer(text):
        match token.lastgroup:
            case "blank":
                words.append([])
            case "muted":
                plain = plain and any(words)  # Before the program, PowerShell takes it for one.
                words.append([])
            case "redirection":
                words.append([])
                plain = False
            case "separator" | "nesting":
                # Where a block or a substitution ends is not followed, so all the rest is in doubt.
                understood = understood and token.lastgroup == "separator"
                parts.append(_part(words, plain and understood))
                words, plain = [[]], understood
            case "bare" | "quoted" | "escaped" | "computed":
                words[-1].append(_unquoted(token[0], dialect))
                plain = plain and token.lastgroup != "computed"
    parts.append(_part(words, plain))
    return [part for part in parts if part.words or not part.plain]


def _part(pieces: list[list[str]], plain: bool) -> Part:
    words = tuple("".join(word) for word in pieces if word)
    return Part(words, plain and not (words and _ASSIGNMENT.match(words[0])))


def _unquoted(token: str, dialect: Dialect) -> str:
    if len(token) == 1:
        return token
    if token[0] == '"' and dialect == "bash":
        return re.sub(r'\\([\\"$`])|\\\n', r"\1", token[1:-1])
    if token[0] in "'\"":
        return token[1:-1]
    return token[1:] if token[0] in "\\`^" else token


def program_name(word: str) -> str:
    """``C:\\Git\\GIT.EXE`` is ``git``."""
    name = re.split(r"[\\/]", word)[-1].lower().removeprefix("@")
    return re.sub(r"\.(exe|com|cmd|bat|ps1|sh|os)$", "", name)


def paths_from(folders: Sequence[str], word: str) -> list[str]:
    is_absolute = re.match(r"[/\\~]|[A-Za-z]:", word)
    return [word] if is_absolute else [posixpath.join(folder, word) for folder in folders]


def after_change_of_folder(folders: tuple[str, ...], part: Part) -> tuple[str, ...]:
    """Where the next part may run. A ``cd`` may fail, so the earlier folders stay."""
    if len(part.words) < 2 or part.words[0].lower() not in CHANGES_FOLDER:
        return folders
    reached = (posixpath.normpath(path.replace("\\", "/")) for path in paths_from(folders, part.words[-1]))
    return tuple(dict.fromkeys((*folders, *reached)))[:_MOST_FOLDERS]
