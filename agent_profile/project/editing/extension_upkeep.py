"""After a vendor update: what in the extensions no longer fits, and mending what can be mended."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from agent_profile.core.catalogue import phrase
from agent_profile.core.errors import UserError
from agent_profile.host.editable import Editable
from agent_profile.host.paths import fold
from agent_profile.host.text import text_of, unix_lines
from agent_profile.onec.checks import extensions as rules
from agent_profile.onec.checks.batch import Progress, check_files, source_files
from agent_profile.onec.editing.extensions.adoption import refresh_property
from agent_profile.onec.editing.extensions.rebasing import Outcome, rebase_module
from agent_profile.onec.findings import Finding
from agent_profile.onec.metadata.containers import Container
from agent_profile.onec.metadata.locations import Location
from agent_profile.onec.metadata.workspace import Workspace
from agent_profile.onec.semantic.extensions.mismatches import Mismatch, mismatches
from agent_profile.onec.syntax.bsl.outline import Method, outline
from agent_profile.project.editing.editor import Editor

REPLACED_TWICE = "replaced-twice"

# Findings of the ordinary checks that a change of the base can cause, or that hide whether it has.
_CODES = """bad-interceptor unknown-method unknown-object unknown-member not-exported undefined-method
    undefined-variable argument-count procedure-as-function wrong-context query-unknown-table query-unknown-field
    query-unknown-value dangling-reference form-data-path format-version malformed-xml unreadable-file
    missing-descriptor"""


@dataclass
class Rebase:
    methods: list[tuple[Path, Outcome]] = field(default_factory=list)
    properties: list[Mismatch] = field(default_factory=list)


def check(workspace: Workspace, extensions: Sequence[Container], progress: Progress | None = None) -> list[Finding]:
    """Their code counts too: a call of a method that the vendor removed breaks an extension just as well."""
    files = source_files(one.path for one in extensions)
    codes, checked = {*_CODES.split(), *(rule.code for rule in rules.RULES)}, {*files}
    findings = [one for one in check_files(workspace, files, progress=progress) if one.code in codes]
    findings += (one for one in _replaced_twice(workspace) if one.path in checked)
    return sorted(findings, key=lambda finding: (finding.path, finding.line))


def rebase(editor: Editor, extensions: Sequence[Container], only: str = "") -> Rebase:
    """Fills the draft. A method with a conflict is left exactly as it is."""
    result, is_found = Rebase(), not only
    for container in extensions:
        for location in container.modules():
            module = Editable.of(location.path, editor.draft.read(location.path) or b"")
            names = {fold(name) for method in outline(module.text) if method.interceptor for name in _names(method)}
            if not names or (only and fold(only) not in names):
                continue
            is_found = True
            base_text = unix_lines(rules.base_module_text(editor.workspace, location) or "")
            text, outcomes = rebase_module(
                module.text, base_text, english=_is_english(container), only=only, module=location.module
            )
            result.methods += [(location.path, outcome) for outcome in outcomes]
            if text != module.text:
                editor.draft.write(location.path, module.rewritten(text))
        if not only and container.format == "designer":
            result.properties += _refresh_properties(editor, container)
    if not is_found:
        raise UserError(phrase("extensions.no_copy", name=only))
    return result


def _is_english(container: Container) -> bool:
    return container.script_variant == "English"


def _refresh_properties(editor: Editor, container: Container) -> Iterator[Mismatch]:
    base, dump = editor.workspace.base_of(container), editor.open(container)
    parts = [part for top in container.objects() for part in top.walk()]
    in_own_files = [container.root, *(part for part in parts if not part.parent or part.path != part.parent.path)]
    for found in (one for part in in_own_files for one in mismatches(part, base)) if base and dump.base else ():
        is_root = found.adopted == container.root
        item = dump.root if is_root else dump.find(found.adopted.full_name)
        original = dump.base and (dump.base.root if is_root else dump.base.find(found.adopted.full_name))
        if found.property and item and original:
            refresh_property(item, original, found.property)
            yield found


def _replacements(text: str) -> list[Method]:
    return [one for one in outline(text) if one.interceptor and one.interceptor.kind in ("around", "change")]


def _names(method: Method) -> tuple[str, ...]:
    return (method.name, method.interceptor.target) if method.interceptor else (method.name,)


def _replaced_twice(workspace: Workspace) -> Iterator[Finding]:
    """Which replacement wins depends on the order of the extensions in each infobase."""
    replacing: dict[str, list[tuple[Location, Method]]] = defaultdict(list)
    for container in workspace.extensions if len(workspace.extensions) > 1 else ():
        for location in container.modules():
            for method in _replacements(text_of(workspace.files.read(location.path))):
                replacing[fold(f"{location.name}.{_names(method)[-1]}")].append((location, method))
    for places in replacing.values():
        for location, method in places:
            if others := sorted({one.container.name for one, _ in places if one.container != location.container}):
                name = f"{location.name}.{_names(method)[-1]}"
                message = phrase("extensions.replaced_twice", name=name, others=", ".join(others))
                yield Finding(location.path, method.line, 1, "error", REPLACED_TWICE, message)
