"""The nearest valid names for one that is not."""

from collections.abc import Iterable

from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from agent_profile.core.catalogue import Text, phrase
from agent_profile.core.similar_names import closest
from agent_profile.host.paths import fold


def similar(name: str, candidates: Iterable[str]) -> Text:
    """A sentence to put after a message, or nothing."""
    names = closest(name, candidates)
    return phrase("code.similar", names=", ".join(names)) if names else ""


def is_typo(name: str, known: Iterable[str]) -> bool:
    return bool(process.extractOne(name, list(known), scorer=Levenshtein.distance, processor=fold, score_cutoff=2))
