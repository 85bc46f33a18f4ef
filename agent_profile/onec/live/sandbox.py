"""Adds a method to a sandbox extension's HTTP service: the route, its handler and its right together."""

import re
import textwrap
from collections.abc import Sequence
from dataclasses import dataclass

from agent_profile.core.catalogue import phrase
from agent_profile.core.errors import UserError
from agent_profile.host.paths import fold
from agent_profile.host.text import unix_lines
from agent_profile.onec.editing import modules, objects, rights
from agent_profile.onec.editing.dump import Dump
from agent_profile.onec.editing.items import Item
from agent_profile.onec.editing.objects import Definition
from agent_profile.onec.live.inventory import APPLY
from agent_profile.onec.live.templates import code, ensure, fill_module
from agent_profile.onec.schema import kinds
from agent_profile.onec.schema.naming import identifier, metadata_name
from agent_profile.onec.syntax.bsl.lexer import KEYWORD_KINDS, tokenize

COMMON_MODULE = "ИнструментыHTTP"

_HANDLERS, _PRIVATE = "ОбработчикиСобытий", "СлужебныеПроцедурыИФункции"
_APPLYING = "Применить"
_OWN_TRANSACTIONS = re.compile(r"(начать|зафиксировать|отменить)транзакцию|(begin|commit|rollback)transaction")
_METHOD_WORDS = {"Function", "EndFunction", "Procedure", "EndProcedure"}


@dataclass(frozen=True)
class NewMethod:
    """``body`` is the BSL of a function that takes ``parameters`` and returns the answer's data."""

    name: str
    body: str
    parameters: Sequence[str] = ()
    writes: bool = False
    comment: str = ""


@dataclass(frozen=True)
class Added:
    method: Item
    role: Item
    token: Item
    setup_role: Item


def add_method(dump: Dump, new: NewMethod) -> Added:
    """The service, its role, the token's constant and the shared module are made on first use."""
    name, verb = metadata_name(new.name), "POST" if new.writes else "GET"
    parameters = _parameters(new.parameters)
    work = _work_function(f"Выполнить{name}", new, parameters)
    token = ensure(dump, kinds.CONSTANT, "ТокенИнструментов", Type="Строка(100)", PasswordMode=True)
    common = ensure(dump, kinds.COMMON_MODULE, COMMON_MODULE, Server=True)
    role = ensure(dump, kinds.ROLE, "ВызовИнструментов")
    service = ensure(dump, kinds.HTTP_SERVICE, "Инструменты", RootURL=_root(dump), ReuseSessions="DontUse")
    fill_module(dump, common.module_path(), code("sandbox_common", token=token.name))
    path = service.module_path()
    fill_module(dump, path, f"#Область {_HANDLERS}\n\n#КонецОбласти\n\n#Область {_PRIVATE}\n\n#КонецОбласти\n")
    if service.child(name, kinds.URL_TEMPLATE) or modules.find_method(dump, path, f"Выполнить{name}"):
        raise UserError(phrase("live.method_exists", name=name, path=path))

    source = "ТелоЗапроса" if new.writes else "Запрос.ПараметрыЗапроса"
    arguments = [f'{source}.Получить("{one}")' for one in parameters] + [_APPLYING] * new.writes
    listed = "".join(f"\n\t\t\t{one}," for one in arguments).rstrip(",") if len(arguments) > 1 else "".join(arguments)
    names = {"handler": name + verb, "common": common.name, "work": f"Выполнить{name}", "arguments": listed}
    modules.add_method(
        dump, path, code("sandbox_writing" if new.writes else "sandbox_reading", **names), region=_HANDLERS
    )
    modules.add_method(dump, path, work, region=_PRIVATE)

    properties = {"HTTPMethod": verb, "Handler": name + verb, "Comment": " ".join(new.comment.split())}
    route = Definition(kinds.URL_TEMPLATE, name, {"Template": f"/{name}"}, [Definition(kinds.METHOD, verb, properties)])
    method = objects.add(dump, service, route).children(kinds.METHOD)[0]
    rights.set_rights(dump, role, method.full_name, ["Use"])
    rights.set_rights(dump, role, token.full_name, ["Read"])
    # The caller's role must not be able to replace the token, so filling it in takes another.
    section = ensure(dump, kinds.SUBSYSTEM, "ИнструментыАгента", Content=[token.full_name])
    setup_role = ensure(dump, kinds.ROLE, "НастройкаИнструментов")
    rights.set_rights(dump, setup_role, section.full_name, ["View"])
    rights.set_rights(dump, setup_role, token.full_name, ["Edit"])
    return Added(method, role, token, setup_role)


def _root(dump: Dump) -> str:
    """Roots share one space in a base, so a second sandbox needs its own."""
    return fold(dump.root.name) if dump.root.name.isascii() else f"tools-{dump.root.uuid[:4]}"


def _parameters(typed: Sequence[str]) -> list[str]:
    names = [identifier(name) for one in typed for name in one.split(",") if name.strip()]
    taken = {APPLY, fold(_APPLYING), *KEYWORD_KINDS}
    for name in names:
        if fold(name) in taken:
            raise UserError(phrase("live.bad_parameter", name=name))
        taken.add(fold(name))
    return names


def _work_function(name: str, new: NewMethod, parameters: list[str]) -> str:
    body = textwrap.dedent(unix_lines(new.body)).strip()
    tokens = tokenize(body)
    if "Return" not in tokens.kinds or _METHOD_WORDS.intersection(tokens.kinds):
        raise UserError(phrase("live.bad_body"))
    if any(_OWN_TRANSACTIONS.fullmatch(fold(text)) for text in tokens.texts):
        raise UserError(phrase("live.own_transaction"))
    comment = "".join(f"// {line}\n" for line in textwrap.wrap(new.comment, 110))
    # By value: the handler commits by its own variable, which the body must not be able to set.
    signature = ", ".join([*parameters, *[f"Знач {_APPLYING}"] * new.writes])
    indented = textwrap.indent(body, "\t")
    return f"{comment}Функция {name}({signature})\n\n{indented}\n\nКонецФункции"
