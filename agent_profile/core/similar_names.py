"""«Did you mean»."""

import unicodedata
from collections.abc import Iterable


def closest(word: str, candidates: Iterable[str], limit: int = 3) -> list[str]:
    """The names that ``word`` most likely stands for: near spellings first, then names that contain it."""
    from rapidfuzz import fuzz, process

    wanted = _key(word)
    keys = {candidate: _key(candidate) for candidate in candidates}
    near = [found[2] for found in process.extract(wanted, keys, scorer=fuzz.ratio, score_cutoff=70, limit=limit)]
    related = [
        name for name, key in keys.items() if min(len(key), len(wanted)) > 3 and (wanted in key or key in wanted)
    ]
    related.sort(key=lambda name: abs(len(name) - len(word)))
    return list(dict.fromkeys(near + related))[:limit]


def _key(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold().replace("ё", "е")


def misspelt(key: str, known: Iterable[str]) -> str:
    """The known key that ``key`` misses by letter case, separators or one slip of the finger; else empty."""
    names = list(known)
    if key in names or not names:
        return ""
    from rapidfuzz.distance import OSA

    distance, name = min((OSA.distance(_letters(key), _letters(name)), name) for name in names)
    return name if distance == 0 or (distance == 1 and len(name) > 3) else ""


def _letters(key: str) -> str:
    return "".join(filter(str.isalnum, _key(key)))
