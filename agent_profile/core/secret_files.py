"""Files that hold credentials, which no model may read or write."""

import re
from collections.abc import Sequence
from fnmatch import fnmatchcase
from pathlib import PurePath

_NAMES = (
    "*.env",
    ".envrc",
    ".netrc",
    "_netrc",
    ".pgpass",
    "pgpass.conf",
    ".git-credentials",
    "auth.json",
    "trust.json",
    "id_rsa",
    "id_dsa",
    "id_ecdsa",
    "id_ed25519",
    "*.pem",
    "*.key",
    "*.pfx",
    "*.p12",
    "*.ppk",
)
# As editors and file managers name them: ".dev.env~", "prod.env.bak", "prod.env - копия".
_COPIES = (".dev.env?*", ".env.*", ".*.env.*", "*.env[~# ]*")
_COPY_ENDINGS = re.compile(r"(\.(bak|backup|old|orig|save|local|swp|tmp|txt|\d+))+$")
_SAMPLE = re.compile(r"\.(example|sample|template|dist|tpl)$|(^|[._-])(example|sample|template|пример|шаблон)\.env$")
# PowerShell's $_.Key, jq's .key, and the environment in JavaScript.
_PROPERTY = re.compile(r"(\$[\w.]+)?\.key|(process|meta|import\.meta|\$[\w.]+)\.env(\.[A-Z_]+)?", re.IGNORECASE)
# How grep, findstr and Select-String begin a line that they found in an .env file.
_FOUND_IN = re.compile(r"[^=\n]{0,300}?([^/\\:=]{0,80}\.env[\w.~]{0,20})\"?(?::|-\d+-|-(?=#|[A-Z_]+=))", re.IGNORECASE)
_USUAL = (".dev.env", ".env", ".prod.env", "prod.env")


def is_secret(path: PurePath) -> bool:
    # Windows ignores trailing dots and spaces, and reads "name::$DATA" as "name".
    name = path.name.split(":")[0].rstrip(". ").lower()
    if _SAMPLE.search(name):
        return False
    if ".ssh" in path.parts or path.parts[-2:] == (".aws", "credentials"):
        return True
    original = _COPY_ENDINGS.sub("", name)
    return any(fnmatchcase(original, pattern) for pattern in _NAMES) or any(fnmatchcase(name, copy) for copy in _COPIES)


def secret_named_in(command: str) -> str | None:
    words = re.split(r"""[\s'"`;|&<>()=,:]+""", command.replace("\\", "/"))
    files = (word for word in words if word and not _PROPERTY.fullmatch(word))
    return next((word for word in files if is_secret(PurePath(word)) or _aims_at_secret(PurePath(word).name)), None)


def without_secret_files(output: str, secret_lines: Sequence[str] = ()) -> str:
    """A command's output without what a recursive search shows of an .env file, or a patch of any secret one.

    ``secret_lines`` are dropped even where nothing names their file, as after ``grep -h``.
    """
    for secret in sorted(secret_lines, key=len, reverse=True):
        output = output.replace(secret, "[a secret file]")
    kept: list[str] = []
    in_patch = False
    for line in output.split("\n"):
        if line.startswith("diff "):
            in_patch = any(is_secret(PurePath(word.strip('"'))) for word in line.split()[-2:])
        elif in_patch and line.startswith(("+", "-", " ", "@@", "{+", "[-")):
            continue
        elif line.startswith("commit "):
            in_patch = False
        found = _FOUND_IN.match(line) if ".env" in line[:400].lower() else None
        kept.append(f"{found[0]} [a secret file]" if found and secret_named_in(found[1]) else line)
    return "\n".join(kept)


def _aims_at_secret(pattern: str) -> bool:
    """A wildcard such as ``.dev.e*``. One as wide as ``*`` or ``.*`` is meant for other files too."""
    return len(re.sub(r"[*?.]", "", pattern)) >= 2 and any(fnmatchcase(name, pattern.lower()) for name in _USUAL)
