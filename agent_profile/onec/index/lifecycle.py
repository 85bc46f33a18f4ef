"""What runs when an object is written, posted or deleted, in the platform's order."""

from collections.abc import Iterator
from typing import Literal

from agent_profile.core.catalogue import phrase
from agent_profile.core.errors import UserError
from agent_profile.host.paths import fold
from agent_profile.onec.index import keys, lookup
from agent_profile.onec.index.answers import Step
from agent_profile.onec.index.facts import Kind
from agent_profile.onec.index.reader import Entry, Reader
from agent_profile.onec.metadata.objects import MetaObject
from agent_profile.onec.metadata.subscriptions import Subscriptions
from agent_profile.onec.schema import kinds
from agent_profile.onec.schema.events import EVENT_NAMES
from agent_profile.onec.schema.forms.events import EVENTS

Action = Literal["write", "post", "unpost", "delete"]

_RUSSIAN = {**EVENT_NAMES, **{name: event.russian for name, event in EVENTS["Form"].items()}}
_WRITTEN_MODULES = (kinds.OBJECT_MODULE, kinds.RECORD_SET_MODULE, kinds.VALUE_MANAGER_MODULE)
_INTERCEPT_ORDER = {"before": 0, "around": 1, "change": 1, "": 2, "after": 3}
_CALL_TYPES = {"Before": "before", "Override": "around", "After": "after"}


def steps(reader: Reader, name: str, action: Action | None) -> list[Step]:
    """By default a document that can be posted is posted, and anything else is written."""
    entry = lookup.require(reader, name, Kind.OBJECT)[0]
    subject = reader.workspace.require(entry.full_name)
    is_writable = subject.kind.is_reference or subject.kind.modules[:1] != (kinds.OBJECT_MODULE,)
    if not is_writable or not subject.kind.modules or subject.kind.modules[0] not in _WRITTEN_MODULES:
        raise UserError(phrase("index.not_writable", name=entry.full_name))
    can_post = subject.kind is kinds.DOCUMENT and subject.text("Posting") != "Deny"
    if action in ("post", "unpost") and not can_post:
        raise UserError(phrase("index.not_postable", name=entry.full_name))
    if action == "delete" and not subject.kind.is_reference:
        action = "write"  # Records are deleted by writing a set without them.
    return list(_Sequence(reader, subject).of(action or ("post" if can_post else "write")))


class _Sequence:
    def __init__(self, reader: Reader, subject: MetaObject) -> None:
        self.reader = reader
        self.subject = subject
        self.scope = reader.workspace.scope(subject.container)
        self.subscriptions = Subscriptions(self.scope)
        default = subject.text("DefaultObjectForm") or subject.text("DefaultRecordForm")
        self.form = self.scope.find(default) if default else None

    def of(self, action: Action) -> Iterator[Step]:
        subject = self.subject
        if action == "delete":
            yield from self._event(subject, "BeforeDelete")
            return
        yield from self._form_event("BeforeWrite")
        if action == "post" or (action == "write" and subject.text("Posting") != "Allow"):
            yield from self._form_event("FillCheckProcessingAtServer")
            yield from self._event(subject, "FillCheckProcessing")
        yield from self._form_event("BeforeWriteAtServer")
        yield from self._event(subject, "BeforeWrite")
        if action == "unpost":
            yield from self._event(subject, "UndoPosting")
            yield from self._record_sets()
        else:
            yield from self._event(subject, "OnSetNewNumber")
            yield from self._event(subject, "OnSetNewCode")
        yield from self._event(subject, "OnWrite")
        if action == "post":
            yield from self._event(subject, "Posting")
            yield from self._record_sets()
        for event in ("OnWriteAtServer", "AfterWriteAtServer", "AfterWrite"):
            yield from self._form_event(event)

    def _record_sets(self) -> Iterator[Step]:
        for register in filter(None, map(self.scope.find, self.subject.references("RegisterRecords"))):
            for event in ("BeforeWrite", "OnWrite"):
                yield from self._event(register, event)

    def _event(self, source: MetaObject, event: str) -> Iterator[Step]:
        """The module's own handler, subscriptions that name the type, then those for every type of the kind."""
        label = _RUSSIAN[event] if source is self.subject else f"{source.russian_name}.{_RUSSIAN[event]}"
        module = source.kind.modules[0]
        key = keys.module_key([(source.kind, source.name)], module)
        yield from self._handler(label, key, {fold(event), fold(_RUSSIAN[event])}, "module")
        for subscription in self.subscriptions.of(source, module, event):
            holder, _, method = fold(subscription.text("Handler")).rpartition(".")
            found = list(self._handler(label, holder, {method}, "subscription", subscription.name))
            yield from found or [self._unresolved(label, subscription)]

    def _unresolved(self, label: str, subscription: MetaObject) -> Step:
        """The handler is not in the sources, and the subscription is all there is to point at."""
        path = subscription.path
        shown = (path.relative_to(self.reader.root) if path.is_relative_to(self.reader.root) else path).as_posix()
        name = subscription.text("Handler").partition(".")[2]
        container = subscription.container.name
        return Step(shown, subscription.line, label, name, "subscription", container, subscription.name)

    def _form_event(self, event: str) -> Iterator[Step]:
        """The default form's handlers run only when a person writes the object from that form."""
        if self.form is None:
            return
        key, label = fold(self.form.full_name), f"{self.form.name}.{_RUSSIAN[event]}"
        handlers = [
            (_CALL_TYPES.get(handler.call_type, ""), fold(handler.method))
            for layer in self.form.layers
            for handler in (layer.form.handlers if layer.form else ())
            if handler.event == event
        ]
        for call_type, method in sorted(dict.fromkeys(handlers), key=lambda pair: _INTERCEPT_ORDER[pair[0]]):
            yield from self._handler(label, key, {method}, call_type or "form")

    def _handler(self, event: str, module: str, names: set[str], via: str, subscription: str = "") -> Iterator[Step]:
        """A method between its interceptors. An event can be intercepted though the base does not handle it."""
        digest = keys.digest(module)
        found: list[Entry] = [entry for name in names for entry in self.reader.methods_of(digest, name)]
        found = [entry for entry in found if not entry.intercepts]
        interceptors = self.reader.entries_in("f.module = ? AND s.intercepts != ''", digest)
        found += [entry for entry in interceptors if fold(entry.target) in names]
        for entry in sorted(found, key=lambda entry: _INTERCEPT_ORDER[entry.intercepts]):
            container = self.reader.definition(entry).container
            yield Step(entry.path, entry.line, event, entry.full_name, entry.intercepts or via, container, subscription)
