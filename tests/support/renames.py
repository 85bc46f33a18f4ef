"""Random renamings, carried out in memory and taken back."""

import re
import textwrap
from collections import Counter
from dataclasses import dataclass, field

from agent_profile.core.errors import UserError
from agent_profile.host.text import text_of
from agent_profile.onec.checks.registry import check_source, is_checked
from agent_profile.onec.checks.source import Source
from agent_profile.onec.editing.renaming import targets
from agent_profile.onec.editing.renaming.addresses import find_target
from agent_profile.onec.editing.renaming.candidates import files_of, search_files
from agent_profile.onec.editing.renaming.plan import plan_renaming
from agent_profile.onec.editing.renaming.spelling import Word, caseless
from agent_profile.onec.metadata.workspace import Workspace
from agent_profile.onec.schema import kinds
from agent_profile.onec.semantic.bsl.model import ModuleModel
from agent_profile.onec.semantic.symbols import MethodSymbol, VariableSymbol
from tests.support.checks import DEMO, PLACES

CODE_KINDS = ("method", "parameter", "variable", "module variable")
_SEPARATORS = bytes.maketrans(b"\"'(),;<=>|/[]", b" " * 13)


class RememberedSearch:
    """The answers of ``search_files`` from each file's distinct words, which are gathered once."""

    def __init__(self, workspace):
        self.words = {
            container: {
                path: b" ".join(set(caseless(workspace.files.read(path)).translate(_SEPARATORS).split()))
                for path in files_of(workspace, container)
            }
            for container in workspace.containers
        }

    def __call__(self, workspace, containers, words):
        if containers[0].is_external:
            return search_files(workspace, containers, words)
        overlay = workspace.files.overlay
        contents = {path: known for container in containers for path, known in self.words.get(container, {}).items()}
        contents |= {path: data and caseless(data) for path, data in overlay.items() if _is_text(path)}
        return [{path for path, known in contents.items() if known and word.may_be_in(known)} for word in words]


def _is_text(path):
    return path.suffix in (".bsl", ".xml", ".html", ".txt")


def _kind_of(described):
    if described.parent is None:
        return "object"
    if described.parent.kind is kinds.TABULAR_SECTION:
        return "column"
    named = (kinds.ATTRIBUTE, kinds.TABULAR_SECTION, kinds.DIMENSION, kinds.RESOURCE, kinds.ENUM_VALUE)
    return described.kind.english if described.kind in (*named, kinds.FORM, kinds.TEMPLATE, kinds.COMMAND) else "other"


def metadata_targets(workspace):
    """By kind."""
    found = {}
    for container in workspace.containers:
        scope = workspace.scope(container)
        for top in container.objects():
            merged = scope.find(top.full_name)
            for part in merged.walk() if top.kind is not kinds.LANGUAGE and not top.adopted else ():
                if not part.adopted:
                    found.setdefault(_kind_of(part), []).append(targets.of_object(part))
            for item in top.predefined:
                found.setdefault("predefined", []).append(targets.of_predefined(merged, item.name))
    return found


def form_targets(form):
    found = {}
    for member in targets.form_members(form):
        found.setdefault(member.sort.name.lower().replace("_", " "), []).append(member)
    return found


def code_targets(workspace, path):
    found = {}
    for symbol in dict.fromkeys(occurrence.symbol for occurrence in ModuleModel(workspace, path).occurrences):
        if not isinstance(symbol, MethodSymbol | VariableSymbol) or symbol.module != path:
            continue
        if isinstance(symbol, MethodSymbol):
            kind = "method"
        elif symbol.method is None:
            kind = "module variable"
        else:
            kind = "parameter" if symbol.is_parameter else "variable"
        if getattr(symbol, "method", None) != "" and (target := targets.of_code(workspace, symbol)):
            found.setdefault(kind, []).append(target)
    return found


@dataclass
class Trip:
    """``faults`` is empty if nothing was found after the renaming, and renaming back restored every byte."""

    places: int = 0
    doubts: int = 0
    faults: list = field(default_factory=list)


def there_and_back(workspace, target, new_name, search=search_files):
    try:
        there = plan_renaming(workspace, target, new_name, search)
    except UserError as error:
        return Trip(faults=[f"refused: {error.message.render('en')}"])
    trip, renamed = Trip(there.places, len(there.doubts)), workspace.with_changes(there.changes)
    trip.faults += [f"finding: {finding}" for finding in _new_findings(workspace, renamed, there)]
    try:
        back = plan_renaming(renamed, _found_again(renamed, target, new_name), target.name, search)
    except UserError as error:
        trip.faults.append(f"refused back: {error.message.render('en')}")
        return trip
    restored = renamed.with_changes(back.changes).files
    for path in sorted(restored.overlay):
        was, now = workspace.files.read(path), restored.read(path)
        if was != now:
            lines = zip(text_of(was).split("\n"), text_of(now).split("\n"), strict=False)
            trip.faults.append(f"bytes: {path}: {next((pair for pair in lines if pair[0] != pair[1]), '')}")
    return trip


def _found_again(workspace, target, name):
    symbol = targets.with_name(target.symbol, name)
    if isinstance(symbol, MethodSymbol | VariableSymbol):
        return targets.of_code(workspace, symbol)
    return find_target(workspace, f"{target.label.rpartition('.')[0]}.{name}")


def _new_findings(before, after, renaming):
    """In every file that holds the old or the new name, and in its methods that do. Lines do not move."""
    origins = {new: old for old, new in renaming.moves.items()}
    name = re.compile(f"{renaming.target.name}|{renaming.new_name}", re.IGNORECASE).search
    words = Word(renaming.target.name, has_derivatives=True), Word(renaming.new_name, has_derivatives=True)
    changed = {change.path for change in renaming.changes if change.after is not None}
    for path in sorted(filter(is_checked, changed | renaming.namesakes)):
        data = after.files.read(path)
        if data is None or not (path in changed or any(word.stands_in(text_of(data)) for word in words)):
            continue
        found = check_source(Source(path, data, after, name))
        old_path = origins.get(path, path)
        known = check_source(Source(old_path, before.files.read(old_path), before, name)) if found else []
        counts = Counter((finding.code, finding.line) for finding in known)
        for finding in found:
            counts[finding.code, finding.line] -= 1
            if counts[finding.code, finding.line] < 0:
                yield f"{path}:{finding.line}: {finding.code}: {finding.message.render('en')}"


class Renamed:
    """A renaming in the demo, in memory. ``files`` replace others by place or by path, as text or as bytes."""

    def __init__(self, name, new_name, files=None, root=DEMO):
        self.root = root
        contents = {
            self.path(place): content if isinstance(content, bytes) else textwrap.dedent(content).encode("utf-8-sig")
            for place, content in (files or {}).items()
        }
        self.before = Workspace.open(root).with_files(contents)
        self.plan = plan_renaming(self.before, find_target(self.before, name), new_name)
        self.after = self.before.with_changes(self.plan.changes)

    def path(self, place):
        return self.root / PLACES.get(place, place)

    def data(self, place):
        return self.after.files.read(self.path(place))

    def text(self, place):
        return text_of(self.data(place))

    def doubts(self, place):
        own = (doubt for doubt in self.plan.doubts if doubt.path == self.path(place))
        return [(doubt.line, doubt.reason.key.removeprefix("rename.why_")) for doubt in own]

    @property
    def notes(self):
        return [note.key.removeprefix("rename.note_") for note in self.plan.notes]

    def is_reversible(self):
        target = _found_again(self.after, self.plan.target, self.plan.new_name)
        restored = self.after.with_changes(plan_renaming(self.after, target, self.plan.target.name).changes).files
        return all(restored.read(path) == self.before.files.read(path) for path in restored.overlay)
