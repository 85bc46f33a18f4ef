"""One module as the search for unused code sees it."""

from collections.abc import Iterable
from functools import cached_property
from pathlib import Path

from agent_profile.host.paths import fold
from agent_profile.host.text import text_of
from agent_profile.onec.checks.unused.module_words import ModuleWords
from agent_profile.onec.checks.unused.results import Reach, Unused, UnusedKind
from agent_profile.onec.metadata.workspace import Workspace
from agent_profile.onec.schema import kinds
from agent_profile.onec.schema.side_effects import EVALUATORS
from agent_profile.onec.semantic.bsl.context import ModuleContext
from agent_profile.onec.semantic.bsl.entry_points import twin_paths
from agent_profile.onec.semantic.bsl.world import APPLICATION_MODULES
from agent_profile.onec.syntax.bsl import tree
from agent_profile.onec.syntax.bsl.lexer import Lines, tokenize


class ModuleReading:
    def __init__(self, workspace: Workspace, path: Path) -> None:
        self.workspace, self.path = workspace, path
        self.text = text_of(workspace.files.read(path))
        self.context = ModuleContext(workspace, path)
        self.words = ModuleWords(self.text)

    @cached_property
    def syntax(self) -> tree.Module:
        self.context.parse(self.text, every_branch=True)
        return self.context.tree

    @cached_property
    def methods(self) -> list[list[tree.Routine]]:
        """The forms of each method, and of the module's own statements. Those that do not parse are left out."""
        by_place: dict[int, list[tree.Routine]] = {}
        for routine in self.syntax.routines:
            by_place.setdefault(routine.name_start if routine.name else -1, []).append(routine)
        return [forms for forms in by_place.values() if not any(form.is_broken for form in forms)]

    @cached_property
    def twins(self) -> list[ModuleWords]:
        return [ModuleWords(text_of(self.workspace.files.read(path))) for path in twin_paths(self.context)]

    @cached_property
    def _lines(self) -> Lines:
        return Lines(self.text)

    @property
    def export_reach(self) -> Reach:
        subject = self.context.subject
        is_global = self.context.kind in APPLICATION_MODULES or bool(self.holder and subject and subject.flag("Global"))
        return Reach.GLOBAL if is_global else Reach.EXPORT

    @property
    def holder(self) -> str:
        subject = self.context.subject
        return fold(subject.name) if subject and subject.kind is kinds.COMMON_MODULE else ""

    @cached_property
    def has_unseen_users(self) -> bool:
        """Whether its exports are for code that the project does not hold."""
        context = self.context
        if context.kind in (None, kinds.EXTERNAL_CONNECTION_MODULE) or context.container is None:
            return True
        if context.container.is_external:
            return context.kind is kinds.OBJECT_MODULE
        # The absent base may ask an extension's objects for its library's methods by name.
        return self.workspace.base_of(context.container) is None and not self.holder and not context.has_directives

    def is_named_in_string(self, key: str) -> bool:
        return any(key in words.named or words.may_build(key) for words in (self.words, *self.twins))

    def executes_text(self, forms: Iterable[tree.Routine], bare: Iterable[str]) -> bool:
        """Whether a method with these bare names has ``Выполнить`` or ``Вычислить``, which see all its variables."""
        if not EVALUATORS.keys().isdisjoint(bare):
            return True
        tokens = (tokenize(self.text, form.body_start, form.body_end).kinds for form in forms)
        return any(
            kind == "Execute" and previous != "."
            for body in tokens
            for previous, kind in zip(["", *body], body, strict=False)
        )

    def is_vendor_line(self, routine: tree.Routine, offset: int) -> bool:
        """In a controlled copy only what the extension inserted is its own to change."""
        is_copy = any(
            annotation.name.key in ("изменениеиконтроль", "changeandvalidate") for annotation in routine.annotations
        )
        return is_copy and not any(block.kind == "Insert" for block in self.syntax.blocks_at(offset))

    def unused(self, offset: int, kind: UnusedKind, name: str, method: str = "") -> Unused:
        return Unused(self.path, self._lines.line(offset), kind, name, method)
