"""The thin extension through which users of a base ask ``pi-1c serve``: one contract, and adapters to it."""

from agent_profile.onec.editing import modules, objects, rights
from agent_profile.onec.editing.dump import Dump
from agent_profile.onec.editing.items import Item
from agent_profile.onec.live.templates import code, ensure, fill_module
from agent_profile.onec.schema import kinds
from agent_profile.onec.schema.naming import synonym_for
from agent_profile.onec.syntax.xml.nodes import Node, localized, node

BOTS_SINCE = (8, 5, 5)
CONTRACT_MODULE = "Агент"


def build(dump: Dump, *, with_bot: bool) -> None:
    """What is there already stays as it is, so running it again only adds what is missing."""
    address = ensure(dump, kinds.CONSTANT, "АдресАгента", Type="Строка(250)")
    token = ensure(dump, kinds.CONSTANT, "ТокенАгента", Type="Строка(250)", PasswordMode=True)
    contract = ensure(dump, kinds.COMMON_MODULE, CONTRACT_MODULE, Server=True)
    server_call = ensure(dump, kinds.COMMON_MODULE, "АгентВызовСервера", Server=True, ServerCall=True)
    client = ensure(
        dump, kinds.COMMON_MODULE, "АгентГлобальный", Global=True, ClientManagedApplication=True, Server=False
    )
    command = ensure(dump, kinds.COMMON_COMMAND, "СпроситьАгента", Group="NavigationPanelImportant")
    section = ensure(dump, kinds.SUBSYSTEM, "Агент", Content=[one.full_name for one in (command, address, token)])
    asking, setting_up = ensure(dump, kinds.ROLE, "ВопросыАгенту"), ensure(dump, kinds.ROLE, "НастройкаАгента")
    for role, item, right in (
        *((asking, one, "View") for one in (section, command)),
        (setting_up, section, "View"),
        *((setting_up, one, "Edit") for one in (address, token)),
    ):
        rights.set_rights(dump, role, item.full_name, [right])

    state = f"{dump.prefix}СостояниеАгента"
    names = {
        "prefix": dump.prefix,
        "state": state,
        "address": address.name,
        "token": token.name,
        "contract": contract.name,
        "server_call": server_call.name,
        "command": command.name,
        "on_command": "CommandProcessing" if dump.english else "ОбработкаКоманды",
        "on_message": "CollaborationSystemMessageProcessing"
        if dump.english
        else "ОбработкаСообщенияСистемыВзаимодействия",
    }
    parts = {"contract": contract, "server_call": server_call, "client": client, "command": command}
    for template, owner in (parts | ({"bot": _bot(dump)} if with_bot else {})).items():
        fill_module(dump, owner.module_path(), code(f"ask_{template}", **names))
    _declare(dump, state)


def _declare(dump: Dump, variable: str) -> None:
    """A common module has no variables, so the client's questions are kept in the application module."""
    path = dump.root.module_path(kinds.MANAGED_APPLICATION_MODULE)
    text = modules.module_text(dump, path)
    if variable not in text:
        declaration = f"Перем {variable} Экспорт; // Диалог с агентом и вопросы, которые ждут ответа.\n"
        modules.write_module(dump, path, f"{declaration}\n{text}" if text else declaration)
        dump.root.mark_state("ManagedApplicationModule")


def _bot(dump: Dump) -> Item:
    name = f"{dump.prefix}Агент"
    if existing := dump.get(kinds.BOT, name):
        return existing
    description = objects.blank(((kinds.BOT, name),), dump.version)
    synonym = localized("Synonym", {dump.language: synonym_for(name, dump.prefix)})
    bot = dump.create(None, description)
    for one in (synonym, Node("Comment"), node("Predefined", True), Node("Picture")):
        bot.properties.append(one)
    return bot
