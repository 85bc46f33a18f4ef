"""What stands at one place of a file, and its type."""

from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path

from agent_profile.core.catalogue import phrase
from agent_profile.core.errors import UserError
from agent_profile.host import paths
from agent_profile.host.paths import fold
from agent_profile.host.text import text_of
from agent_profile.onec.index import keys
from agent_profile.onec.index.answers import DefinitionKind, Meaning
from agent_profile.onec.index.model_reading import target_of
from agent_profile.onec.index.reader import Entry, Reader
from agent_profile.onec.metadata.workspace import Workspace
from agent_profile.onec.semantic.bsl.model import ModuleModel
from agent_profile.onec.semantic.bsl.values import Value
from agent_profile.onec.semantic.symbols import (
    Certainty,
    LocalNameSymbol,
    MetadataSymbol,
    Occurrence,
    PlatformSymbol,
    VariableSymbol,
)
from agent_profile.onec.semantic.xml.file_names import names_in_xml
from agent_profile.onec.syntax.bsl import tree, walking
from agent_profile.onec.syntax.bsl.lexer import Lines
from agent_profile.onec.syntax.bsl.outline import outline


def meanings_at(reader: Reader, typed: str, line: int, column: int) -> list[Meaning]:
    """Several if the name has several meanings, as a field of a composite type does. Columns count characters."""
    with reader.confirmations.lock:
        return list(dict.fromkeys(_place(reader, typed, line, column).meanings()))


def entries_at(reader: Reader, typed: str, line: int, column: int) -> list[Entry]:
    """The methods and the metadata among them."""
    with reader.confirmations.lock:
        place = _place(reader, typed, line, column)
        return [entry for found in place.occurrences if (entry := place.entry(found))]


def _place(reader: Reader, typed: str, line: int, column: int) -> "_Place":
    workspace = reader.workspace
    path = paths.resolve(reader.root, typed)
    shown = paths.relative(path, reader.root)
    if reader.execute("SELECT 1 FROM files WHERE path_key = ?", (keys.digest(fold(shown)),)).fetchone() is None:
        raise UserError(phrase("index.not_indexed", path=typed))
    text = text_of(workspace.files.read(path))
    rows = text.split("\n")
    if not (1 <= line <= len(rows) and 1 <= column <= len(rows[line - 1]) + 1):
        raise UserError(phrase("index.no_such_place", path=shown, line=line, column=column))
    offset = Lines(text).starts[line - 1] + column - 1
    place = _Place(reader, workspace, path, text, offset)
    if place.occurrences:
        return place
    raise UserError(phrase("index.no_name_there", path=shown, line=line, column=column))


class _Place:
    def __init__(self, reader: Reader, workspace: Workspace, path: Path, text: str, offset: int) -> None:
        self.reader, self.workspace, self.path, self.text = reader, workspace, path, text
        self.model: ModuleModel | None = None
        if path.suffix.lower() == ".bsl":
            around = {
                text[method.start : method.end] for method in outline(text) if method.start <= offset <= method.end
            }
            self.model = ModuleModel(workspace, path, text, around.__contains__)
            here = self.model.occurrences_at(offset)
        else:
            here = [found for found, _ in names_in_xml(workspace, path) if found.start <= offset <= found.end]
        self.occurrences = [found for found in here if found.symbol] or here[:1]

    def meanings(self) -> Iterator[Meaning]:
        for found in self.occurrences:
            types, probable = self._types(found), found.certainty is Certainty.POSSIBLE
            if entry := self.entry(found):
                yield Meaning(**asdict(self.reader.definition(entry)), type=types, probable=probable)
            else:
                name, kind, path, line = self._unlisted(found)
                location = self.workspace.locate(path)
                container = location.container.name if location and kind != "platform" else ""
                shown = paths.relative(path, self.reader.root)
                yield Meaning(shown, line, name, kind, container, type=types, probable=probable)

    def entry(self, found: Occurrence) -> Entry | None:
        target = target_of(found.symbol, self.reader.root)
        if not isinstance(found.symbol, MetadataSymbol):
            return next(iter(self.reader.methods_at(target)), None)
        owner, name = keys.digest(keys.owner_of(target)), keys.digest(target.rpartition(".")[2])
        namesakes = self.reader.entries_in("f.owner = ? AND f.module IS NULL AND s.key = ?", owner, name)
        same = [entry for entry in namesakes if entry.target_name == target]
        return min(same, key=lambda entry: entry.adopted, default=None)

    def _unlisted(self, found: Occurrence) -> tuple[str, DefinitionKind, Path, int]:
        """The name, the kind and the place of what the index has no row for. With no place of its own, it is here."""
        symbol, here = found.symbol, Lines(self.text).line(found.start)
        match symbol:
            case VariableSymbol():
                is_local = self.model and symbol.module == self.path
                model = self.model if is_local else ModuleModel(self.workspace, symbol.module, focus=lambda _: False)
                declared = model.declaration_of(symbol) if model else None
                kind: DefinitionKind = "parameter" if symbol.is_parameter else "variable"
                if model and declared:
                    return symbol.name, kind, symbol.module, Lines(model.text).line(declared.start)
                return symbol.name, kind, self.path, here
            case LocalNameSymbol():
                path = symbol.module or self.path
                lines = Lines(text_of(self.workspace.files.read(path)))
                return symbol.name, "local-name", path, lines.line(symbol.declared_at)
            case PlatformSymbol():
                return f"{symbol.owner}.{symbol.name}".lstrip("."), "platform", self.path, here
            case MetadataSymbol():
                return symbol.full_name, "member", self.path, here
        return self.text[found.start : found.end], "unknown", self.path, here

    def _types(self, found: Occurrence) -> str:
        """Of the value that the name gives here: for a function, of its result."""
        if self.model is None:
            return ""
        for query in self.model.queries:
            for inner in query.model.occurrences:
                if query.offset(inner.start) == found.start:
                    described = query.model.type_at(inner.start)
                    return ", ".join(described.spellings()) if described else ""
        value = self._value(self.model, found.start)
        return ", ".join(option.name for option in value.types) if value else ""

    def _value(self, model: ModuleModel, offset: int) -> Value | None:
        *above, node = [None, *walking.path_at(model.tree, offset)]
        holder = above[-1] if above else None
        if isinstance(holder, tree.Assign) and node is holder.target:
            return model.value_of(holder.value)
        if isinstance(holder, tree.New) and node is holder.type:
            return model.value_of(holder)
        return model.value_of(node) if node and not isinstance(node, tree.Literal) else None
