"""Requests about forms, as a person or a model words them, carried out in the right container."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache, partial

from agent_profile.core.catalogue import Text, phrase
from agent_profile.core.errors import UserError
from agent_profile.core.similar_names import closest
from agent_profile.host.paths import fold
from agent_profile.onec.editing import shorthand
from agent_profile.onec.editing.forms import controls, handlers, members, removal, typed_paths
from agent_profile.onec.editing.forms.body import EditableForm, listing
from agent_profile.onec.editing.forms.controls import Control
from agent_profile.onec.editing.forms.creation import NewForm, create_form
from agent_profile.onec.editing.forms.elements import Place, move_item, remove_with_empty_list
from agent_profile.onec.editing.forms.form_adoption import adopt_command
from agent_profile.onec.editing.forms.handlers import Stub
from agent_profile.onec.editing.forms.properties import bind, set_properties
from agent_profile.onec.metadata.data_paths import path_text
from agent_profile.onec.schema import kinds
from agent_profile.onec.schema.kinds import FORM_KINDS
from agent_profile.onec.schema.naming import name_words
from agent_profile.onec.syntax.xml.tree import Element
from agent_profile.project.editing.editor import Editor
from agent_profile.project.editing.metadata_changes import placed
from agent_profile.project.editing.referrers import modules_reaching
from agent_profile.project.project import Project

_PART_WORDS = {
    **dict.fromkeys(("элемент", "item"), "Элемент"),
    **dict.fromkeys(("реквизит", "attribute"), "Реквизит"),
    **dict.fromkeys(("команда", "command"), "Команда"),
    **dict.fromkeys(("параметр", "parameter"), "Параметр"),
    **dict.fromkeys(("событие", "event"), "Событие"),
}


def create(editor: Editor, name: str, make: Callable[[str], NewForm], extension: str) -> Text:
    """``make`` describes the form, given its own name."""
    *above, own = name_words(name)
    is_common = len(above) == 1 and kinds.find(above[0]) is kinds.COMMON_FORM
    if len(above) < 2 and not is_common:
        raise UserError(phrase("forms.not_a_form", name=name))
    owner_name = (
        "" if is_common else ".".join(above[:-1] if above[2:] and kinds.find(above[-1]) is kinds.FORM else above)
    )
    dump = editor.dump_for(owner_name, name, extension=extension)
    return placed(create_form(dump, dump.require(owner_name) if owner_name else None, make(own)))


def in_form(
    editor: Editor,
    name: str,
    extension: str,
    work: Callable[[EditableForm], Iterable[Element | str]],
    read_file: Callable[[str], bytes],
) -> Text:
    """Open a form where it may be changed, adopting it if need be. ``work`` returns what it touched."""
    dump = editor.dump_for(name, *_holders(editor, name), extension=extension)
    form = dump.require(name)
    if form.kind not in FORM_KINDS and form.parent is None:
        forms = [one.russian_name for one in form.children(kinds.FORM)]
        if len(forms) != 1:
            raise UserError(phrase("forms.which_form", name=form.russian_name, known=listing(forms)))
        form = dump.require(forms[0])
    body = EditableForm(dump.use(form) if form.kind in FORM_KINDS else form, read_file)
    names = [one if isinstance(one, str) else one.get("name") or body.form.name for one in work(body)]
    return phrase("editing.placed_parts", owner=placed(body.form), names=", ".join(dict.fromkeys(names)))


def extension_owning(editor: Editor, form: str, paths: Sequence[str]) -> str:
    """The extension whose own attribute a new field is to show: only there can the field be."""
    owner = ".".join(name_words(form)[:2])
    for path in paths:
        words = name_words(path)
        for start in range(min(2, len(words))):
            found = editor.find(".".join([owner, *words[start:]]))
            if found and found.container.kind == "extension" and not found.adopted:
                return found.container.name
    return ""


def add_fields(body: EditableForm, paths: Sequence[str], control: Control) -> list[Element]:
    if not paths or (control.name and len(paths) > 1):
        raise UserError(phrase("forms.one_name" if paths else "forms.nothing_given"))
    added: list[Element] = []
    for path in paths:
        # Each follows the one before, so that they keep the order in which they were named.
        place = Place(after=added[-1].get("name")) if added and control.place.after else control.place
        added.append(controls.add_field(body, path, Control(control.name, control.kind, place, control.properties)))
    return added


def add_attributes(body: EditableForm, lines: Sequence[str], are_parameters: bool) -> list[Element]:
    if not lines:
        raise UserError(phrase("forms.nothing_given"))
    add = members.add_parameter if are_parameters else members.add_attribute
    return [add(body, *shorthand.named_settings(line, "Type")) for line in lines]


def add_handler(body: EditableForm, event: str, stub: Stub) -> str:
    return handlers.add_handler(body, *_event(body, event), stub)


def change(body: EditableForm, name: str, given: Mapping[str, object], place: Place) -> Element:
    if not given and not place:
        raise UserError(phrase("forms.nothing_given"))
    found = _parts(body, name) if name.strip() else {"": body.root}
    word, element = next(iter(found.items()), (None, None))
    if element is None:
        raise _no_part(body, name)
    if place and word != "Элемент":
        raise UserError(phrase("forms.only_items_move"))
    if word == "Реквизит":
        element = typed_paths.declaration(body, bind(body, _bare(name))[-1]) or element
        members.change_attribute(body, element, given)
        return element
    element = (adopt_command(body, element.get("name")) if word == "Команда" else None) or element
    set_properties(body, element, given)
    return move_item(body, element, place) if place else element


def remove(project: Project, body: EditableForm, names: Sequence[str]) -> Sequence[str]:
    """Items go first, so that one request can remove a field and the attribute that it shows."""
    if not names:
        raise UserError(phrase("forms.nothing_given"))
    others = cache(partial(modules_reaching, project, body.form))  # It waits for the index, which not every part needs.
    for name in sorted(names, key=lambda one: _kind_word(one) == "Реквизит"):
        word, element = next(iter(_parts(body, name).items()), (_kind_word(name), None))
        if word == "Событие":
            removal.remove_handler(body, *_event(body, _bare(name)))
        elif element is None:
            body.dump.draft.notes.append(phrase("forms.note_absent", name=name))
        elif element.file is not body.root.file:
            raise UserError(phrase("forms.inherited", name=name))
        elif word == "Элемент":
            removal.remove_item(body, element, others())
        elif word == "Реквизит":
            removal.remove_attribute(body, element, path_text(typed_paths.resolve(body, _bare(name))), others())
        elif word == "Команда":
            removal.remove_command(body, element, others())
        else:
            remove_with_empty_list(element)
    return names


def _holders(editor: Editor, name: str) -> list[str]:
    return [] if editor.find(name) else [".".join(name_words(name)[:2])]


def _event(body: EditableForm, name: str) -> tuple[Element, str]:
    item, _, event = name.strip().rpartition(".")
    is_form = not item or (fold(item) in ("форма", "form") and body.item(item) is None)
    return body.root if is_form else body.require_item(item), event


def _kind_word(name: str) -> str:
    first, dot, _ = name.strip().partition(".")
    return _PART_WORDS.get(fold(first), "") if dot else ""


def _bare(name: str) -> str:
    return name.strip().partition(".")[2] if _kind_word(name) else name.strip()


def _parts(body: EditableForm, name: str) -> dict[str, Element]:
    """What a name may mean, an item before its namesakes."""
    word, bare = _kind_word(name), _bare(name)
    segments = typed_paths.try_resolve(body, bare) if word in ("", "Реквизит") else []
    commands = (layer.member("Commands", bare) for layer in (body, body.original) if layer)
    found = {
        "Элемент": body.item(bare),
        "Реквизит": typed_paths.declaration(body, segments[-1]) if segments else None,
        "Команда": next(filter(None, commands), None),
        "Параметр": body.member("Parameters", bare),
    }
    return {kind: one for kind, one in found.items() if one and word in ("", kind)}


def _no_part(body: EditableForm, name: str) -> UserError:
    known = [one.get("name") for one in (*body.items.values(), *body.members("Attributes"), *body.members("Commands"))]
    similar = listing(closest(_bare(name), known))
    return UserError(phrase("forms.no_part", form=body.form.russian_name, name=name, similar=similar))
