"""Attributes of a form that neither its description nor its module names."""

import re
from collections.abc import Iterator
from pathlib import Path

from agent_profile.host.paths import fold
from agent_profile.host.text import text_of
from agent_profile.onec.checks.unused.reading import ModuleReading
from agent_profile.onec.checks.unused.results import Reach, Suspect, Unused
from agent_profile.onec.metadata.workspace import Workspace
from agent_profile.onec.semantic.symbols import MetadataSymbol
from agent_profile.onec.syntax.bsl.lexer import NAME

# Names of items and attributes, and titles, are no uses. Text of any other element may be a path or an expression.
_NO_USE = re.compile(r"<(v8:content|name)>[^<]*+</\1>|<[^>]*+>")
_WORD = re.compile(NAME)
_FIRST_ID_OF_EXTENSION = 1_000_000


def unused_attributes(workspace: Workspace, body: Path) -> Iterator[Suspect]:
    """``body`` is the file that describes the form."""
    location = workspace.locate(body)
    owner = location.form if location else None
    form = owner.form if owner and owner.body_path == body else None
    module = owner.module_path() if owner else None
    if owner is None or form is None or module is None or workspace.files.exists(module.with_suffix(".bin")):
        return
    reading = ModuleReading(workspace, module)
    modules = [reading.words, *reading.twins]
    own = (known for known in form.attributes if not form.has_base or known.id >= _FIRST_ID_OF_EXTENSION)
    idle = {fold(attribute.name): attribute for attribute in own if not attribute.main}
    idle = {key: attribute for key, attribute in idle.items() if not any(key in words.bare for words in modules)}
    if not idle or any(words.reads_any_property for words in modules):
        return
    described = {word for layer in reading.context.forms for word in _words_of_form(workspace, layer.path)}
    for key, attribute in idle.items():
        if key not in described and not any(key in words.in_strings or words.may_build(key) for words in modules):
            unused = Unused(body, attribute.line, "attribute", attribute.name)
            yield Suspect(unused, key, MetadataSymbol(f"{owner.full_name}.Attribute.{attribute.name}"), Reach.FORM)


def _words_of_form(workspace: Workspace, body: Path) -> set[str]:
    """EDT keeps conditional appearance and the settings of lists in files beside the form's."""
    paths = [body, *body.parent.rglob("*.dcs*")]
    texts = (_NO_USE.sub(" ", text_of(workspace.files.read(path))) for path in paths)
    return {fold(word) for text in texts for word in set(_WORD.findall(text))}
