"""Things that code names in strings: forms, handlers, predefined values, types, templates."""

import re
from collections.abc import Callable, Iterable

from agent_profile.core.catalogue import phrase
from agent_profile.host.paths import fold
from agent_profile.onec.checks.code import templates
from agent_profile.onec.checks.code.calls import Site
from agent_profile.onec.checks.code.frame import Frame
from agent_profile.onec.checks.code.hints import is_typo
from agent_profile.onec.checks.code.values import Type, Value
from agent_profile.onec.metadata.objects import MetaObject
from agent_profile.onec.schema import kinds
from agent_profile.onec.schema.kinds import Kind
from agent_profile.onec.schema.types import type_name
from agent_profile.onec.syntax.bsl import tree

PRINT_TEMPLATE = frozenset({"макетпечатнойформы", "printformtemplate"})

_PRINT_MODULES = ("УправлениеПечатью", "PrintManagement")
_DOTTED = re.compile(r"\w+(?:\.\w+)*")
_EMPTY_REFERENCE = ("пустаяссылка", "emptyref")
_DEFAULT_FORMS = (
    "Форма ФормаОбъекта ФормаСписка ФормаВыбора ФормаГруппы ФормаВыбораГруппы ФормаЗаписи ФормаНабораЗаписей "
    "ФормаНастроек ФормаВарианта ФормаКонстант ФормаСохранения ФормаЗагрузки Form ObjectForm ListForm ChoiceForm "
    "FolderForm FolderChoiceForm RecordForm RecordSetForm SettingsForm VariantForm ConstantsForm SaveForm LoadForm"
)
_DEFAULT_FORM_KEYS = frozenset(fold(_DEFAULT_FORMS).split())
_NAMED_BY_FUNCTION = {
    "РольДоступна": kinds.ROLE,
    "ПолучитьФункциональнуюОпцию": kinds.FUNCTIONAL_OPTION,
    "ПолучитьФункциональнуюОпциюИнтерфейса": kinds.FUNCTIONAL_OPTION,
    "ПолучитьФункциональнуюОпциюФормы": kinds.FUNCTIONAL_OPTION,
}


def follow(frame: Frame, owner: Type | None, method: str, site: Site, result: Value | None) -> Value | None:
    """Check what the first argument of a platform method names. Returns the result, better known if it can be."""
    text = site.text(0)
    if text is None or not _DOTTED.fullmatch(text):
        return result
    return FOLLOWED[method](_Mention(frame, owner, site, text, method)) or result


def locked(frame: Frame, site: Site) -> MetaObject | None:
    """``БлокировкаДанных.Добавить`` names a table."""
    text = site.text(0)
    return _Mention(frame, None, site, text, site.name).lock_space() if text and _DOTTED.fullmatch(text) else None


def print_template(frame: Frame, module: Value, site: Site) -> Value | None:
    """SSL's ``УправлениеПечатью.МакетПечатнойФормы`` takes the full name of a template."""
    text = site.text(0)
    if text and _DOTTED.fullmatch(text) and any(str(one) in _PRINT_MODULES for one in module.types):
        return _Mention(frame, None, site, text, site.name).print_template()
    return None


def constructed(frame: Frame, family: str, site: Site) -> None:
    text = site.text(0)
    if family == "ОписаниеТипов" and text:
        for spelled in text.replace(",", " ").split():
            _Mention(frame, None, site, spelled, family).type()
    elif family == "ОписаниеОповещения":
        for position in (0, 3):
            name, holder = site.text(position), site.values[position + 1 : position + 2]
            if name and holder and holder[0] and len(holder[0].types) == 1:
                _require_handler(frame, site.place(position), holder[0].types[0], name, is_notified=True)


def _require_handler(frame: Frame, at: int, holder: Type, name: str, is_notified: bool = False) -> None:
    module = holder.module
    if module is None or not module.complete or fold(name) in frame.module.unparsed_keys:
        return
    declarations = module.methods.get(fold(name))
    if not declarations:
        hint = frame.similar(name, lambda: (group[0].name for group in module.methods.values()))
        frame.report(at, "missing-handler", phrase("code.no_handler", name=name, hint=hint))
    elif not any(declared.export for declared in declarations):
        frame.report(at, "not-exported", phrase("code.handler_not_exported", name=name))
    elif is_notified and all(declared.parameters == () for declared in declarations):
        frame.report(at, "argument-count", phrase("code.handler_without_parameters", name=name), "warning")


class _Mention:
    def __init__(self, frame: Frame, owner: Type | None, site: Site, text: str, method: str) -> None:
        self.frame, self.owner, self.text, self.method = frame, owner, text, method
        self.scope = frame.world.scope
        self.at = site.place(0)
        self.is_written_in_place = isinstance(site.arguments[0], tree.Literal)
        self.words = text.split(".")

    def _missing(self, name: str, owner: str, candidates: Iterable[str], code: str = "unknown-object") -> None:
        hint = self.frame.similar(name, lambda: candidates)
        # Libraries keep the name of an optional object in a variable, so that Designer's own check passes it over.
        code = code if self.is_written_in_place else "doubtful-name"
        self.frame.report(self.at, code, phrase("code.no_object", name=name, owner=owner, hint=hint))

    def _object(self, kind: Kind | None, name: str) -> MetaObject | None:
        """The object, if it is there and everything in it is known."""
        if kind not in kinds.ROOT_KINDS or kind is None:
            return None
        found = self.scope.get(kind, name)
        if found is None and self.frame.world.complete:
            self._missing(name, kind.russian_plural, self.scope.names(kind))
        return found if found and found.complete else None

    def _part(self, owner: MetaObject, kind: Kind, name: str) -> MetaObject | None:
        found = owner.child(name, kind)
        if owner.complete and not found:
            self._missing(
                name, f"{owner.russian_name}.{kind.russian_plural}", [one.name for one in owner.children(kind)]
            )
        return found

    def _require_singular(self, kind: Kind) -> None:
        if fold(self.words[0]) not in (fold(kind.russian), fold(kind.english)):
            self._missing(self.words[0], self.method, [kind.english if self.text.isascii() else kind.russian])

    def form(self) -> None:
        words = self.words
        owner = self._object(kinds.find(words[0]), words[1]) if len(words) > 1 else None
        if owner is None or owner.kind is kinds.EXTERNAL_DATA_SOURCE:
            return
        self._require_singular(owner.kind)
        if len(words) == 4 and kinds.find(words[2]) is kinds.FORM:
            self._part(owner, kinds.FORM, words[3])
        elif len(words) == 3 and fold(words[2]) not in _DEFAULT_FORM_KEYS:
            names = [f"Форма.{one.name}" for one in owner.forms] + _DEFAULT_FORMS.split()
            self._missing(words[2], owner.russian_name, names)

    def predefined(self) -> Value | None:
        kind = kinds.find(self.words[0])
        if len(self.words) != 3 or kind is None or not kind.is_reference:
            return None
        self._require_singular(kind)
        owner = self._object(kind, self.words[1])
        if owner is None:
            return None
        names = [one.name for one in owner.enum_values] + [one.name for one in owner.predefined]
        if fold(self.words[2]) not in (*_EMPTY_REFERENCE, *map(fold, names)):
            self._missing(self.words[2], owner.russian_name, names, "unknown-member")
        return self.frame.world.value((f"{kind.russian}Ссылка.{owner.name}",))

    def type(self) -> None:
        named = type_name(self.text)
        if named and len(self.words) == 2:
            self._object(named.kind, named.name)
        elif len(self.words) == 1 and not named:
            self._platform_type()
        elif len(self.words) == 2 and (kind := kinds.find(self.words[0])) and kind.is_reference:
            mend = f"{kind.english}Ref" if self.text.isascii() else f"{kind.russian}Ссылка"
            hint = phrase("code.write", mend=f"{mend}.{self.words[1]}")
            self.frame.report(self.at, "undefined-type", phrase("code.undefined_type", name=self.text, hint=hint))

    def _platform_type(self) -> None:
        """Many types are never constructed and so are not in the table: only a slip of the pen is certain."""
        api = self.frame.world.api
        if api.type(self.text) or not self.is_written_in_place:
            return
        mend = api.mend(self.text)
        if mend or (not self.text.isascii() and is_typo(self.text, api.type_names())):
            hint = phrase("code.write", mend=mend) if mend else self.frame.similar(self.text, api.type_names)
            self.frame.report(self.at, "undefined-type", phrase("code.undefined_type", name=self.text, hint=hint))

    def named(self) -> None:
        if len(self.words) == 1:
            self._object(_NAMED_BY_FUNCTION[self.method], self.text)

    def template(self) -> Value | None:
        if not (self.owner and self.owner.subject and len(self.words) == 1):
            return None
        return templates.loaded(self.frame, self._part(self.owner.subject, kinds.TEMPLATE, self.text))

    def common_template(self) -> Value | None:
        template = self._object(kinds.COMMON_TEMPLATE, self.text) if len(self.words) == 1 else None
        return templates.loaded(self.frame, template)

    def print_template(self) -> Value | None:
        """The library prefers a translation, whose name ends in a language code."""
        kind, name = kinds.find(self.words[0]), self.words[-1]
        owner = self._object(kind, self.words[1]) if len(self.words) == 3 else None
        if owner is None and (kind is not kinds.COMMON_TEMPLATE or len(self.words) != 2):
            return None
        names = [one.name for one in owner.templates] if owner else self.scope.names(kinds.COMMON_TEMPLATE)
        if any(fold(one).startswith(f"{fold(name)}_") for one in names):
            return None
        template = self._part(owner, kinds.TEMPLATE, name) if owner else self._object(kind, name)
        return templates.loaded(self.frame, template)

    def searched_attribute(self) -> None:
        subject = self.owner.subject if self.owner else None
        fields = self.scope.fields(subject) if subject and subject.complete else ()
        if subject and fields and not any(one.is_named(self.text) for one in fields):
            self._missing(self.text, subject.russian_name, [one.name for one in fields], "unknown-member")

    def lock_space(self) -> MetaObject | None:
        table = self._object(kinds.find(self.words[0]), self.words[1]) if len(self.words) > 1 else None
        if table:
            self._require_singular(table.kind)
        return table

    def background_job(self) -> None:
        if self.owner is None or self.owner.name != "МенеджерФоновыхЗаданий" or len(self.words) != 2:
            return
        if self._object(kinds.COMMON_MODULE, self.words[0]):
            module = self.frame.world.common_module(fold(self.words[0]))
            if module:
                _require_handler(self.frame, self.at, module.types[0], self.words[1])

    def idle_handler(self) -> None:
        """A form looks in its own module; elsewhere the handler is global."""
        frame, key = self.frame, fold(self.text)
        is_own = self.owner is frame.module.this and frame.module.kind is kinds.FORM_MODULE
        if not (is_own and frame.module.knows_all_names) or key in frame.module.interface.methods:
            return
        interfaces = [one.module for one in frame.world.global_modules] + [one for one, _ in frame.world.applications]
        if self.owner and not any(one and key in one.methods for one in interfaces):
            _require_handler(frame, self.at, self.owner, self.text)

    def form_value(self) -> Value | None:
        module = self.frame.module
        attributes = [form.attribute(self.text) for form in module.forms] if self.owner is module.this else []
        if attributes and not any(attributes) and len(self.words) == 1 and module.has_fixed_form:
            names = [one.name for form in module.forms for one in form.attributes]
            self._missing(self.text, str(self.owner), names, "unknown-member")
        return next((self.frame.world.described(one.type) for one in attributes if one), None)


FOLLOWED: dict[str, Callable[[_Mention], Value | None]] = {
    "ОткрытьФорму": _Mention.form,
    "ОткрытьФормуМодально": _Mention.form,
    "ПолучитьФорму": _Mention.form,
    "ПредопределенноеЗначение": _Mention.predefined,
    "Тип": _Mention.type,
    "НайтиПоРеквизиту": _Mention.searched_attribute,
    "ПолучитьМакет": _Mention.template,
    "ПолучитьОбщийМакет": _Mention.common_template,
    "Выполнить": _Mention.background_job,
    "ПодключитьОбработчикОжидания": _Mention.idle_handler,
    "РеквизитФормыВЗначение": _Mention.form_value,
    **dict.fromkeys(_NAMED_BY_FUNCTION, _Mention.named),
}
