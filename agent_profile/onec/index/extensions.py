"""What an extension changes in its base."""

import re
from collections.abc import Iterator

from agent_profile.core.catalogue import phrase
from agent_profile.core.errors import UserError
from agent_profile.host import paths
from agent_profile.host.paths import fold
from agent_profile.onec.index.answers import Change
from agent_profile.onec.index.facts import Kind
from agent_profile.onec.index.reader import Entry, Reader
from agent_profile.onec.metadata.containers import Container
from agent_profile.onec.metadata.forms import Form, FormAttribute, FormCommand, FormItem
from agent_profile.onec.metadata.objects import MetaObject
from agent_profile.onec.schema import kinds
from agent_profile.onec.schema.extensions import EXTENDABLE_LISTS

_LISTS = (*EXTENDABLE_LISTS, "RegisteredDocuments")
_NAME = re.compile(r' name="([^"]+)" id=')
_FIRST_OWN_ID = 1_000_000


def changes(reader: Reader, name: str = "") -> list[Change]:
    """Of one extension, or of all. What it only adopts, and the insides of its own objects, are left out."""
    workspace = reader.workspace
    containers = [workspace.container(name)] if name.strip() else list(workspace.extensions)
    if not containers or containers[0].kind != "extension":
        known = ", ".join(extension.name for extension in workspace.extensions) or "—"
        raise UserError(phrase("index.no_extension", known=known))
    return [change for container in containers for change in _Survey(reader, container).changes()]


class _Survey:
    def __init__(self, reader: Reader, container: Container) -> None:
        self.reader = reader
        self.container = container
        base = reader.workspace.base_of(container)
        self.base = reader.workspace.scope(base, alone=True) if base else None

    def changes(self) -> Iterator[Change]:
        yield from self._modules(self.container.root)
        for subject in self.container.objects():
            if subject.adopted:
                yield from self._adopted(subject)
            else:
                yield self._change(subject, "object", subject.synonym)

    def _change(self, subject: MetaObject, change: str, detail: str, line: int = 0) -> Change:
        path = paths.relative(subject.path, self.reader.root)
        return Change(path, line or subject.line, self.container.name, change, subject.russian_name, detail)

    def _adopted(self, subject: MetaObject) -> Iterator[Change]:
        yield from self._properties(subject)
        yield from self._form(subject)
        yield from self._modules(subject)
        for child in subject.children():
            if child.adopted:
                yield from self._adopted(child)
            else:
                yield self._change(child, "member", str(child.type) if child.type.entries else child.synonym)
        known = self.base.find(subject.full_name) if self.base else None
        base_items = {fold(item.name) for item in known.predefined} if known else set()
        path = paths.relative(subject.predefined_path, self.reader.root) if known and subject.predefined else ""
        for item in subject.predefined if known else ():
            if fold(item.name) not in base_items:
                name = f"{subject.russian_name}.{item.name}"
                yield Change(path, item.line, self.container.name, "member", name, item.description)

    def _properties(self, subject: MetaObject) -> Iterator[Change]:
        known = self.base.find(subject.full_name) if self.base else None
        for name in _LISTS:
            before = set(map(fold, known.references(name))) if known else set()
            if added := [kinds.to_russian(one) for one in subject.references(name) if fold(one) not in before]:
                yield self._change(subject, "property", f"{name} + {', '.join(added)}")
        for name, state in subject.states.items():
            is_content = name in (*_LISTS, "Form", "Predefined") or name.endswith("Module")
            if state != "Notify" and not is_content:
                value = str(subject.type) if name == "Type" else subject.text(name)
                yield self._change(subject, "property", f"{name} = {value}" if value else name)
        if (rights := subject.rights) and rights.objects and "Rights" not in subject.states:
            yield self._change(subject, "property", "Rights")

    def _form(self, subject: MetaObject) -> Iterator[Change]:
        form = subject.form
        if form is None:
            return
        path, name = paths.relative(form.path, self.reader.root), subject.russian_name
        known = self.base.find(subject.full_name) if self.base else None
        base_form = known.form if known else None
        # An adopted form carries a snapshot of the base as it was then; the base may have changed since.
        snapshot = self.reader.text(path).partition("<BaseForm")[2]
        old = set(map(fold, _NAME.findall(snapshot)))
        old |= {fold(one.name) for _, one in _parts(base_form)} if base_form else set()
        added = [
            (one.line, f"{kind}.{one.name}")
            for kind, one in _parts(form)
            if (fold(one.name) not in old if old else one.id >= _FIRST_OWN_ID)
        ]
        for line, part in added:
            yield Change(path, line, self.container.name, "form-member", f"{name}.{part}")
        for handler in form.all_handlers():
            if handler.call_type:
                event = ".".join(filter(None, (name, handler.owner, handler.event)))
                detail = f"{handler.call_type} {handler.method}"
                yield Change(path, handler.line, self.container.name, "handler", event, detail)

    def _modules(self, subject: MetaObject) -> Iterator[Change]:
        for path in subject.modules().values():
            shown = paths.relative(path, self.reader.root)
            yield from map(self._method, self.reader.entries_in("f.path = ? AND s.kind = ?", shown, Kind.METHOD))

    def _method(self, method: Entry) -> Change:
        if method.intercepts:
            name = f"{method.title}.{method.target}"
            return Change(method.path, method.line, self.container.name, method.intercepts, name, method.name)
        return Change(method.path, method.line, self.container.name, "method", method.full_name)


def _parts(form: Form) -> Iterator[tuple[str, FormAttribute | FormCommand | FormItem]]:
    yield from (("Реквизит", one) for one in form.attributes)
    yield from (("Команда", one) for one in form.commands)
    yield from (("Элемент", one) for one in form.all_items() if not one.is_auxiliary)
