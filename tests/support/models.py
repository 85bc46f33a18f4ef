"""The model of a text as if it were one of the demo's modules. ``¦`` marks the place that a test asks about."""

import textwrap

from agent_profile.host.paths import fold
from agent_profile.onec.semantic.bsl.model import ModuleModel
from agent_profile.onec.semantic.symbols import (
    LocalNameSymbol,
    MetadataSymbol,
    MethodSymbol,
    PlatformSymbol,
    VariableSymbol,
)
from agent_profile.onec.syntax.bsl import tree
from agent_profile.onec.syntax.bsl.walking import children, roots, walk
from tests.support.checks import DEMO, PLACES, workspace

_NAME_NO_SYMBOL = (tree.Label, tree.Goto, tree.Annotation)


def model_at(code, place="server", files=None):
    """The model, and the offset of the mark."""
    code = textwrap.dedent(code)
    texts = {place: code.replace("¦", ""), **(files or {})}
    contents = {
        DEMO / PLACES.get(name, name): textwrap.dedent(text).encode("utf-8-sig") for name, text in texts.items()
    }
    contents[DEMO / PLACES.get(place, place)] = texts[place].encode("utf-8-sig")
    return ModuleModel(workspace().with_files(contents), next(iter(contents))), code.find("¦")


def shown(symbol):
    match symbol:
        case None:
            return None
        case MetadataSymbol():
            return symbol.full_name
        case MethodSymbol():
            return f"{symbol.module.relative_to(DEMO).parts[-3]}.{symbol.name}()"
        case PlatformSymbol():
            return f"platform {symbol.owner}.{symbol.name}"
        case LocalNameSymbol():
            return f"key {symbol.name}"
    return f"{'module' if symbol.method is None else 'local'} {symbol.name}"


def meanings(code, place="server", files=None):
    model, offset = model_at(code, place, files)
    return [shown(occurrence.symbol) for occurrence in model.occurrences_at(offset)]


def type_at(code, place="server", files=None):
    """Its types, after a ``~`` if they are only declared."""
    model, offset = model_at(code, place, files)
    value = model.value_at(offset)
    if value is None:
        return None
    return ("~" if value.is_declared else "") + ", ".join(option.name for option in value.types)


def assert_names_are_recorded(model):
    """No name in code lacks an occurrence, and a variable, a method or an object is spelled as its symbol is."""
    recorded = {occurrence.start for occurrence in model.occurrences}
    nodes = list(walk(roots(model.tree)))
    labels = {child for node in nodes if isinstance(node, _NAME_NO_SYMBOL) for child in children(node)}
    for node in nodes:
        if isinstance(getattr(node, "name", None), str) and node.name and node not in labels:
            assert getattr(node, "name_start", node.start) in recorded, (model.path, node)
    for occurrence in model.occurrences:
        symbol, written = occurrence.symbol, fold(model.text[occurrence.start : occurrence.end])
        if isinstance(symbol, MetadataSymbol) and ".StandardAttribute." not in symbol.full_name:
            assert written == fold(symbol.full_name.rpartition(".")[2]), (model.path, occurrence)
        elif isinstance(symbol, MethodSymbol | VariableSymbol):
            assert written == symbol.key, (model.path, occurrence)
