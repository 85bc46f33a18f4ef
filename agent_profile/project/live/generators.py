"""The two extensions that we generate, placed in a project and checked before anything is written."""

from agent_profile.core.catalogue import Text, phrase
from agent_profile.core.errors import UserError
from agent_profile.host.paths import fold
from agent_profile.onec.checks.edits import introduced
from agent_profile.onec.editing.dump import Dump
from agent_profile.onec.live import ask_extension, inventory, sandbox
from agent_profile.onec.metadata.containers import Container
from agent_profile.onec.platform.versions import dotted, parse_version
from agent_profile.onec.schema import kinds
from agent_profile.project.editing import extension_changes
from agent_profile.project.editing.editor import Editor

SANDBOX_PREFIX = "иа_"


def add_tool_method(editor: Editor, extension: str, new: sandbox.NewMethod, *, may_create: bool) -> Text:
    if not may_create and not _exists(editor, extension):
        raise UserError(phrase("live.no_sandbox", name=extension, prefix=SANDBOX_PREFIX))
    if _exists(editor, extension) and _is_in_service(editor.workspace.container(extension.strip())):
        raise UserError(phrase("live.not_a_sandbox", name=extension))
    added = sandbox.add_method(_open(editor, extension, "", SANDBOX_PREFIX, sandbox.COMMON_MODULE), new)
    changes = editor.draft.changes()
    drafted = editor.project.workspace.with_changes(changes)
    route = next(one for one in inventory.routes(drafted) if one.source.uuid == added.method.uuid)
    if not new.writes and route.writes == "yes":
        raise UserError(phrase("live.reader_writes", evidence=route.code.evidence))
    if errors := [one for one in introduced(editor.project.workspace, changes) if one.severity == "error"]:
        raise UserError(phrase("live.broken_body", reason=errors[0].message, count=len(errors)))
    editor.draft.notes.append(
        phrase("live.note_method", role=added.role.name, token=added.token.name, setup=added.setup_role.name)
    )
    return route.name


def add_ask_extension(editor: Editor, name: str, prefix: str) -> Text:
    dump = _open(editor, name, prefix, "аг_", ask_extension.CONTRACT_MODULE)
    platform = max(parse_version(editor.project.env.get("PLATFORM_VERSION")) or (), dump.compatibility or ())
    with_bot = platform >= ask_extension.BOTS_SINCE
    ask_extension.build(dump, with_bot=with_bot)
    editor.draft.notes.append(phrase("live.note_ask", prefix=dump.prefix))
    if not with_bot:
        editor.draft.notes.append(phrase("live.note_no_bot", since=dotted(ask_extension.BOTS_SINCE)))
    return phrase("extensions.subject", name=dump.root.name, prefix=dump.prefix)


def _is_in_service(extension: Container) -> bool:
    """It changes the configuration's code, so a failed experiment in it would break real work."""
    return any(one.adopted and one.modules() for top in extension.objects() for one in (top, *top.forms))


def _exists(editor: Editor, name: str) -> bool:
    return any(fold(one.name) == fold(name.strip()) for one in editor.workspace.extensions)


def _open(editor: Editor, name: str, prefix: str, usual_prefix: str, module: str) -> Dump:
    exists = _exists(editor, name)
    extension_changes.new(editor, name, prefix or ("" if exists else usual_prefix), "AddOn", "")
    editor.draft.notes.clear()  # They are about interceptors, and these extensions have none.
    workspace = editor.workspace if exists else editor.workspace.with_changes(editor.draft.changes())
    own = workspace.container(name.strip())
    dump = editor.open(own)
    # Our objects have fixed names, and a base applies no two extensions that own the same name.
    for other in workspace.extensions:
        if other.name != own.name and other.get(kinds.COMMON_MODULE, dump.prefix + module):
            raise UserError(phrase("live.prefix_taken", name=other.name, prefix=dump.prefix))
    return dump
