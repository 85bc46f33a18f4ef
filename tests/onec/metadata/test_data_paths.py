import pytest
from hypothesis import given
from hypothesis import strategies as st

from agent_profile.onec.metadata.data_paths import DataPaths, Meaning, path_text
from agent_profile.onec.metadata.scope import Scope
from agent_profile.onec.metadata.workspace import Workspace
from agent_profile.onec.schema.types import single
from tests.support.shop_form import FORM, shop_form

ROWS = "Document.Заказ.TabularSection.Товары"
CODE = "Catalog.Товары.Attribute.Артикул"


@pytest.fixture(scope="module")
def paths(tmp_path_factory):
    workspace = Workspace.open(shop_form(tmp_path_factory.mktemp("Магазин")).dump.folder).snapshot()
    columns = {"Позиция": single("CatalogRef", "Товары")}
    return DataPaths.of(workspace.scope(), workspace.require(FORM).form, query_columns=lambda _: columns)


@pytest.mark.parametrize(
    ("path", "word", "part"),
    [
        ("Объект.Товары", "Товары", ROWS),
        ("Объект.Товары.TotalКоличество", "Количество", f"{ROWS}.Attribute.Количество"),
        ("объект.товары.ИтогКОЛИЧЕСТВО", "КОЛИЧЕСТВО", f"{ROWS}.Attribute.Количество"),
        ("Объект.Товары[10].Количество", "Количество", f"{ROWS}.Attribute.Количество"),
        ("Items.Товары.CurrentData.Товар.Артикул", "Артикул", CODE),
        ("~Список.Артикул", "Артикул", CODE),
        ("Список.Ref.Артикул", "Артикул", CODE),
        ("Определяемый.Артикул", "Артикул", CODE),
        ("Выборка.Позиция.Артикул", "Артикул", CODE),
        ("Итоги.ЗапасBalance", "Запас", "AccumulationRegister.Остатки.Resource.Запас"),
        ("Объект.RegisterRecords.Остатки.Товар", "Товар", "AccumulationRegister.Остатки.Dimension.Товар"),
    ],
)
def test_a_segment_tells_its_part_and_where_the_name_stands(paths, path, word, part):
    last = paths.resolve(path)[-1]
    assert (path[last.start : last.end], last.part.full_name) == (word, part)


@pytest.mark.parametrize(
    ("path", "meanings"),
    [
        ("Объект.Товары.Пометка", "FORM_ATTRIBUTE PART FORM_ATTRIBUTE"),
        ("Объект.Дата", "FORM_ATTRIBUTE STANDARD_ATTRIBUTE"),
        ("Подбор.RowsCount", "FORM_ATTRIBUTE BUILT_IN"),
        ("Выборка.Позиция", "FORM_ATTRIBUTE LIST_FIELD"),
        ("Выборка.Товар", "FORM_ATTRIBUTE MISSING"),
        ("Объект.Code", "FORM_ATTRIBUTE MISSING"),
        ("Объект.Нет.Дальше", "FORM_ATTRIBUTE MISSING UNKNOWN"),
        ("Подбор.Цена.Дальше", "FORM_ATTRIBUTE FORM_ATTRIBUTE MISSING"),
        ("Период.StartDate", "FORM_ATTRIBUTE UNKNOWN"),
        ("Items.Нет.CurrentData.Поле", "UNKNOWN UNKNOWN"),
        ("1/0:3c1e525b", "UNKNOWN"),
        ("Нет", "MISSING"),
    ],
)
def test_what_is_missing_is_told_from_what_is_unknown(paths, path, meanings):
    assert [segment.meaning.name for segment in paths.resolve(path)] == meanings.split()


def test_names_are_spelled_as_xml_has_them(paths):
    assert path_text(paths.resolve("объект.движения.остатки[0].период")) == "Объект.RegisterRecords.Остатки[0].Period"


def test_after_a_composite_type_every_namesake_is_possible(paths):
    last = paths.resolve("Составной.Артикул")[-1]
    assert last.meaning is Meaning.UNKNOWN
    assert [part.full_name for part in last.possible] == [CODE, "Catalog.Услуги.Attribute.Артикул"]


def test_a_table_that_shows_its_own_row_leads_nowhere():
    circular = DataPaths(Scope([]), [], lambda _: "Items.Т.CurrentData.Поле")
    assert circular.resolve("Items.Т.CurrentData.Поле")[-1].meaning is Meaning.UNKNOWN


WORDS = ["Объект", "Товары", "Товары[0]", "Items", "CurrentData", "TotalКоличество", "Ref", "~Список", "", "[", "~"]


@given(st.lists(st.sampled_from(WORDS), min_size=1, max_size=6).map(".".join))
def test_any_path_gives_segments_in_the_order_of_its_text(paths, path):
    bounds = [bound for segment in paths.resolve(path) for bound in (segment.start, segment.end)]
    assert bounds
    assert [0, *bounds, len(path)] == sorted([0, *bounds, len(path)])
