"""Seed faults into the modules of a real configuration, in memory, and count how many the checks catch.

    python scripts/seeded_faults.py DUMP [--count 1000] [--seed 1] [--only query] [--misses]

Places are found by patterns in the text, never by asking the checker what it knows. A fault is caught if the
edit brings in a new error. The patterns are for the Russian script.
"""

import argparse
import random
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from agent_profile.core.changes import FileChange
from agent_profile.host.text import decode, unix_lines
from agent_profile.onec.checks.edits import introduced
from agent_profile.onec.metadata.locations import Location
from agent_profile.onec.metadata.workspace import Workspace
from agent_profile.onec.schema import kinds
from agent_profile.onec.syntax.bsl.lexer import COMMENT, DIRECTIVE, STRING
from agent_profile.onec.syntax.bsl.outline import Method, outline

NOISE = re.compile(rf"{COMMENT}|{DIRECTIVE}|({STRING})")
MANAGERS = "(?:Справочники|Документы|РегистрыСведений|РегистрыНакопления|Обработки)"
QUERY = re.compile(r'"[\s|]*ВЫБРАТЬ\b')
RUN_AT_ONCE = re.compile(r"\)?;(?:\s*+\w+\.УстановитьПараметр\([^;]*;)*\s*+[^;]*?\w+\.Выполнить\(\)")

Edit = tuple[int, int, str]
"""The start and end of a piece of text, and what replaces it."""


def blank(text: str) -> str:
    return re.sub(r"[^\n]", " ", text)


@dataclass
class Module:
    location: Location
    workspace: Workspace

    @cached_property
    def text(self) -> str:
        return unix_lines(decode(self.location.path.read_bytes()))

    @cached_property
    def uncommented(self) -> str:
        return NOISE.sub(lambda found: found[1] or blank(found[0]), self.text)

    @cached_property
    def code(self) -> str:
        """With spaces for comments and for the inside of strings."""
        return NOISE.sub(lambda found: f'"{blank(found[1][2:])}"' if found[1] else blank(found[0]), self.text)

    @cached_property
    def methods(self) -> list[Method]:
        return outline(self.text)

    def body(self, method: Method) -> str:
        return self.code[method.body_start : method.body_end]

    def queries(self) -> Iterator[re.Match[str]]:
        return (found for found in NOISE.finditer(self.text) if found[1] and QUERY.match(found[1]))


Fault = Callable[[Module], Iterator[Edit]]


def misspelt(name: str) -> str:
    return f"{name[:-1]}щ{name[-1]}"


def replacing(pattern: str, new: str | Callable[[str], str] = misspelt, *, strings: bool = False) -> Fault:
    """Replaces the group ``it``."""

    def edits(module: Module) -> Iterator[Edit]:
        for found in re.finditer(pattern, module.uncommented if strings else module.code):
            yield *found.span("it"), new if isinstance(new, str) else new(found["it"])

    return edits


def in_methods(pattern: str, new: str | Callable[[str], str] = misspelt, *, strings: bool = False) -> Fault:
    """Like ``replacing``, for a pattern that must stay within one method."""

    def edits(module: Module) -> Iterator[Edit]:
        text = module.uncommented if strings else module.code
        for method in module.methods:
            for found in re.compile(pattern).finditer(text, method.body_start, method.body_end):
                yield *found.span("it"), new if isinstance(new, str) else new(found["it"])

    return edits


def in_queries(pattern: str, new: str | Callable[[str], str] = misspelt) -> Fault:
    """In any literal that begins a query, whether or not the code completes it later."""

    def edits(module: Module) -> Iterator[Edit]:
        for query in module.queries():
            for found in re.compile(pattern).finditer(module.text, *query.span()):
                if "//" not in module.text[module.text.rfind("\n", 0, found.start()) : found.start()]:
                    yield *found.span("it"), new if isinstance(new, str) else new(found["it"])

    return edits


def adding(statement: Callable[[Module], str | None], fits: Callable[[Module, Method], bool]) -> Fault:
    """Puts a statement at the start of a method."""

    def edits(module: Module) -> Iterator[Edit]:
        added = statement(module)
        for method in module.methods if added else ():
            if fits(module, method) and not re.search(r"\bПерем\b", module.body(method)):
                yield method.body_start, method.body_start, f"\n{added}"

    return edits


def on_client(_: Module, method: Method) -> bool:
    return method.directives == ("НаКлиенте",) and not method.conditions


def on_server(_: Module, method: Method) -> bool:
    return method.directives == ("НаСервере",) and not method.conditions


def foreign_call(flags: dict[str, bool], *, export: bool = True) -> Callable[[Module], str | None]:
    """A call, with the right number of arguments, of a method of some common module with these flags."""

    def statement(module: Module) -> str | None:
        names = module.workspace.scope().names(kinds.COMMON_MODULE)
        for name in random.sample(names, min(len(names), 20)):
            other = module.workspace.scope().require(f"ОбщийМодуль.{name}")
            path = other.module_path()
            if path and path.is_file() and all(other.flag(flag) == wanted for flag, wanted in flags.items()):
                methods = [one for one in outline(decode(path.read_bytes())) if one.export == export]
                if methods and path != module.location.path:
                    method = random.choice(methods)
                    return f"{name}.{method.name}({', '.join(['0'] * len(method.parameters))});"
        return None

    return statement


def undefined_variable(module: Module) -> Iterator[Edit]:
    for method in module.methods:
        for name in {one.name for one in method.parameters} | set(re.findall(r"\n\s*(\w+) = ", module.body(method))):
            reads = re.compile(rf"(?<![\w.]){name}\b(?!\s*[=(]| Из )(?<!Новый {name})")
            for found in reads.finditer(module.code, method.body_start, method.body_end):
                yield *found.span(), misspelt(name)


def duplicate_method(module: Module) -> Iterator[Edit]:
    for method in module.methods:
        yield method.end, method.end, "\n" + module.text[method.start : method.end]


def own_calls(module: Module) -> Iterator[tuple[Method, re.Match[str]]]:
    by_name = {method.name: method for method in module.methods}
    for found in re.finditer(r"(?<=[;\n])[ \t]*+(\w+)\(([^;()]*)\);", module.code):
        if found[1] in by_name:
            yield by_name[found[1]], found


def too_many_arguments(module: Module) -> Iterator[Edit]:
    for method, call in own_calls(module):
        yield *call.span(2), ", ".join(["0"] * (len(method.parameters) + 1))


def procedure_as_function(module: Module) -> Iterator[Edit]:
    for method, call in own_calls(module):
        if not method.is_function:
            yield call.start(1), call.start(1), "ЕгоРезультат = "


def common_calls(module: Module) -> Iterator[re.Match[str]]:
    for found in re.finditer(r"(?<![\w.])(\w+)\.(\w+)\(([^;()]*)\)", module.code):
        if module.workspace.scope().has(kinds.COMMON_MODULE, found[1]):
            yield found


def lost_context(module: Module) -> Iterator[Edit]:
    for method in module.methods:
        body = module.body(method)
        if on_server(module, method) and re.search(r"(?<![\w.])(Объект|Элементы)\.", body):
            start = module.code.index("&НаСервере", method.start)
            if not re.search(r"\b(Объект|Элементы)\s*=", body) and "Объект" not in method.signature:
                yield start, start + len("&НаСервере"), "&НаСервереБезКонтекста"


def renamed_handler(module: Module) -> Iterator[Edit]:
    form = module.location.object.form if module.location.form else None
    yield from renamed(module, [handler.method for handler in form.all_handlers()] if form else [])


def renamed(module: Module, names: list[str]) -> Iterator[Edit]:
    for method in module.methods:
        if method.name in names:
            start = module.code.index(method.name, method.header_start + len("Функция"))
            yield start, start + len(method.name), misspelt(method.name)


def renamed_server_handler(module: Module) -> Iterator[Edit]:
    subject, scope = module.location.object, module.workspace.scope()
    if subject.kind is kinds.COMMON_MODULE:
        binders = (*scope.objects(kinds.EVENT_SUBSCRIPTION), *scope.objects(kinds.SCHEDULED_JOB))
        targets = ((one.text("Handler") or one.text("MethodName")).rpartition(".") for one in binders)
        yield from renamed(module, [name for owner, _, name in targets if owner == subject.full_name])
    elif subject.kind in (kinds.HTTP_SERVICE, kinds.WEB_SERVICE):
        yield from renamed(module, [part.text("Handler") or part.text("ProcedureName") for part in subject.walk()])


def form_object_attribute(module: Module) -> Iterator[Edit]:
    form = module.location.object.form if module.location.form else None
    if form and form.main_attribute and form.main_attribute.name == "Объект":
        for method in module.methods:
            if method.directives in (("НаКлиенте",), ("НаСервере",)) and "Объект" not in method.signature:
                pattern = re.compile(r"(?<![\w.])Объект\.(\w++)(?!\()")
                for found in pattern.finditer(module.code, method.body_start, method.body_end):
                    yield *found.span(1), misspelt(found[1])


def section_column(module: Module) -> Iterator[Edit]:
    sections = "|".join(section.name for section in module.location.owner.tabular_sections)
    if sections and module.location.module in (kinds.OBJECT_MODULE, kinds.FORM_MODULE):
        loop = rf"Для [Кк]аждого (\w+) Из (?:Объект\.)?(?:{sections}) Цикл[^;]*?(?<![\w.])\1\.(?P<it>\w++)(?!\()"
        yield from replacing(loop)(module)


def unset_parameter(module: Module) -> Iterator[Edit]:
    for query in module.queries():
        if run := RUN_AT_ONCE.match(module.code, query.end()):
            for found in re.compile(r'УстановитьПараметр\("(\w+)"').finditer(module.text, *run.span()):
                if re.search(rf"&{found[1]}\b", query[0]):
                    yield *found.span(1), misspelt(found[1])


def unselected_column(module: Module) -> Iterator[Edit]:
    reading = re.compile(r"\.Выбрать\(\);\s*(?:Пока|Если) (\w+)\.Следующий\(\) \w+[^;]*?(?<![\w.])\1\.(\w++)(?!\()")
    for query in module.queries():
        run = RUN_AT_ONCE.match(module.code, query.end())
        is_alone = module.code[: query.start()].rstrip().endswith(("=", "("))
        if run and is_alone and (found := reading.match(module.code, run.end())):
            yield *found.span(2), misspelt(found[2])


COLLECTIONS = "Массив|Структура|Соответствие|ТаблицаЗначений|СписокЗначений|Запрос"
VIRTUAL = r"\.(?:Остатки|Обороты|СрезПоследних)\("
SERVER_ONLY = {"Server": True, "ServerCall": False, "ClientManagedApplication": False, "Global": False}
CLIENT_ONLY = {"Server": False, "ClientManagedApplication": True, "Global": False}

FAULTS: dict[str, Fault] = {
    "string line without |": replacing(r"\n[ \t]*(?P<it>\|)[ \t]*\w", "", strings=True),
    "missing ;": replacing(r"(?P<it>;)\s*\n\s*\w+(?:\.\w+)* = ", ""),
    "missing end of a block": replacing(r"\b(?P<it>Конец(?:Если|Цикла|Попытки);)", ""),
    "missing Тогда or Цикл": replacing(r" (?P<it>Тогда|Цикл)\s*\n", ""),
    "missing bracket": replacing(r"(?P<it>\));", ""),
    "keyword as a name": replacing(
        r";\s*\n\s*(?P<it>\w+) = ", lambda _: random.choice(["Знач", "Цикл", "По", "Новый"])
    ),
    "undefined variable": undefined_variable,
    "undefined function": replacing(r"(?:= |\(|;\s*\n\s*)(?!Новый|Не|НЕ|Возврат|Если|Выз)(?P<it>[^\W\d]\w{3,})\("),
    "undefined type": replacing(r"\bНовый (?P<it>\w+)"),
    "duplicate method": duplicate_method,
    "duplicate parameter": replacing(r"(?:Процедура|Функция) \w+\((?P<it>\w+)[,)]", lambda name: f"{name}, {name}"),
    "too many arguments": too_many_arguments,
    "too few arguments, common module": lambda module: (
        (*call.span(3), "") for call in common_calls(module) if call[3].count(",") > 1 and requires_one(module, call)
    ),
    "procedure as a function": procedure_as_function,
    "procedure returns a value": adding(lambda _: "Возврат 0;", lambda _, method: not method.is_function),
    "server API on the client": adding(
        lambda _: random.choice(["А1 = Новый Запрос;", "НачатьТранзакцию();", "А1 = ТекущаяДатаСеанса();"]), on_client
    ),
    "server module from the client": adding(foreign_call(SERVER_ONLY), on_client),
    "client code from the server": adding(foreign_call(CLIENT_ONLY), on_server),
    "form data without a context": lost_context,
    "Ждать outside Асинх": adding(
        lambda _: 'Ждать ПредупреждениеАсинх("");', lambda module, one: on_client(module, one) and not one.is_async
    ),
    "assignment to a read-only global": adding(
        lambda _: random.choice(["Справочники", "Метаданные", "Константы"]) + " = 0;", on_server
    ),
    "missing common-module method": lambda module: (
        (*call.span(2), misspelt(call[2])) for call in common_calls(module)
    ),
    "method not exported": adding(foreign_call(SERVER_ONLY, export=False), on_server),
    "missing manager method": replacing(rf"(?<![\w.]){MANAGERS}\.\w+\.(?P<it>\w+)\("),
    "missing object": replacing(rf"(?<![\w.])(?:Метаданные\.)?{MANAGERS}\.(?P<it>\w+)\."),
    "missing enumeration value": replacing(r"(?<![\w.])Перечисления\.\w+\.(?P<it>\w++)(?!\()"),
    "missing predefined value": replacing(r'ПредопределенноеЗначение\("\w+\.\w+\.(?P<it>\w+)"', strings=True),
    "missing attribute": form_object_attribute,
    "missing tabular-section column": section_column,
    "missing member of a known type": in_methods(rf"\n\s*(\w+) = Новый (?:{COLLECTIONS})\b[\s\S]*?\s\1\.(?P<it>\w+)\("),
    "missing form": replacing(r'ОткрытьФорму\(\s*"(?:\w+\.)+(?P<it>\w+)"[,)]', strings=True),
    "missing callback": replacing(r'Новый ОписаниеОповещения\(\s*"(?P<it>\w+)",\s*ЭтотОбъект', strings=True),
    "missing form handler": renamed_handler,
    "missing subscription, job or service handler": renamed_server_handler,
    "query: unknown table": in_queries(r"\s(?:Справочник|Документ|РегистрСведений)\.(?P<it>\w+) КАК "),
    "query: unknown field": in_queries(r"\|\s*(\w+)\.(?P<it>\w+) КАК \w+[^;]*?\s\w+\.\w+ КАК \1\b"),
    "query: unknown alias": in_queries(r"\|\s*(?P<it>\w+)\.\w+ = &"),
    "query: SQL habit or plural": in_queries(
        r"\s(?P<it>СГРУППИРОВАТЬ|УБЫВ\b|Справочник(?=\.\w+ КАК))",
        {"СГРУППИРОВАТЬ": "ГРУППИРОВАТЬ", "УБЫВ": "УБЫВАНИЕ", "Справочник": "Справочники"}.__getitem__,
    ),
    "query: parameter not set": unset_parameter,
    "query: column not selected": unselected_column,
    "query: missing comma": in_queries(r" КАК \w+(?P<it>,)\s*\|\s*\w+\.\w+ КАК ", ""),
    "query: keyword as an alias": in_queries(r" КАК (?P<it>\w+),\n", "Выбор"),
    "query: unknown value": in_queries(r"ЗНАЧЕНИЕ\(\w+\.\w+\.(?P<it>\w+)\)"),
    "query: unknown type": in_queries(r"(?:ССЫЛКА |ТИП\()(?:Справочник|Документ)\.(?P<it>\w+)"),
    "query: resource without its suffix": in_queries(
        r"\|\s*\w+\.\w+?(?P<it>Остаток|Оборот) КАК [^;]*?\.(?:Остатки|Обороты)\(", ""
    ),
    "query: shifted virtual-table parameters": in_queries(VIRTUAL + r"[\s|]*(?P<it>[&\w]*,)[^()]*? = ", ""),
    "query: field in a virtual-table condition": in_queries(VIRTUAL + r"[^()]*?,[\s|]*(?P<it>\w+) = "),
    "query: field outside the grouping": in_queries(
        r"\|\s*(\w+\.(?!Ссылка)\w+) КАК \w+,[^;]*?СГРУППИРОВАТЬ ПО[\s|]*(?P<it>\1,)", ""
    ),
    "query: union widths": in_queries(r"ОБЪЕДИНИТЬ(?: ВСЕ)?[\s|]*ВЫБРАТЬ\s*\|\s*(?P<it>\w+\.\w+,)\n", ""),
}


def requires_one(module: Module, call: re.Match[str]) -> bool:
    path = module.workspace.scope().require(f"ОбщийМодуль.{call[1]}").module_path()
    methods = outline(decode(path.read_bytes())) if path and path.is_file() else []
    return any(one.name == call[2] and one.parameters and one.parameters[0].default is None for one in methods)


def seed(workspace: Workspace, modules: list[Location], fault: Fault, count: int) -> Iterator[tuple[bool, str]]:
    """At most one fault of a kind in a module, until the modules run out; then a second round."""
    for _ in range(3):
        for location in random.sample(modules, len(modules)):
            module = Module(location, workspace)
            if edits := sorted(fault(module)):
                start, end, new = random.choice(edits)
                before, after = module.text, module.text[:start] + new + module.text[end:]
                change = FileChange(location.path, before.encode("utf-8-sig"), after.encode("utf-8-sig"))
                is_caught = any(finding.severity == "error" for finding in introduced(workspace, [change]))
                line = after.count("\n", 0, start + len(new))
                yield is_caught, f"{location.path}:{line + 1}: {after.split(chr(10))[line].strip()[:120]}"
                count -= 1
                if not count:
                    return


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("dump", type=Path)
    parser.add_argument("--count", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--only", default="", help="only the kinds whose name has this text")
    parser.add_argument("--misses", action="store_true", help="list the faults that were not caught")
    options = parser.parse_args()
    workspace = Workspace.open(options.dump).snapshot()
    if workspace.main is None:
        parser.error(f"no configuration in {options.dump}")
    modules = list(workspace.main.modules())
    caught = total = 0
    chosen = {kind: fault for kind, fault in FAULTS.items() if options.only in kind}
    for kind, fault in chosen.items():
        random.seed(f"{options.seed} {kind}")
        results = list(seed(workspace, modules, fault, max(1, options.count // len(chosen))))
        misses = [place for is_caught, place in results if not is_caught]
        caught, total = caught + len(results) - len(misses), total + len(results)
        print(f"{kind:48}{len(results) - len(misses):4} of {len(results)}", flush=True)
        for place in misses if options.misses else ():
            print(f"    {place}")
    print(f"{'all':48}{caught:4} of {total} ({caught / max(total, 1):.1%})")


if __name__ == "__main__":
    main()
