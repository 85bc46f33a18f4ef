"""Requests about templates and external processors, carried out in the right container."""

from collections.abc import Sequence

from agent_profile.core.catalogue import Text, phrase
from agent_profile.core.errors import UserError
from agent_profile.onec.editing import externals, objects, templates
from agent_profile.onec.editing.dump import Dump
from agent_profile.onec.editing.items import Item
from agent_profile.onec.schema import kinds
from agent_profile.onec.schema.naming import name_words, with_prefix
from agent_profile.project.editing.editor import Editor
from agent_profile.project.editing.metadata_changes import placed, qualified, split_name


def spreadsheet(
    editor: Editor, name: str, areas: Sequence[templates.Area], widths: Sequence[int], replace: bool, extension: str
) -> Text:
    dump, owner, own_name = template_place(editor, name, extension)
    content = templates.spreadsheet(dump, areas, widths)
    return placed(templates.put_template(dump, owner, own_name, "SpreadsheetDocument", content, replace))


def external(
    editor: Editor, name: str, purpose: externals.Purpose | None, targets: Sequence[str], synonym: str
) -> Text:
    name = qualified(name, kinds.EXTERNAL_REPORT if purpose == "report" else kinds.EXTERNAL_DATA_PROCESSOR)
    _, kind, own_name = split_name(name, "ВнешняяОбработка.ПечатьСчета")
    kind = kinds.EXTERNAL_REPORT if kind in (kinds.REPORT, kinds.EXTERNAL_REPORT) else kinds.EXTERNAL_DATA_PROCESSOR
    root_file = editor.external_file(kind, own_name)
    if not editor.draft.exists(root_file):
        root_file = editor.external_file(kind, with_prefix(own_name, editor.conventions.prefix))
    main = editor.workspace.main
    base = editor.open(main) if main and main.format == "designer" else None
    dump = externals.create_external(editor.draft, root_file, kind, base, editor.conventions)
    if synonym:
        objects.change(dump, dump.root, {"Synonym": synonym})
    if purpose:
        externals.register_in_ssl(dump, purpose, targets)
    return dump.root.russian_name


def template_place(editor: Editor, name: str, extension: str) -> tuple[Dump, Item | None, str]:
    words = name_words(name)
    if len(words) == 3:
        name = ".".join([*words[:2], kinds.TEMPLATE.russian, words[2]])
    example = "Документ.Заказ.Макет.ПФ_MXL_Счет"
    owner_name, kind, own_name = split_name(name, example)
    if kind is not (kinds.TEMPLATE if owner_name else kinds.COMMON_TEMPLATE):
        raise UserError(phrase("editing.kind_needed", name=name, example=example))
    dump = editor.dump_for(owner_name, name, extension=extension)
    return dump, dump.require(owner_name) if owner_name else None, own_name
