"""How often the product, and each detector that is installed, reads a file rightly.

    python scripts/measure_decoding.py DUMP

The files are made from the dump's common modules. Install charset-normalizer, cchardet or chardetng-py to compare them.
"""

import codecs
import contextlib
import importlib
import random
import re
import sys
import tempfile
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path

from agent_profile.core.errors import UserError
from agent_profile.host.text import decoded, read_exact

ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1251", "cp866"]
DETECTORS = {
    "chardet": lambda library, data: library.detect(data, include_encodings=ENCODINGS)["encoding"],
    "charset_normalizer": lambda library, data: getattr(
        library.from_bytes(data, cp_isolation=ENCODINGS).best(), "encoding", None
    ),
    "cchardet": lambda library, data: library.detect(data)["encoding"],
    "chardetng_py": lambda library, data: library.detect(data, allow_utf8=True, tld=b"ru"),
}


def samples(dump: Path) -> dict[str, list[tuple[bytes, str]]]:
    chance = random.Random(1)
    texts = [path.read_text("utf-8-sig") for path in sorted(dump.glob("CommonModules/*/Ext/Module.bsl"))]
    words = sorted({word for text in texts for word in re.findall(r"\b[А-я][а-я]{1,9}\b", text)})
    made = defaultdict(list)
    for whole in chance.sample([text for text in texts if re.search("[а-я]", text[:300])], 50):
        text = whole[: chance.choice([300, 3000, 20000])]
        for page in ("cp1251", "cp866"):
            made["code page"].append((text.encode(page, "replace"), page))
            made["appended line"].append((text.encode() + "// Из консоли\r\n".encode(page), "utf-8"))
        made["UTF-16, no BOM"] += [(text.encode(order), order) for order in ("utf-16-le", "utf-16-be")]
        made["stray byte"] += [(text.encode(form) + b"// caf\xe9\r\n", "utf-8") for form in ("utf-8", "utf-8-sig")]
    for word in chance.sample(words, 1000):
        for encoding in ("utf-8", "cp1251", "cp866"):
            made[f"one word, {encoding}"].append((f"PREFIX=a\nIB_USER={word}\n".encode(encoding), encoding))
    return made


def is_right(guess: Callable[[bytes], str | None], data: bytes, encoding: str) -> bool:
    with contextlib.suppress(LookupError):
        return codecs.lookup(guess(data) or "ascii").name.removesuffix("-sig") == encoding
    return False


def main() -> None:
    made = samples(Path(sys.argv[1]))
    guesses = {"pi-1c": lambda data: getattr(decoded(data), "encoding", None)}
    for name, ask in DETECTORS.items():
        with contextlib.suppress(ImportError):
            library = importlib.import_module(name)
            guesses[name] = lambda data, ask=ask, library=library: ask(library, data)
    print("", "files", *guesses, sep=" | ")
    for kind, files in made.items():
        print(
            kind, len(files), *(sum(is_right(guess, *file) for file in files) for guess in guesses.values()), sep=" | "
        )
    refused = misread = 0
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "settings"
        for data, encoding in (file for kind, files in made.items() if kind.startswith("one word") for file in files):
            path.write_bytes(data)
            try:
                misread += read_exact(path) != data.decode(encoding)
            except UserError:
                refused += 1
    print(f"One word in a settings file: {refused} refused, {misread} misread")


if __name__ == "__main__":
    main()
