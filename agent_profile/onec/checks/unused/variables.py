"""Variables that are declared or assigned, and never read."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from agent_profile.host.paths import fold
from agent_profile.onec.checks.unused.reading import ModuleReading
from agent_profile.onec.checks.unused.results import Suspect, Unused
from agent_profile.onec.semantic.bsl.control_flow import blocks_of
from agent_profile.onec.semantic.bsl.interface import directive_of
from agent_profile.onec.semantic.symbols import VariableSymbol
from agent_profile.onec.syntax.bsl import tree

_Naming = tree.Name | tree.Variable
_Writes = dict[str, dict[int, _Naming]]
"""For each folded name, the places that declare or assign it, by their offsets."""


def unused_variables(reading: ModuleReading) -> Iterator[Unused | Suspect]:
    writes = [(forms, _writes(forms)) for forms in reading.methods]
    yield from _of_module(reading, [written for _, written in writes])
    for forms, written in writes:
        for name in _unread(reading, forms, written):
            if _is_surely_local(reading, forms[0], name):
                yield reading.unused(name.start, "variable", name.name, forms[0].name)


def _writes(forms: Iterable[tree.Routine]) -> _Writes:
    """Those of a loop's variable and of a probe are not among them: the code cannot do without these."""
    found: _Writes = defaultdict(dict)
    statements = [statement for form in forms for block in blocks_of(form.body) for statement in block]
    probes = {
        attempt.body[0]
        for attempt in statements
        if isinstance(attempt, tree.Try) and attempt.body and _is_probe(attempt.body[0])
    }
    for statement in statements:
        if isinstance(statement, tree.Assign) and isinstance(statement.target, tree.Name) and statement not in probes:
            found[statement.target.key][statement.target.start] = statement.target
        elif isinstance(statement, tree.Declaration):
            for variable in statement.variables:
                found[variable.key][variable.start] = variable
    return found


def _is_probe(first_attempted: tree.Statement) -> bool:
    """A value that is computed only to see whether that raises. An expression is no statement, so it is assigned."""
    return isinstance(first_attempted, tree.Assign) and not isinstance(first_attempted.value, tree.Literal | tree.Name)


def _unread(reading: ModuleReading, forms: list[tree.Routine], writes: _Writes) -> list[_Naming]:
    routine = forms[0]
    named = reading.words.bare_between(min(form.start for form in forms), max(form.end for form in forms))
    named[routine.key] -= 1
    firsts = [places[min(places)] for key, places in writes.items() if named[key] == len(places)]
    own = [name for name in firsts if not reading.is_vendor_line(routine, name.start)]
    return [] if not own or reading.executes_text(forms, named) else own


def _is_surely_local(reading: ModuleReading, routine: tree.Routine, name: _Naming) -> bool:
    """An assignment may set a property or an attribute that the model does not know of."""
    context = reading.context
    if isinstance(name, tree.Variable):
        return True
    world, key = context.world, name.key
    if world.api.property(key) or key in world.application_variables:
        return False
    directive = context.directive(directive_of(routine.annotations))
    if reading.holder or (directive and not directive.has_context):
        return True
    if key in context.interface.variables:
        return False
    if context.kind is None:
        return directive is None
    this = context.this
    is_own = this is not None and (key in this.members.slots or bool(this.api and this.api.property(key)))
    return context.knows_all_names and not is_own


def _of_module(reading: ModuleReading, writes: list[_Writes]) -> Iterator[Unused | Suspect]:
    variables = [variable for declaration in reading.syntax.declarations for variable in declaration.variables]
    for variable in variables:
        key = fold(variable.name)
        written = sum(len(places.get(key, ())) for places in writes) + sum(other.key == key for other in variables)
        if reading.words.bare[key] > written or any(key in twin.bare for twin in reading.twins):
            continue
        if reading.is_named_in_string(key) or key in reading.words.in_strings:
            continue
        unused = reading.unused(variable.start, "variable", variable.name)
        if not variable.export:
            yield unused
        elif not (reading.has_unseen_users or reading.words.reads_any_property):
            yield Suspect(unused, key, VariableSymbol(reading.path, None, key, variable.name), reading.export_reach)
