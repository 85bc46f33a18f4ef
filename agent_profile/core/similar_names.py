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
