"""Each module's distinct words, in a tenth of its size: text search reads only the modules that have its words.

They are gathered by the first search, which has to read every module anyway. Run as a program, this module
gathers them ahead of time.
"""

import codecs
import json
import sqlite3
import string
import sys
import zlib
from collections.abc import Iterator
from contextlib import closing, suppress
from pathlib import Path

from agent_profile.host.paths import fold
from agent_profile.host.text import text_of
from agent_profile.onec.index import store
from agent_profile.onec.index.sources import Role

_MOST_WORDS = 4
_BATCH = 200
_SEPARATORS = bytes.maketrans(string.punctuation.encode(), b" " * len(string.punctuation))
_VALID = "files f JOIN lexicons l ON l.file = f.id AND l.checksum = f.checksum"


def candidates(database: sqlite3.Connection, root: Path, text: str) -> set[int]:
    """The modules that may hold the text."""
    words = sorted(_lexicon(text.encode(errors="replace")).split(), key=len)[::-1][:_MOST_WORDS]
    condition = " AND ".join(["instr(words, ?)"] * len(words)) or "1"
    found = {file for (file,) in database.execute(f"SELECT f.id FROM {_VALID} WHERE {condition}", words)}
    index = database.execute("PRAGMA database_list").fetchone()[2]
    found.update(
        file for file, lexicon in _gather(index, root, _lacking(database)) if all(word in lexicon for word in words)
    )
    return found


def _lacking(database: sqlite3.Connection) -> list[tuple[int, str]]:
    query = f"SELECT id, path FROM files WHERE role = ? AND problem IS NULL AND id NOT IN (SELECT f.id FROM {_VALID})"
    return database.execute(query, (Role.MODULE,)).fetchall()


def _gather(index: str, root: Path, files: list[tuple[int, str]]) -> Iterator[tuple[int, bytes]]:
    for start in range(0, len(files), _BATCH):
        rows = []
        for file, path in files[start : start + _BATCH]:
            with suppress(OSError):
                data = (root / path).read_bytes()
                rows.append((file, zlib.crc32(data), _lexicon(data)))
        # If another process is writing for long, the next search gathers these again.
        with suppress(sqlite3.OperationalError), closing(store.connect(index, patience=1)) as database, database:
            database.execute("BEGIN IMMEDIATE")
            database.executemany("INSERT OR REPLACE INTO lexicons VALUES (?, ?, ?)", rows)
        yield from ((file, lexicon) for file, _, lexicon in rows)


def _lexicon(data: bytes) -> bytes:
    if not data.startswith(codecs.BOM_UTF8):  # Words are split as bytes, so UTF-8 needs no decoding yet.
        data = text_of(data).encode()
    words = b" ".join(dict.fromkeys(data.translate(_SEPARATORS).split())).decode("utf-8-sig", errors="replace")
    # A byte for a letter. What cp1251 lacks becomes "?" in the text and in the module alike.
    return fold(words).encode("cp1251", errors="replace")


def _serve() -> None:
    index, root = json.loads(sys.stdin.buffer.readline())
    with closing(store.connect(index)) as database:
        files = _lacking(database)
    for _ in _gather(index, Path(root), files):
        pass


if __name__ == "__main__":
    _serve()
