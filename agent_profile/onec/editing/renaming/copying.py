"""What a renaming does to values that are copied by name: template parameters follow, and the rest is listed."""

import re
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from agent_profile.host.paths import fold
from agent_profile.host.text import text_of
from agent_profile.onec.editing.renaming.doubts import Likelihood, doubt_at
from agent_profile.onec.editing.renaming.fills import MAY_FILL, Fill, Side, fills_in, side_of
from agent_profile.onec.editing.renaming.readings import Reading, read_file
from agent_profile.onec.editing.renaming.spelling import Word
from agent_profile.onec.editing.renaming.targets import identity
from agent_profile.onec.editing.renaming.uses import Uses
from agent_profile.onec.metadata.objects import MetaObject
from agent_profile.onec.semantic.bsl.templates import Sheet
from agent_profile.onec.semantic.symbols import MetadataSymbol, Role

_BEFORE_PARAMETER = re.compile(r"(?:<(?:\w++:)?+(?:parameter|detailParameter|pictureParameter)>|\[)\s*+\Z").search
_LOOKED_BACK = 40


class Copying:
    """Call ``note`` for each module, and then ``finish``."""

    def __init__(self, uses: Uses) -> None:
        self._uses, self._old, self._new = uses, uses.target.name, uses.new_name
        self._filled: dict[MetaObject, list[tuple[Reading, Fill]]] = {}
        self.templates: list[MetaObject] = []
        """Those whose parameter is renamed with the target."""

    def _is_ours(self, side: Side) -> bool:
        return not side.symbols.isdisjoint(self._uses.symbols)

    def note(self, reading: Reading) -> None:
        for fill in fills_in(reading.model) if reading.model and MAY_FILL(reading.text) else ():
            receiver, source = side_of(fill.receiver, self._old), side_of(fill.source, self._old)
            if self._is_ours(receiver) == self._is_ours(source):
                continue
            other_value, other = (fill.source, source) if self._is_ours(receiver) else (fill.receiver, receiver)
            if not fill.copies(self._old):
                continue
            if fill.sheet and other.has_name:
                self._filled.setdefault(fill.sheet.template, []).append((reading, fill))
            elif other.has_name:
                self._doubt(reading, fill, "copied", Likelihood.HIGH)
            elif side_of(other_value, self._new).has_name:
                self._doubt(reading, fill, "newly_copied", Likelihood.HIGH)
            elif not other.is_known:
                self._doubt(reading, fill, "maybe_copied", Likelihood.MEDIUM)

    def _doubt(self, reading: Reading, fill: Fill, reason: str, likelihood: Likelihood) -> None:
        self._uses.doubts.append(doubt_at(reading, fill.start, reason, likelihood, old=self._old, new=self._new))

    def finish(self, modules_naming: Callable[[list[Word]], list[set[Path]]]) -> None:
        loaders = modules_naming([Word(template.name) for template in self._filled]) if self._filled else []
        for (template, fills), modules in zip(self._filled.items(), loaders, strict=True):
            readings = list(self._loading(template, modules | {reading.path for reading, _ in fills}))
            if self._may_follow(template, readings):
                self._rename_parameter(template, readings)
            else:
                for reading, fill in fills:
                    self._doubt(reading, fill, "copied", Likelihood.HIGH)

    def _loading(self, template: MetaObject, modules: Iterable[Path]) -> Iterator[Reading]:
        workspace, word = self._uses.workspace, self._uses.word
        for path in sorted(path for path in modules if path.suffix.lower() == ".bsl"):
            text = text_of(workspace.files.read(path))
            if word.stands_in(text) or MAY_FILL(text):
                yield read_file(
                    workspace, path, text, word, lambda method: word.stands_in(method) or bool(MAY_FILL(method))
                )

    def _may_follow(self, template: MetaObject, readings: list[Reading]) -> bool:
        """Only if the target is all that fills the parameter, and no other parameter has the new name."""
        if fold(self._new) in (Sheet(template=template, label="").parameters or {}):
            return False
        fills = (fill for reading in readings if reading.model for fill in fills_in(reading.model))
        into = (fill for fill in fills if fill.sheet and fill.sheet.template == template)
        sources = (side_of(fill.source, self._old) for fill in into if side_of(fill.receiver, self._old).has_name)
        return all(self._is_ours(source) or (source.is_known and not source.has_name) for source in sources)

    def _rename_parameter(self, template: MetaObject, readings: list[Reading]) -> None:
        uses, path = self._uses, template.body_path
        assert path is not None
        text = text_of(uses.workspace.files.read(path))
        spans = Word(self._old).spans(text)
        named = [span for span in spans if _BEFORE_PARAMETER(text[max(span[0] - _LOOKED_BACK, 0) : span[0]])]
        uses.edits[path].update(uses.edit_at(text, *span) for span in named)
        uses.doubts[:] = [doubt for doubt in uses.doubts if doubt.path != path]
        parameter = identity(MetadataSymbol(f"{template.full_name}.Parameter.{self._old}"))
        for reading in readings:
            for found in reading.occurrences:
                if identity(found.symbol) == parameter and found.role is not Role.DECLARATION:
                    uses.edits[reading.path].add(uses.edit_at(reading.text, found.start, found.end))
        self.templates.append(template)
