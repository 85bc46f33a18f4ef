import pytest

from tests.support.checks import findings, sample_modules

WEAK, LEGAL = sample_modules("weak_queries.txt"), sample_modules("legal_queries.txt")


def test_the_samples_are_all_read():
    assert (len(WEAK), len(LEGAL)) == (40, 40)


@pytest.mark.parametrize(("place", "rule", "title", "code"), WEAK, ids=[sample[2] for sample in WEAK])
def test_a_weak_query_gets_its_rule_and_no_other(place, rule, title, code):
    assert {(finding.severity, finding.code) for finding in findings(code, place)} == {("error", rule)}


@pytest.mark.parametrize(("place", "rule", "title", "code"), LEGAL, ids=[sample[2] for sample in LEGAL])
def test_a_legal_query_is_quiet(place, rule, title, code):
    assert [(one.line, str(one.message)) for one in findings(code, place)] == []


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_a_position_points_into_the_module(line_end):
    lines = [
        "Функция Ф()",
        '\tЗ = Новый Запрос("ВЫБРАТЬ ""а""',
        "\t// между строк",
        '\t|, """", Т.Нет ИЗ Справочник.Товары КАК Т");',
        "\tВозврат З.Выполнить();",
        "КонецФункции",
    ]
    (finding,) = findings(line_end.join(lines))
    assert (finding.line, finding.column) == (4, lines[3].index("Нет") + 1)
