"""Infobases: how one is addressed, the user's list in ``ibases.v8i``, and one operation on each at a time."""

import contextlib
import hashlib
import os
import re
import socket
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from agent_profile.core.catalogue import phrase
from agent_profile.core.errors import UserError
from agent_profile.host.paths import child, fold
from agent_profile.host.text import read_text
from agent_profile.onec.platform.discovery import System, current_system, starter_folders, starter_settings

DATABASE_FILE = "1Cv8.1CD"

_PARAMETER = re.compile(r"""(\w++)\s*=\s*(?:"((?:[^"]|"")*+)"|'([^']*+)'|([^;]*+))""")
_ADDRESS = re.compile(r"[\d.]+|\[.*\]")
_SHARED_LIST = re.compile(r"^[ \t]*CommonInfoBases[ \t]*=(.+)$", re.IGNORECASE | re.MULTILINE)


@dataclass(frozen=True)
class Infobase:
    """``location`` is a folder, or ``host[:port]\\name`` for a base in a cluster."""

    kind: Literal["file", "server"]
    location: str
    user: str = ""
    password: str = field(default="", repr=False)

    @property
    def key(self) -> str:
        """The same for the usual spellings of one base."""
        place = self.location.replace("\\", "/").replace(":1541/", "/").rstrip("/")
        same = fold(place) if self.kind == "server" else os.path.normcase(os.path.realpath(place))
        return _digest(same)

    def has_database(self) -> bool:
        return child(Path(self.location), DATABASE_FILE).is_file()


@dataclass(frozen=True)
class ListedBase:
    """``base`` is None for one that Designer cannot open, such as a web address."""

    name: str
    base: Infobase | None
    folder: str = "/"
    version: str = ""


def parse_connection(text: str) -> Infobase | None:
    """``File="dir";`` or ``Srvr="host";Ref="name";``, with ``Usr`` and ``Pwd`` if it has them."""
    values = {
        name.lower(): double.replace('""', '"') or single or bare.strip()
        for name, double, single, bare in _PARAMETER.findall(text)
    }
    login = values.get("usr", ""), values.get("pwd", "")
    if values.get("file"):
        return Infobase("file", values["file"], *login)
    if values.get("srvr") and values.get("ref"):
        return Infobase("server", f"{values['srvr']}\\{values['ref']}", *login)
    return None


def read_base_list(path: Path) -> list[ListedBase]:
    """Not ``configparser``: the launcher allows equal names in different folders, and brackets in names."""
    sections: list[tuple[str, dict[str, str]]] = []
    for line in map(str.strip, read_text(path).splitlines()):
        if line.startswith("[") and line.endswith("]"):
            sections.append((line[1:-1], {}))
        elif sections:
            key, _, value = line.partition("=")
            sections[-1][1][key.strip().lower()] = value.strip()
    return [
        ListedBase(name, parse_connection(keys["connect"]), keys.get("folder", "/"), keys.get("version", ""))
        for name, keys in sections
        if keys.get("connect")
    ]


def listed_bases(system: System | None = None, environment: Mapping[str, str] = os.environ) -> list[ListedBase]:
    """The bases in the user's launcher, shared lists included."""
    system = system or current_system()
    own = [child(folder, "ibases.v8i") for folder in starter_folders(system, environment)]
    shared = [
        Path(name.strip()) for text in starter_settings(system, environment) for name in _SHARED_LIST.findall(text)
    ]
    return [base for path in dict.fromkeys([*own, *shared]) if os.path.isfile(path) for base in read_base_list(path)]


def lock_path(base: Infobase, system: System, environment: Mapping[str, str]) -> Path:
    """A place that every profile and OS user finds, however the base is spelled."""
    if base.kind == "file":
        return Path(base.location, "pi-1c.lock")
    server, _, name = fold(base.location).replace("/", "\\").removeprefix("tcp:\\\\").rpartition("\\")
    host, port = split.groups() if (split := re.fullmatch(r"(.*):(\d+)", server)) else (server, "1541")
    if host in ("localhost", "127.0.0.1", "[::1]"):
        host = fold(socket.gethostname())
    spelling = f"address-{_digest(host)}" if _ADDRESS.fullmatch(host) else f"name-{_digest(host.partition('.')[0])}"
    # Not the temporary folder of the environment, which is one user's.
    shared = environment.get("PUBLIC", "C:/Users/Public") if system == "windows" else "/tmp"
    return Path(shared, f"pi-1c-base-{_digest(f'{port}/{name}')}-{spelling}.lock")


@contextlib.contextmanager
def exclusive(base: Infobase) -> Iterator[None]:
    """Refuse at once if another operation of ours holds the base. The lock dies with its process."""
    path = lock_path(base, current_system(), os.environ)
    with _locked(path, base):
        # Two names or two addresses are two servers, but a name and an address may be one.
        if spelled := re.match(r"(pi-1c-base-\w+)-(name|address)-", path.name):
            for other in path.parent.glob(f"{spelled[1]}-{'name' if spelled[2] == 'address' else 'address'}-*.lock"):
                with _locked(other, base):
                    pass
        yield


@contextlib.contextmanager
def _locked(path: Path, base: Infobase) -> Iterator[None]:
    from filelock import FileLock, Timeout

    lock = FileLock(path, mode=0o666, thread_local=False)
    try:
        lock.acquire(blocking=False)
    except Timeout as error:
        raise UserError(phrase("platform.base_busy", base=base.location)) from error
    except OSError as error:
        raise UserError(phrase("host.cannot_write", path=path, reason=error.strerror)) from error
    try:
        yield
    finally:
        lock.release()


def _digest(text: str) -> str:
    return hashlib.sha256(os.fsencode(text)).hexdigest()[:12]
