import pytest

from agent_profile.core.errors import UserError
from agent_profile.onec.editing import objects, removal
from agent_profile.onec.editing.forms import controls
from agent_profile.onec.metadata.workspace import Workspace
from tests.support.dumps import add, save
from tests.support.shop_form import shop_form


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
    pending = described(dump.scope)
    assert described(Workspace.open(dump.folder).scope()) == before
    save(dump.draft)
    assert described(Workspace.open(dump.folder).scope()) == pending != before


def test_reading_a_broken_object_refuses_the_edit(dump):
    (dump.folder / "Catalogs" / "Товары.xml").write_bytes(b"<MetaDataObject>")
    with pytest.raises(UserError, match=r"Товары\.xml"):
        dump.require("Справочник.Товары").text("CodeLength")


@pytest.mark.parametrize("path", ["Объект.не имя", "Период.1", "Список.", "Определяемый.Нет", "Объект.Code"])
def test_a_field_is_refused_a_path_that_leads_nowhere(tmp_path, path):
    with pytest.raises(UserError) as refusal:
        controls.add_field(shop_form(tmp_path), path, controls.Control())
    assert refusal.value.message.key == "forms.bad_path"
