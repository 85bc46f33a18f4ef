"""Every name in a file that is not a module, whichever of the languages inside XML it stands in."""

from pathlib import Path

from agent_profile.onec.metadata.workspace import Workspace
from agent_profile.onec.semantic.composition.dynamic_lists import dynamic_lists
from agent_profile.onec.semantic.composition.schema import composition_names
from agent_profile.onec.semantic.restrictions.rights import rights_names
from agent_profile.onec.semantic.symbols import Occurrence
from agent_profile.onec.semantic.xml.occurrences import moved_by, names_in_values
from agent_profile.onec.syntax.xml.tree import XmlFile


def names_in_xml(workspace: Workspace, path: Path) -> list[tuple[Occurrence, bool]]:
    """Each with whether it stands in a query, a composition setting or a condition, and not in a plain value.

    Offsets are in ``text_of`` the file's bytes. Of an EDT project, only schemas, dynamic lists and rights are read.
    XML that is not well-formed is refused.
    """
    workspace = workspace.snapshot()
    location, data = workspace.locate(path), workspace.files.read(path)
    if location is None or data is None:
        return []
    file, scope = XmlFile(path, data), workspace.scope(location.container)
    values = names_in_values(workspace, file) if location.container.format == "designer" else ()
    plain = [moved_by(found, value.start) for value, found in values]
    match file.root.local:
        case "Form" if b"DynamicList" in data:
            inner = [found for listed in dynamic_lists(file, scope) for found in listed.names.occurrences]
        case "DataCompositionSchema":
            inner = composition_names(file, scope).occurrences
        case "Rights":
            inner = rights_names(file, scope)
        case _:
            inner = []
    known = {(found.start, found.symbol) for found in plain}
    inner = [found for found in inner if (found.start, found.symbol) not in known]
    return [(found, False) for found in plain] + [(found, True) for found in inner]
