"""Which parts of a command line only read, and only inside the project."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import PurePath

from agent_profile.core.effects import Disk
from agent_profile.core.shell_syntax import CHANGES_FOLDER, Dialect, Part, after_change_of_folder, paths_from


@dataclass(frozen=True)
class Reader:
    """A program that only reads, unless it gets one of the ``letters`` as a flag or a flag that begins as ``flags``."""

    letters: str = ""
    flags: tuple[str, ...] = ()

    def accepts(self, arguments: Sequence[str]) -> bool:
        return not any(map(self._acts, arguments))

    def _acts(self, word: str) -> bool:
        name = word.partition("=")[0].lower()
        is_shortened = len(name) > 2 and name.startswith("--")
        if any(name.startswith(flag) or (is_shortened and flag.startswith(name)) for flag in self.flags):
            return True
        return bool(re.match(r"-\w", word)) and not set(self.letters).isdisjoint(word)


_ANY = Reader()
# What prints a piece of a line is left out, as are cut and tr: a password is masked by what stands before it.
_GREP = Reader("Ro", ("--dereference", "--directories", "-d", "--only-matching"))
_RIPGREP = Reader("Lzor", ("--pre", "--hostname-bin", "--follow", "--search-zip", "--only-matching", "--replace"))
_READERS: dict[Dialect, dict[str, Reader]] = {
    "bash": {
        **dict.fromkeys(("pwd", "cat", "head", "echo", "true", "stat", "nl"), _ANY),
        **dict.fromkeys(("basename", "dirname", "which", "uniq", "sed", "cd"), _ANY),
        **dict.fromkeys(("grep", "egrep", "fgrep"), _GREP),
        **dict.fromkeys(("ls", "dir", "du", "wc"), Reader("L", ("--dereference", "--files0-from"))),
        **dict.fromkeys(("md5sum", "sha256sum"), Reader("c", ("--check",))),
        "tail": Reader("cfF", ("--bytes", "--follow")),
        "file": Reader("Cfz", ("--compile", "--files-from", "--uncompress")),
        "find": Reader("L", ("-exec", "-ok", "-delete", "-fprint", "-fls", "-follow", "-files0-from")),
        "rg": _RIPGREP,
        "sort": Reader("oT", ("--output", "--compress-program", "--temporary-directory", "--files0-from")),
        "tree": Reader("olR"),
    },
    "powershell": {
        **dict.fromkeys(("get-childitem", "gci", "ls", "dir"), Reader(flags=("-fol",))),
        **dict.fromkeys(("get-content", "gc", "cat", "type", "select-string", "sls", "get-item", "test-path"), _ANY),
        **dict.fromkeys(("get-location", "pwd", "write-output", "write-host", "echo", "get-filehash"), _ANY),
        **dict.fromkeys(("select-object", "select", "sort-object", "measure-object", "measure", "out-string"), _ANY),
        **dict.fromkeys(("format-table", "ft", "format-list", "fl", "set-location", "cd"), _ANY),
        "rg": _RIPGREP,
    },
    "cmd": {
        **dict.fromkeys(("dir", "type", "echo", "find", "fc", "tree", "cd"), _ANY),
        "findstr": Reader(flags=("/f", "/d", "/g", "-f", "-d", "-g")),
        "rg": _RIPGREP,
    },
    "unknown": {},
}
_GIT = Reader("O", ("--output", "--ext-diff", "--textconv", "--filters", "--no-index", "--untracked", "--open-files"))
_GIT_READS = {"status", "diff", "log", "show", "blame", "shortlog", "describe", "grep"}
_GIT_READS |= {"ls-files", "ls-tree", "rev-parse", "rev-list", "merge-base", "cat-file", "check-ignore"}
_GIT_LISTS = re.compile(r"(branch|tag|remote)( (-[arvl]+|--(all|list|show-current|remotes|verbose)))*|stash list")
_GIT_OPTIONS = re.compile(r"(?:--no-pager\0|-c\0core\.quotepath=\w+\0)*", re.IGNORECASE)
_PRINTED_LINES = re.compile(r"-n\0\d+(,(\d+|\$))?p(\0[^-\0][^\0]*)*")
_POWERSHELL_OPENERS = ("get-content", "gc", "cat", "type", "select-string", "sls")
_POWERSHELL_LISTERS = ("get-childitem", "gci", "ls", "dir", "get-item")


@dataclass(frozen=True)
class Place:
    """Where a part runs. After ``cd``, which may have failed, that is any of several ``folders``."""

    root: PurePath
    dialect: Dialect
    disk: Disk
    folders: tuple[str, ...] = (".",)

    def holds(self, word: str) -> bool:
        """Whether a word, if it is a path or a flag with one, stays in the project and off its secret files."""
        if word.startswith("-") or (self.dialect != "bash" and re.fullmatch(r"/[^/\\:.]+(:.*)?", word)):
            name, value = (*re.split("[=:]", word[1:], maxsplit=1), "")[:2]
            if word.startswith("/") and self.dialect == "powershell":
                return False  # A cmdlet takes it for a path.
            if re.search(r"[\\/~]|\.\.", name):
                return False
            attached = word[2:] if re.match(r"-\w.", word) else ""
            return all(self._holds_path(path) for path in (value, attached) if path)
        return self._holds_path(word)

    def paths(self, word: str) -> list[str]:
        return paths_from(self.folders, word)

    @property
    def is_root(self) -> bool:
        return all(type(self.root)(folder) in (self.root, type(self.root)()) for folder in self.folders)

    def _holds_path(self, word: str) -> bool:
        text, root = word.replace("\\", "/"), f"{self.root.as_posix()}/"
        if f"{text}/".startswith(root) or (self.dialect != "bash" and f"{text}/".lower().startswith(root.lower())):
            text = text[len(root) :].lstrip("/")
        # A drive, or one of PowerShell's providers such as Env:. Old shells let ".*" stand for "..".
        if re.match(r"[/~]|[A-Za-z]:" if self.dialect == "bash" else r"[/~]|[\w./]+:", text):
            return False
        if any(re.fullmatch(r"\.\.[. ]*|\.[*?\[].*", name) for name in text.split("/")):
            return False
        return not any(map(self.disk.leads_out, self.paths(word)))


def with_places(parts: Sequence[Part], start: Place) -> Iterator[tuple[Part, Place]]:
    place = start
    for part in parts:
        yield part, place
        place = replace(place, folders=after_change_of_folder(place.folders, part))


def only_reads(part: Part, place: Place, line: Sequence[Part]) -> bool:
    """``line`` is the whole command line, since PowerShell hands files from one part to the next."""
    if not part.plain:
        return False
    program, *arguments = part.words
    program = program if place.dialect == "bash" else program.lower().removesuffix(".exe")
    if any(map(place.disk.becomes_flag, arguments)):
        return False
    if program == "git":
        # A folder of a stranger's clone can be a repository of its own, whose settings name programs to run.
        return place.is_root and _git_reads(arguments, place) and not place.disk.git_runs_programs()
    reader = _READERS[place.dialect].get(program)
    if reader is None or not reader.accepts(arguments) or not _has_reading_form(program, arguments, place):
        return False
    paths = _without_pattern(program, arguments, place)
    if not all(map(place.holds, paths)):
        return False
    if not _opens_folders(program, arguments, line):
        return True
    operands = [word for word in paths if not word.startswith("-")]
    named = [path for word in operands for path in place.paths(word) if place.disk.exists(path)]
    # A flag's value may be a folder's name by chance, so only the last word shows that a folder was named.
    ends_in_path = bool(operands) and paths[-1] == operands[-1] and any(map(place.disk.exists, place.paths(paths[-1])))
    folders = named if ends_in_path else [*named, *place.folders]
    return not any(place.disk.holds_secrets(folder, _wanted_names(program, arguments)) for folder in folders)


def _git_reads(arguments: Sequence[str], place: Place) -> bool:
    joined = "\0".join(arguments)
    options = _GIT_OPTIONS.match(joined)
    verb, *rest = joined[options.end() if options else 0 :].split("\0")
    if _GIT_LISTS.fullmatch(" ".join([verb, *rest])):
        return True
    judged = [word for word in rest if not (verb == "status" and word.startswith("--untracked-files"))]
    # "HEAD:path" names a revision's file, not a drive.
    paths = (re.sub(r"^[\w~^/.-]{2,}:", "", word) if not word.startswith(("-", "/", "..")) else word for word in rest)
    return verb in _GIT_READS and _GIT.accepts(judged) and all(map(place.holds, paths))


def _has_reading_form(program: str, arguments: Sequence[str], place: Place) -> bool:
    if program == "sed":
        return bool(_PRINTED_LINES.fullmatch("\0".join(arguments)))
    if program == "uniq":  # Its second file is written.
        return all(re.fullmatch(r"-\w+", word) for word in arguments)
    if program in CHANGES_FOLDER:
        # Past a few of them the folders that a part may run in are too many to follow.
        return len(arguments) == 1 and len(place.folders) < 16 and not re.search(r"^[-+]|[*?\[]|^$", arguments[0])
    return True


def _without_pattern(program: str, arguments: Sequence[str], place: Place) -> Sequence[str]:
    """What to search for may look like a path, as ``/api/`` does."""
    if program not in ("grep", "egrep", "fgrep", "rg"):
        return arguments
    if any(re.match(r"-\w*[ef]|--(reg|file)", word) for word in arguments):
        return arguments
    for index, word in enumerate(arguments):
        if not word.startswith("-"):
            is_expanded = re.search(r"[*?\[]", word) and any(map(place.disk.exists, place.paths(word)))
            return arguments if is_expanded else [*arguments[:index], *arguments[index + 1 :]]
    return arguments


def _opens_folders(program: str, arguments: Sequence[str], line: Sequence[Part]) -> bool:
    """Whether it prints from files that it finds by itself, which may be secret ones."""
    if program in ("grep", "egrep", "fgrep"):
        return any(re.match(r"-\w*r|--rec", word) for word in arguments)
    if program in _POWERSHELL_LISTERS:
        return any(part.words[0].lower() in _POWERSHELL_OPENERS for part in line if part.words)
    return program == "rg" or (program == "findstr" and any(re.match(r"(?i)[/-]\w*s", a) for a in arguments))


def _wanted_names(program: str, arguments: Sequence[str]) -> tuple[str, ...]:
    if program == "rg":
        widened = any(re.match(r"-\w*[ugt.]|--(hidden|unrestricted|i?glob|type)", word) for word in arguments)
        return ("*",) if widened else ("[!.]*",)
    included = tuple(word.removeprefix("--include=") for word in arguments if word.startswith("--include="))
    has_others = any(word.startswith("--") and not word.startswith("--include=") for word in arguments)
    return included if included and not has_others else ("*",)
