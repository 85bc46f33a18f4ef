"""Marks of machine-written and bureaucratic Russian. It finds them; rewriting is left to a person or a model."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from agent_profile.core.secret_files import is_secret
from agent_profile.host.profile import home
from agent_profile.host.text import read_text

VOICE_FILE = ".pi/1c/voice.md"
LONGEST_PARAGRAPH = 900

_PATTERNS = {
    "opening": r"в (современном мире|наши дни|эпоху \w+)|не секрет, что|как известно"
    r"|давайте (разбер|рассмотр|погруз)\w+"
    r"|(стоит|важно|следует|необходимо) (отметить|подчеркнуть|понимать|учитывать)|подводя итог\w*",
    "officialese": r"осуществл\w+|в (целях|рамках) |на (сегодняшний день|данный момент)|является|являются"
    r"|данн(ый|ая|ое|ого|ому|ом|ую|ой) \w+|име(ет|ют) место|посредством|вышеуказанн\w+",
    "passive": r"был[аио]? (выполнен|произвед[её]н|реализован|осуществл[её]н|провед[её]н|принят)\w*"
    r"|производится|производятся",
    "hype": r"уникальн\w+ (возможност|решени|инструмент)\w+|инновационн\w+|революционн\w+"
    r"|бесшовн\w+|мощн\w+ инструмент\w*"
    r"|на (качественно )?новый уровень|игра(ет|ют) (ключевую|важную) роль|не просто [^.\n]{1,60}?(, а| — это)",
    "chatbot": r"отличный вопрос|конечно!|надеюсь, (это|что это) поможет|дайте знать"
    r"|с радостью помогу|если хотите, (я )?могу",
}
_MARKS = {kind: re.compile(rf"(?<!\w)(?:{pattern})", re.IGNORECASE) for kind, pattern in _PATTERNS.items()}
_VERBATIM = re.compile(r"^```.*?^```|`[^`\n]*`|«[^»\n]{0,200}»|^>[^\n]*", re.MULTILINE | re.DOTALL)
_PARAGRAPH = re.compile(r"(?:^(?![ \t]*+(?:[-*|#]|\d+\.|$))[^\n]++\n?)++", re.MULTILINE)


@dataclass(frozen=True)
class Mark:
    line: int
    kind: str
    text: str


def voice(root: Path) -> str:
    """How the project's author writes: the project's own profile, else the user's."""
    own = (root / VOICE_FILE).resolve()
    is_safe = own.is_relative_to(root) and not is_secret(own)  # A clone could link it to any file.
    files = (own, home() / "voice.md") if is_safe else (home() / "voice.md",)
    return next((read_text(path).strip() for path in files if path.is_file()), "")


def listed(profile: str, label: str) -> list[str]:
    lines = re.findall(rf"^[-* \t]*(?:{label})[ \t]*:(.*)", profile, re.MULTILINE | re.IGNORECASE)
    return [word for line in lines for item in line.split(",") if (word := item.strip(' «»"`.').lower())]


def marks(text: str, profile: str = "") -> list[Mark]:
    """Code and quotations are left alone. A profile's "keep:" and "avoid:" lines adjust what counts."""
    prose = _VERBATIM.sub(lambda found: re.sub(r"[^\n]", " ", found[0]), text)
    kept = listed(profile, "keep|оставлять")
    found = []
    line = position = 0
    for start, kind, words in sorted(_find(prose, listed(profile, "avoid|избегать"))):
        line, position = line + prose.count("\n", position, start), start
        if kind == "wall" or not any(word in words.lower() for word in kept):
            found.append(Mark(line + 1, kind, words.strip()))
    return found


def _find(prose: str, avoided: Sequence[str]) -> Iterator[tuple[int, str, str]]:
    own = {"voice": re.compile(rf"(?<!\w)(?:{'|'.join(map(re.escape, avoided))})", re.IGNORECASE)} if avoided else {}
    for kind, pattern in (_MARKS | own).items():
        yield from ((found.start(), kind, found[0]) for found in pattern.finditer(prose))
    for paragraph in _PARAGRAPH.finditer(prose):
        if len(paragraph[0]) > LONGEST_PARAGRAPH:
            yield paragraph.start(), "wall", f"{paragraph[0][:40]}…"
