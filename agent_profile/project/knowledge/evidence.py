"""Checks a citation against the sources, and finds it again after they have changed.

A fragment is compared without its indentation, blank lines, encoding and line ends, and wherever it now lies.
"""

import os
import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from agent_profile.core.catalogue import Phrase, phrase
from agent_profile.core.errors import UserError
from agent_profile.core.secret_files import is_secret
from agent_profile.host import paths
from agent_profile.host.text import read_text
from agent_profile.onec.syntax.bsl.outline import Method, find_methods, outline
from agent_profile.project.knowledge.items import Evidence, Fragment, Item, digest, version_matches
from agent_profile.project.knowledge.store import Store

MAX_FILE_BYTES = 64 * 2**20
MAX_LINES = 2000
_CONTEXT_LINES = 40

Line = tuple[int, str]


@dataclass(frozen=True)
class Place:
    """Where cited text lies now. Line 0 means the whole file."""

    path: Path
    line: int = 0
    end_line: int = 0


class _Text:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.text = read_text(path)
        self.raw = self.text.split("\n")

    @cached_property
    def methods(self) -> list[Method]:
        return outline(self.text) if self.path.suffix.lower() in (".bsl", ".os") else []

    def lines(self, first: int = 1, last: int | None = None) -> list[Line]:
        return [(number, text) for number, raw in enumerate(self.raw[first - 1 : last], first) if (text := raw.strip())]

    def area(self, method: Method | None) -> list[Line]:
        return self.lines(method.first_line, method.last_line) if method else self.lines()

    def code(self, method: Method) -> list[Line]:
        return [line for line in self.area(method) if not line[1].startswith("//")]


class Sources:
    """One look at the files: each is read once."""

    def __init__(self, store: Store) -> None:
        self.project = store.project
        self.base = store.source_root()
        configuration = store.read().configuration
        self.version = configuration.version if configuration else ""
        self._texts: dict[Path, _Text] = {}

    def stored_path(self, path: Path) -> str:
        return Path(os.path.relpath(path, self.base)).as_posix() if path.drive == self.base.drive else path.as_posix()

    def resolve(self, cited: str) -> Path:
        """From the source root, as it is stored, or from the project's, as people and models write it."""
        try:
            candidates = [paths.resolve(folder, cited.strip()) for folder in (self.base, self.project.root)]
            path = next((one for one in candidates if one.exists()), None)
        except (OSError, ValueError):
            path = None
        if path is None:
            raise UserError(phrase("knowledge.no_file", path=cited[:200]))
        if is_secret(path) or not (path.is_relative_to(self.project.root) or self.project.workspace.locate(path)):
            raise UserError(phrase("knowledge.not_citable", path=cited))
        return path

    def pin(self, cited: Evidence) -> Evidence:
        """The citation with its exact place and hash. A note or a folder comes back with no hash."""
        if not cited.path:
            return cited.model_copy(update={"fragment": None})
        path = self.resolve(cited.path)
        pinned = Evidence(type=cited.type, path=self.stored_path(path), note=cited.note)
        if path.is_dir():
            return pinned
        text = self._text(path)
        method, span = _cited_span(text, cited)
        pinned.method = method.name if method else None
        if span:
            lines = _unique(text.area(method), span)
            pinned.fragment = Fragment(sha256=_hash(lines), lines=len(lines), first=_short(lines[0][1]))
            pinned.line, pinned.end_line = lines[0][0], lines[-1][0]
        elif method:
            pinned.fragment = Fragment(sha256=_hash(text.code(method)))
            pinned.line, pinned.end_line = method.line, method.last_line
        else:
            pinned.fragment = Fragment(sha256=_hash(text.lines()))
        return pinned

    def find(self, cited: Evidence) -> Place:
        """Raises ``UserError`` with the reason if the evidence is gone or has changed."""
        path, fragment = self.resolve(cited.path or ""), cited.fragment
        if fragment is None:
            return Place(path, cited.line or 0, cited.end_line or cited.line or 0)
        text = self._text(path)
        methods: Sequence[Method | None] = _named(text, cited.method) if cited.method else [None]
        for method in methods:
            if fragment.lines:
                if lines := next(_occurrences(text.area(method), fragment), None):
                    return Place(path, lines[0][0], lines[-1][0])
            elif fragment.sha256 == _hash(text.code(method) if method else text.lines()):
                return Place(path, method.line, method.last_line) if method else Place(path)
        raise UserError(phrase("knowledge.changed", place=":".join(filter(None, (cited.path, cited.method)))))

    def excerpt(self, place: Place, limit: int) -> list[str]:
        if not place.line or not place.path.is_file():
            return []
        text = self._text(place.path)
        numbers = [number for number, _ in text.lines(place.line, place.end_line)]
        shown = textwrap.dedent("\n".join(text.raw[number - 1].expandtabs(2)[:160] for number in numbers[:limit]))
        lines = [f"{number:>5}  {line}" for number, line in zip(numbers, shown.split("\n"), strict=False)]
        return lines + ["       …"] * (len(numbers) > limit)

    def staleness(self, item: Item) -> Phrase | str:
        """Why a fact no longer holds; empty if it does. A rule is a decision, and does not go stale by itself."""
        if item.is_policy:
            return ""
        if not version_matches(item.applies_to.version_range, self.version):
            return phrase("knowledge.other_version", wanted=item.applies_to.version_range, version=self.version)
        try:
            for cited in item.evidence:
                if cited.path:
                    self.find(cited)
        except UserError as error:
            return error.message
        return ""

    def _text(self, path: Path) -> _Text:
        if path not in self._texts:
            if not path.is_file() or path.stat().st_size > MAX_FILE_BYTES:
                raise UserError(phrase("knowledge.not_citable", path=paths.relative(path, self.project.root)))
            self._texts[path] = _Text(path)
        return self._texts[path]


def _cited_span(text: _Text, cited: Evidence) -> tuple[Method | None, list[Line]]:
    """The method that holds the citation, and its lines unless it means that whole method or the whole file."""
    named = _named(text, cited.method) if cited.method else []
    if cited.quote and cited.quote.strip():
        area = [line for method in named for line in text.area(method)] or text.lines()
        span = _quoted(area, cited)
    elif named and not cited.end_line:
        return min(named, key=lambda method: abs(method.line - (cited.line or 0))), []
    elif cited.line is None:
        return None, []
    else:
        last = cited.end_line or cited.line
        if not 1 <= cited.line <= last <= len(text.raw):
            raise UserError(phrase("knowledge.no_line", path=cited.path, line=cited.line, total=len(text.raw)))
        if not cited.end_line and (holder := _holder(text, cited.line, last)):
            return holder, []
        span = text.lines(cited.line, cited.end_line or _block_end(text.raw, cited.line))
    if not span or len(span) > MAX_LINES:
        raise UserError(phrase("knowledge.bad_span", path=cited.path, line=cited.line, limit=MAX_LINES))
    return _holder(text, span[0][0], span[-1][0]), span


def _named(text: _Text, name: str) -> list[Method]:
    if found := find_methods(text.methods, name):
        return list(found)
    raise UserError(phrase("knowledge.no_method", path=text.path.name, method=name))


def _holder(text: _Text, first: int, last: int) -> Method | None:
    return next((method for method in text.methods if method.first_line <= first and last <= method.last_line), None)


def _quoted(area: list[Line], cited: Evidence) -> list[Line]:
    """Of several matches, the nearest to the cited line."""
    wanted = [line.strip() for line in (cited.quote or "").splitlines() if line.strip()]
    starts = [at for at in range(len(area) - len(wanted) + 1) if wanted[0] in area[at][1]]
    starts = [at for at in starts if all(part in area[at + step][1] for step, part in enumerate(wanted))]
    if not starts:
        raise UserError(phrase("knowledge.no_quote", path=cited.path, quote=wanted[0][:80]))
    start = min(starts, key=lambda at: abs(area[at][0] - (cited.line or 0)))
    return area[start : start + len(wanted)]


def _block_end(raw: list[str], line: int) -> int:
    """A line that opens an XML element stands for the element: all that is indented below it, and the line after."""

    def indent(text: str) -> int:
        return len(text) - len(text.lstrip())

    end, depth = line, indent(raw[line - 1])
    while raw[line - 1].lstrip().startswith("<") and end < len(raw) and indent(raw[end]) > depth:
        end += 1
    return end + (end > line)


def _unique(area: list[Line], span: list[Line]) -> list[Line]:
    """A line such as ``<v8:Length>50`` has twins, which would vouch for it. Lines above it tell it from them."""
    start = area.index(span[0])
    for more in range(min(start, _CONTEXT_LINES) + 1):
        lines = area[start - more : start + len(span)]
        texts = [text for _, text in lines]
        twins = (at for at, (_, text) in enumerate(area) if text == texts[0] and at != start - more)
        if not any([text for _, text in area[at : at + len(texts)]] == texts for at in twins):
            break
    return lines


def _occurrences(area: list[Line], fragment: Fragment) -> Iterator[list[Line]]:
    for at, (_, text) in enumerate(area):
        if _short(text) == fragment.first and _hash(lines := area[at : at + (fragment.lines or 0)]) == fragment.sha256:
            yield lines


def _hash(lines: Sequence[Line]) -> str:
    return digest("\n".join(text for _, text in lines))


def _short(text: str) -> str:
    return digest(text)[:8]
