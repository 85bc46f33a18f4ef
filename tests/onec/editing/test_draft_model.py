import pytest

from agent_profile.core.errors import UserError
from agent_profile.onec.editing import objects, removal
from agent_profile.onec.metadata.workspace import Workspace
from tests.support.dumps import add, save


def described(scope):
    return {part.full_name: dict(part.properties) for top in scope.objects() for part in top.walk()}


def test_the_model_of_a_draft_is_that_of_the_files_that_it_would_write(dump):
    before = described(dump.scope)
    add(dump, "Справочник.Бренды")
    field = add(dump, "Справочник.Товары.Реквизит.Бренд", Тип="СправочникСсылка.Бренды")
    assert str(field.model.type) == "СправочникСсылка.Бренды"
    objects.change(dump, field, {"Тип": "Строка(10)"})
    assert str(field.model.type) == "Строка(10)"
    removal.remove(dump, dump.require("Подсистема.Продажи"), removal.Referrers())
    removal.rename(dump, dump.require("Справочник.Бренды"), "Марки", removal.Referrers())
    pending = described(dump.scope)
    assert described(Workspace.open(dump.folder).scope()) == before
    save(dump.draft)
    assert described(Workspace.open(dump.folder).scope()) == pending != before


def test_reading_a_broken_object_refuses_the_edit(dump):
    (dump.folder / "Catalogs" / "Товары.xml").write_bytes(b"<MetaDataObject>")
    with pytest.raises(UserError, match=r"Товары\.xml"):
        dump.require("Справочник.Товары").text("CodeLength")
