"""Small Designer dumps for tests of editing, grown from an empty configuration by the operations themselves."""

from agent_profile.onec.editing import objects
from agent_profile.onec.editing.draft import Draft
from agent_profile.onec.editing.dump import Dump
from agent_profile.onec.editing.identity import new_uuid
from agent_profile.onec.editing.objects import Definition
from agent_profile.onec.schema import kinds
from agent_profile.onec.syntax.xml.nodes import descriptor, document, node, typed


def write_root(folder, name, properties, version):
    purposes = node("UsePurposes", typed("v8:Value", "app:ApplicationUsePurpose", "PlatformApplication"))
    body = node("Properties", node("Name", name), purposes, *(node(*pair) for pair in properties.items()))
    root = node("Configuration", body, node("ChildObjects"), attributes={"uuid": new_uuid()})
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "Configuration.xml").write_bytes(document(descriptor(root, version)))
    return folder / "Configuration.xml"


def empty_configuration(folder, version="2.20", script="Russian"):
    return write_root(folder, "Торговля", {"ScriptVariant": script, "CompatibilityMode": "Version8_3_24"}, version)


def empty_extension(folder, mode="Version8_3_24", version="2.20"):
    properties = {
        "ObjectBelonging": "Adopted",
        "ConfigurationExtensionPurpose": "Customization",
        "NamePrefix": "Расш_",
        "ConfigurationExtensionCompatibilityMode": mode,
    }
    return write_root(folder, "Расширение", properties, version)


def save(draft):
    changes = draft.changes()
    for change in changes:
        if change.after is None:
            change.path.unlink()
        else:
            change.path.parent.mkdir(parents=True, exist_ok=True)
            change.path.write_bytes(change.after)
    return changes


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def definition(name, *members, **properties):
    """``definition("Справочник.Товары", definition("Реквизит.Артикул", Тип="Строка(25)"))``"""
    kind, _, name = name.partition(".")
    return Definition(kinds.find(kind), name, properties, members)


def add(dump, name, *members, **properties):
    """By full name: ``add(dump, "Справочник.Товары.Реквизит.Артикул", Тип="Строка(25)")``."""
    words = name.split(".")
    parent = dump.require(".".join(words[:-2])) if len(words) > 2 else None
    return objects.add(dump, parent, definition(".".join(words[-2:]), *members, **properties))


def trade_configuration(folder, version="2.20"):
    root_file = empty_configuration(folder, version)
    dump = Dump(Draft(), root_file)
    add(dump, "Перечисление.Статусы", *(definition(f"ЗначениеПеречисления.{name}") for name in ("Новый", "Закрыт")))
    add(dump, "Справочник.Товары", definition("Реквизит.Артикул", Тип="Строка(25)"))
    goods, amount = {"Тип": "СправочникСсылка.Товары"}, {"Тип": "Число(15,3)"}
    add(dump, "РегистрНакопления.Остатки", definition("Измерение.Товар", **goods), definition("Ресурс.Запас", **amount))
    rows = definition("Реквизит.Товар", **goods), definition("Реквизит.Количество", **amount)
    add(dump, "Документ.Заказ", definition("ТабличнаяЧасть.Товары", *rows), Движения="РегистрНакопления.Остатки")
    for name in ("ОбщийМодуль.Продажи", "Роль.Менеджер", "Подсистема.Продажи"):
        add(dump, name)
    save(dump.draft)
    return root_file
