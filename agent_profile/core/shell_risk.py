"""What is dangerous in a shell command. It decides what to ask about; it is no sandbox.

A program that is not known to leave its arguments alone may run them, as ``sudo``, ``xargs`` and ``bash -c`` do.
So each of its words is tried as the start of a command, and as a command line of its own.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import takewhile
from typing import Literal

from agent_profile.core.effects import Disk
from agent_profile.core.shell_syntax import Dialect, Part, after_change_of_folder, parts_of, paths_from, program_name

Danger = Literal["discard", "platform", "git", "delete", "docker", "publish", "agent"]

_DEEPEST = 4
_LONGEST_CALL = 200
_PLATFORM = re.compile(
    r"1cv8[a-z]{0,2}|1cestartt?|ibcmd|ibsrv|rac|chdbfl|1cedtcli|v8-?runner(-rust)?|vrunner|vanessa-runner|deployka"
)
# These give the platform away when its path is in a variable.
_PLATFORM_WORD = re.compile(
    r"(/|--?)(restoreib|loadcfg|mergecfg|updatecfg|loadconfigfromfiles|updatedbcfg|ibconnection(string)?)\b.*"
    r"|createinfobase|v8\dc?\.(comconnector|application)",
    re.IGNORECASE,
)
_BASE_FLAG = re.compile(r"/(f|s|ws|ibname).*", re.IGNORECASE)
_LABELS: dict[str, Danger] = {"docker": "docker", "docker-compose": "docker", "webinst": "publish", "pi-1c": "agent"}
_DELETERS = ("rm", "remove-item", "ri", "rd", "rmdir", "del", "erase")
_RECURSIVE = re.compile(r"-[dfiv]*r[dfiv]*|--?rec\w*(:.*)?|(/q)?/s(/q)?", re.IGNORECASE)
_RUN_NO_ARGUMENTS = {*_DELETERS, "git", "cd", "ls", "dir", "cat", "type", "head", "tail", "wc", "grep", "rg", "findstr"}
_RUN_NO_ARGUMENTS |= {"cp", "mv", "mkdir", "touch", "chmod", "stat", "which", "where", "pgrep", "tasklist", "diff"}
_RUN_NO_ARGUMENTS |= {"get-childitem", "get-content", "get-command", "get-process", "select-string", "test-path"}
_RUN_NO_ARGUMENTS |= {"du", "file", "test", "[", "tree", "readlink", "realpath", "get-item"}
_ADDS_ARGUMENTS = re.compile(r"\bxargs\b|-exec|checkout[^;&|\n]*[(`{$%]")
_PRINTERS = ("echo", "printf", "write-output", "write-host")
_TAKE_INPUT = ("sh", "bash", "zsh", "xargs", "cmd", "pwsh", "powershell", "iex", "invoke-expression")
_SCRIPT_DIALECTS: dict[str, Dialect] = {"sh": "bash", "ps1": "powershell", "cmd": "cmd", "bat": "cmd"}
_INTERPRETERS = re.compile(r"python[\d.]*|py|oscript|node|perl|cscript")
_FIND_FILTER = re.compile(r"-(i?name|i?path|i?regex|empty)")
_GIT_VALUE_OPTIONS = ("-C", "-c", "--git-dir", "--work-tree", "--namespace", "--config-env")
_GIT_DELIVERS = {"pull", "fetch", "merge", "rebase", "cherry-pick", "revert", "checkout", "switch", "restore", "reset"}
_GIT_DELIVERS |= {"stash", "clean", "submodule", "add", "commit", "push", "branch", "tag"}
# A verb, and the flags that make it throw work away.
_GIT_DISCARDS = {
    "reset": ("--hard", "--merge"),
    "checkout": ("--force", "-f", "--patch", "-p", "--ours", "--theirs", "--pathspec-from-file"),
    "switch": ("--force", "-f", "--discard-changes"),
    "apply": ("--reverse", "-R"),
    "read-tree": ("--reset",),
    **dict.fromkeys(("rm", "mv", "checkout-index", "worktree", "submodule"), ("--force", "-f")),
    **dict.fromkeys(("merge", "rebase", "cherry-pick", "revert", "am"), ("--abort", "--skip")),
}


def dangers_of(command: str, dialect: Dialect, disk: Disk, depth: int = 0) -> set[Danger]:
    parts = parts_of(command, dialect)
    runs_input = any(part.words and program_name(part.words[0]) in _TAKE_INPUT for part in parts)
    folders: tuple[str, ...] = (".",)
    certain = not _ADDS_ARGUMENTS.search(command)
    found: set[Danger] = set()
    for part in filter(lambda part: part.words, parts):
        folders = after_change_of_folder(folders, part)
        found.update(_of_call(part.words, folders, disk, certain=certain))
        if program_name(part.words[0]) == "runner":  # vanessa-runner's other name, and too common a word elsewhere.
            found.add("platform")
        if _may_run_arguments(part, runs_input):
            found.update(_of_arguments(part, folders, disk, certain=certain))
            inner = _inner_lines(part, dialect, folders, disk) if depth < _DEEPEST else ()
            found.update(danger for line in inner for danger in dangers_of(*line, disk, depth + 1))
            found.update(_of_program_text(part, folders, disk))
    return found


def delivers_files(part: Part) -> bool:
    """Whether what it writes is somebody else's work arriving, from git or a base, or passes our own gate."""
    program = program_name(part.words[0]) if part.words else ""
    if program == "git":
        return part.plain and any(word in _GIT_DELIVERS for word in part.words[1:2])
    return part.plain and (program == "pi-1c" or bool(_PLATFORM.fullmatch(program)))


def _may_run_arguments(part: Part, runs_input: bool) -> bool:
    program = program_name(part.words[0])
    if any("$(" in word or "`" in word for word in part.words) and not part.plain:
        return True
    if program in _PRINTERS or program == "cat":
        return runs_input
    if program == "find":
        return any(word.startswith(("-exec", "-ok")) for word in part.words)
    if program == "git":
        return not {"-c", "foreach", "--exec", "-x", "run"}.isdisjoint(part.words)
    return program not in _RUN_NO_ARGUMENTS


def _of_arguments(part: Part, folders: Sequence[str], disk: Disk, *, certain: bool) -> Iterator[Danger]:
    words = part.words
    for start in range(1, len(words)):
        yield from _of_call(words[start : start + _LONGEST_CALL], folders, disk, certain=certain)
    has_mode = any(word.lower() in ("designer", "enterprise") for word in words)
    if any(map(_PLATFORM_WORD.fullmatch, words)) or (has_mode and any(map(_BASE_FLAG.fullmatch, words))):
        yield "platform"


def _inner_lines(part: Part, dialect: Dialect, folders: Sequence[str], disk: Disk) -> Iterator[tuple[str, Dialect]]:
    # Windows runs "deploy" as deploy.bat.
    completed = () if dialect == "bash" else (f"{part.words[0]}.{suffix}" for suffix in ("bat", "cmd", "ps1"))
    for word in dict.fromkeys((*part.words, *completed)):
        if word in part.words and re.search(r"[\s(`;]", word):
            yield word, dialect
        if own := _SCRIPT_DIALECTS.get(word.rpartition(".")[2].lower()):
            yield from ((text, own) for text in _scripts(word, folders, disk))
        elif word in part.words[:2]:
            yield from ((text, "bash") for text in _scripts(word, folders, disk) if re.match(r"#!.*sh\b", text))


def _scripts(word: str, folders: Sequence[str], disk: Disk) -> Iterator[str]:
    return filter(None, map(disk.script, paths_from(folders, word)))


def _of_program_text(part: Part, folders: Sequence[str], disk: Disk) -> Iterator[Danger]:
    """A program in another language is not parsed: each of its lines is taken for the words of a command."""
    program, *arguments = part.words
    if not _INTERPRETERS.fullmatch(program_name(program)) or "-m" in arguments:
        return
    script = next((word for word in arguments if not word.startswith("-")), "")
    for text in (script, *_scripts(script, folders, disk)):
        for line in text.splitlines():
            # Only a string can name a program or a flag. OneScript drives Designer through the library v8runner.
            quoted = " ".join(found[2] for found in re.finditer(r"""(["'])(.*?)\1""", line))
            words = (program, *quoted.split(), *re.findall(r"\bv8runner\b", line))
            dangers = _of_arguments(Part(words), folders, disk, certain=True)
            yield from (danger for danger in dangers if danger in ("platform", "discard"))


def _of_call(words: Sequence[str], folders: Sequence[str], disk: Disk, *, certain: bool) -> Iterator[Danger]:
    """Unless ``certain``, the program may get other arguments than these."""
    program, arguments = program_name(words[0].rpartition("=")[2]), words[1:]
    if _PLATFORM.fullmatch(program):
        yield "platform"
    elif program in _LABELS:
        yield _LABELS[program]
    elif program == "git":
        exists = (lambda name: any(map(disk.exists, paths_from(folders, name)))) if certain else None
        yield from _of_git(arguments, exists)
    elif program in _DELETERS and any(map(_RECURSIVE.fullmatch, arguments)):
        yield "delete"
        targets = [word for word in arguments if word and not word.startswith("-")]
        # What comes from a variable or a pipe may be anything, the whole project too.
        is_known = targets and not any(re.search(r"[$%`]|\{\}", word) for word in targets)
        yield from _of_deleting(targets if is_known else ["."], folders, disk)
    elif program == "find" and "-delete" in arguments and not any(map(_FIND_FILTER.fullmatch, arguments)):
        yield "delete"
        yield from _of_deleting([*takewhile(lambda word: not word.startswith("-"), arguments)] or ["."], folders, disk)


def _of_deleting(targets: Sequence[str], folders: Sequence[str], disk: Disk) -> Iterator[Danger]:
    if any(disk.holds_uncommitted(path) for word in targets for path in paths_from(folders, word)):
        yield "discard"


def _of_git(arguments: Sequence[str], exists: Callable[[str], bool] | None) -> Iterator[Danger]:
    start = 0
    while start < len(arguments) and arguments[start].startswith("-"):
        start += 2 if arguments[start] in _GIT_VALUE_OPTIONS else 1
    if start >= len(arguments):
        return
    verb, rest = arguments[start].lower(), arguments[start + 1 :]
    if verb == "push":
        yield "git"
    is_hidden = re.search(r"[$%]", verb) or any(word.lower().startswith("alias.") for word in arguments[:start])
    if is_hidden or _git_discards(verb, rest, None if "-C" in arguments[:start] else exists):
        yield "discard"


def _git_discards(verb: str, arguments: Sequence[str], exists: Callable[[str], bool] | None) -> bool:
    if verb == "clean":
        return not _has_flag(arguments, "--dry-run", "-n") or _has_flag(arguments, "--no-dry-run", "-e")
    if verb == "restore":
        return not _has_flag(arguments, "--staged", "-S") or _has_flag(arguments, "--worktree", "-W")
    if verb == "stash":
        return bool({"drop", "clear"} & set(arguments[:1]))
    if verb in _GIT_DISCARDS and _has_flag(arguments, *_GIT_DISCARDS[verb]):
        return True
    if verb == "reset" and any(word.startswith(("$", "%")) for word in arguments):
        return True
    if verb != "checkout" or _has_flag(arguments, "-b", "-B", "--orphan"):
        return False
    if exists is None or "--" in arguments:
        return True
    # One name is a branch to go to, unless a file has it.
    names = [word for word in arguments if not word.startswith("-")]
    return len(names) > 1 or any(re.search(r"^[.:]|[*?\[]", name) or exists(name) for name in names)


def _has_flag(arguments: Sequence[str], *flags: str) -> bool:
    """As git reads them: ``-fd`` has ``-f``, and ``--har`` is ``--hard``."""
    for word in arguments[: arguments.index("--")] if "--" in arguments else arguments:
        name = word.partition("=")[0]
        if name.startswith("--") and any(flag.startswith(name) for flag in flags):
            return True
        if re.fullmatch(r"-[A-Za-z]+", name) and any(f"-{letter}" in flags for letter in name[1:]):
            return True
    return False
