"""A report's composition schema from a query, which is checked against the metadata first."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from agent_profile.core.catalogue import Text, phrase
from agent_profile.core.errors import UserError
from agent_profile.host.paths import fold
from agent_profile.onec.checks.query.checker import QueryChecker
from agent_profile.onec.editing import composition
from agent_profile.onec.editing.items import Item
from agent_profile.onec.schema import kinds
from agent_profile.onec.schema.naming import name_words
from agent_profile.project.editing.editor import Editor
from agent_profile.project.editing.metadata_changes import placed, qualified
from agent_profile.project.editing.template_changes import template_place

_DATE_PARAMETER = re.compile("период|дата|начало|конец|period|date")


@dataclass(frozen=True)
class ReportLayout:
    """``parameters`` are lines such as ``Склад: СправочникСсылка.Склады``."""

    resources: Sequence[str] = ()
    groupings: Sequence[str] = ()
    parameters: Sequence[str] = ()


def schema(editor: Editor, name: str, query: str, layout: ReportLayout, replace: bool, extension: str) -> Text:
    name = qualified(name, kinds.REPORT)
    if len(name_words(name)) == 2 and kinds.find(name_words(name)[0]) is not kinds.COMMON_TEMPLATE:
        dump = editor.dump_for(name, extension=extension)
        owner: Item | None = dump.require(name)
        own_name = dump.require(name).text("MainDataCompositionSchema").rpartition(".")[2]
    else:
        dump, owner, own_name = template_place(editor, name, extension)
    location = editor.workspace.locate(dump.root.path)
    analysis = QueryChecker(editor.workspace.scope(location.container if location else None)).analyse(query)
    if problem := next((one for one in analysis.problems if one.severity == "error"), None):
        line = query.count("\n", 0, problem.offset) + 1
        raise UserError(phrase("editing.bad_query", line=line, problem=problem.message))
    if not analysis.columns:
        raise UserError(phrase("editing.query_without_fields"))
    parameters = {
        fold(one): (one, "Дата(ДатаВремя)" if _DATE_PARAMETER.search(fold(one)) else "") for one in analysis.parameters
    }
    for said, _, words in (line.partition(":") for line in layout.parameters):
        parameters[fold(said.strip(" &"))] = (said.strip(" &"), words)
    if untyped := [one for one, words in parameters.values() if not words.strip()]:
        raise UserError(phrase("editing.untyped_parameters", names=", ".join(untyped), first=untyped[0]))
    fields = [column.name for column in analysis.columns]
    described = composition.Schema(query, fields, dict(parameters.values()), layout.resources, layout.groupings)
    return placed(composition.put_schema(dump, owner, own_name, described, replace))
