"""What masking hides in real sources, and how its time grows on hostile text.

python scripts/measure_masking.py FOLDER...
"""

import sys
import time
from collections import Counter
from pathlib import Path

from agent_profile.host import secrets
from agent_profile.host.text import text_of

TEXT = (".bsl", ".os", ".xml", ".mdo", ".form", ".txt", ".html", ".json", ".md", ".feature")
HOSTILE = ["pwd=", 'Pwd="', "A_PASSWORD=a ", " /P", ' /P"', "://a:", "key", "curl ", "A", "-----BEGIN PRIVATE KEY-----"]


def masked_places(folder: Path) -> None:
    places: Counter[str] = Counter()
    files = characters = 0
    seconds = 0.0
    for path in folder.rglob("*"):
        if path.suffix.lower() in TEXT and path.is_file():
            text = text_of(path.read_bytes())
            started = time.process_time()
            spans = secrets.hidden_spans(text)
            seconds += time.process_time() - started
            files, characters = files + 1, characters + len(text)
            for start, end in spans:
                before = text[max(start - 50, 0) : start].rpartition("\n")[2].strip()
                places[f"{before}⟦{text[start:end][:50]}⟧"] += 1
    print(f"{folder.name}: {files} files, {characters:,} characters, {seconds:.1f} s, {places.total()} masks")
    for place, count in places.most_common():
        print(f"{count:6} {place}")


def growth() -> None:
    secrets.remember("known-password")
    for piece in HOSTILE:
        times = []
        for size in (20_000, 200_000):
            text = piece * (size // len(piece))
            started = time.process_time()
            secrets.mask(text)
            times.append(time.process_time() - started)
        print(f"{piece!r}: {times[1]:.2f} s for 200,000 characters, {times[1] / times[0]:.0f} times that for 20,000")


if __name__ == "__main__":
    for argument in sys.argv[1:]:
        masked_places(Path(argument))
    growth()
