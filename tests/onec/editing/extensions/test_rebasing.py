import pytest
from hypothesis import given
from hypothesis import strategies as st

from agent_profile.onec.editing.extensions.merging import merge
from agent_profile.onec.editing.extensions.method_changes import module_steps
from agent_profile.onec.editing.extensions.rebasing import rebase_module
from agent_profile.onec.semantic.extensions.controlled import BrokenMarkers, read_copy, significant


def body(sketch):
    """``А +Х -Б`` keeps А, inserts Х and deletes Б."""
    marked = {"+": "#Вставка\n\t{}();\n#КонецВставки", "-": "#Удаление\n\t{}();\n#КонецУдаления"}
    return "\n" + "".join(marked.get(word[0], "\t{}();").format(word.lstrip("+-")) + "\n" for word in sketch.split())


def copy(text, parameters=""):
    return f'&ИзменениеИКонтроль("М")\nПроцедура Р_М({parameters}){text}КонецПроцедуры\n'


def original(text, parameters=""):
    return f"Процедура М({parameters}) Экспорт{text}КонецПроцедуры\n"


@pytest.mark.parametrize(
    ("ours", "vendor", "merged"),
    [
        ("А +Х Б В", "А Б В Г", "А +Х Б В Г"),
        ("А +Х Б В", "Я А Ю В", "Я А +Х Ю В"),
        ("А +Х Б", "Я Б", "Я +Х Б"),
        ("+Х А", "Я", "+Х Я"),
        ("А +Х", "А Б", "А Б +Х"),
        ("А -Б +Х В", "Я А Б В", "Я А -Б +Х В"),
        ("А -Б +Х В", "А Х В", "А Х В"),
        ("А -Б В", "А В", "А В"),
        ("А +Х Б", "А Х Б", "А Х Б"),
    ],
)
def test_changes_are_carried_over(ours, vendor, merged):
    text, (outcome,) = rebase_module(copy(body(ours)), original(body(vendor)))
    assert (text, outcome.status) == (copy(body(merged)), "rebased")


@pytest.mark.parametrize(("ours", "vendor"), [("А -Б +Х В", "А Я В"), ("А Б +Х В Г", "А Я Г"), ("-А -Б В", "А Я Б В")])
def test_a_real_conflict_leaves_the_method_alone(ours, vendor):
    text, (outcome,) = rebase_module(copy(body(ours)), original(body(vendor)))
    assert (text, outcome.status) == (copy(body(ours)), "conflict")
    assert "Я();" in outcome.conflicts[0].new


def test_an_insertion_is_not_put_inside_a_statement_that_grew():
    ours = copy("\n\tА = Б\n\t\t+ В;\n\tГ = 1\n#Вставка\n\t;Х();\n#КонецВставки\n")
    ours = ours.replace("#КонецВставки\n", "#КонецВставки\n\t;Д();\n")
    text, (outcome,) = rebase_module(ours, original("\n\tА = Б\n\t\t+ В;\n\tГ = 1\n\t\t+ 2;Д();\n"))
    assert (text, outcome.status) == (ours, "syntax")


def test_markers_inside_a_query_and_new_parameters():
    ours = '\n\tТ = "ВЫБРАТЬ\n\t|\tА,\n#Вставка\n\t|\tНаше,\n#КонецВставки\n\t|\tБ";\n'
    vendor = '\n\tТ = "ВЫБРАТЬ РАЗЛИЧНЫЕ\n\t|\tА,\n\t|\tБ";\n'
    text, _ = rebase_module(copy(ours, "П"), original(vendor, "П, Знач Н = 0"))
    assert text == copy(ours.replace("ВЫБРАТЬ", "ВЫБРАТЬ РАЗЛИЧНЫЕ"), "П, Знач Н")


def test_blank_lines_stay_as_we_had_them():
    ours = "\n\n#Удаление\n\tА();\n#КонецУдаления\n\n#Вставка\n\tХ();\n#КонецВставки\n\n\tБ();\n"
    text, _ = rebase_module(copy(ours), original("\n\t\n\tА();\n\t\n\tЯ();\n"))
    assert text == copy(ours.replace("Б()", "Я()"))


@pytest.mark.parametrize(("old", "new"), [("\n", "\r"), ("КонецПроцедуры", "")])
def test_a_copy_whose_end_cannot_be_found_is_not_rewritten(old, new):
    ours = copy(body("А +Х Б")).replace(old, new)
    text, (outcome,) = rebase_module(ours, original(body("А Я")))
    assert (text, outcome.status) == (ours, "unclosed")


def test_indentation_and_blank_lines_are_no_drift():
    ours = copy(body("А +Х Б"))
    assert rebase_module(ours, original("\n\n    А();  \n\nБ();\n")) == (ours, [])


@pytest.mark.parametrize("lines", [["#Вставка"], ["#КонецУдаления"], ["#Insert", "#EndDelete"]])
def test_unpaired_markers(lines):
    with pytest.raises(BrokenMarkers):
        read_copy(lines)


@given(st.lists(st.sampled_from(["А", "Б", "В", "+Х", "+Ц", "-А", "-Г"])), st.lists(st.sampled_from("АБВГД")))
def test_a_clean_merge_matches_the_vendor_and_loses_no_insertion(ours, vendor):
    new = body(" ".join(vendor)).split("\n")
    merged = merge(read_copy(body(" ".join(ours)).split("\n")), new)
    if not merged.conflicts:
        result = read_copy(merged.lines)
        assert result.vendor == significant(new)
        inserted = [line.strip() for change in result.changes for line in change.inserted]
        assert inserted == [f"{word[1:]}();" for word in ours if word[0] == "+"]


@pytest.mark.parametrize(
    ("ours", "new", "expected"),
    [
        ("\nЛ = 1;\nБ(Л);\nХ();\n", "\nЛ = 1;\nБ(Л);\n", ("after", "unchanged")),
        ("\nХ();\nЛ = 1;\nБ(Л);\n", "\nЯ();\n", ("before", "changed")),
        ("\nЛ = 1;\nБ(Л);\nХ(Л);\n", "\nЛ = 2;\nБ(Л);\n", ("change", "merges")),
        ("\nВозврат;\nЛ = 1;\nБ(Л);\n", "\nЛ = 1;\nБ(Л);\n", ("change", "unchanged")),
        ("\nЛ = 3;\nБ(Л);\n", "\nЛ = 2;\nБ(Л);\n", ("change", "conflict")),
        ("\nЛ = 2;\nБ(Л);\n", "\nЛ = 2;\nБ(Л);\n", ("change", "same")),
    ],
)
def test_the_plan_picks_the_lightest_interceptor_that_means_the_same(ours, new, expected):
    assert list(module_steps(original("\nЛ = 1;\nБ(Л);\n"), original(new), original(ours))) == [("М", *expected)]


def test_every_line_that_goes_is_named():
    ours = copy(body("А Своё +Х Б Старое"))
    _, (outcome,) = rebase_module(ours, original(body("А Б Новое")))
    assert outcome.dropped == ((4, "Своё();"), (9, "Старое();"))
    assert outcome.added == ("Новое();",)


def test_an_insertion_that_uses_a_removed_parameter_is_left():
    ours = copy("\n#Вставка\nХ(Б);\n#КонецВставки\n", "А, Б")
    text, (outcome,) = rebase_module(ours, original("\n", "А"))
    assert (text, outcome.status, outcome.names) == (ours, "parameters", ("Б",))


def around(parameters, code):
    return f'&Вместо("М")\nПроцедура Р_М({parameters})\n\t{code}\nКонецПроцедуры\n'


@pytest.mark.parametrize(
    ("ours", "code", "theirs", "parameters", "new_code"),
    [
        ("А", "Х(А);", 'А, Знач Б = ")"', "А, Знач Б", "Х(А);"),
        ("", "ПродолжитьВызов();", "А", "А", "ПродолжитьВызов(А);"),
        ("А, Б", "ПродолжитьВызов(Ф(А, 1), б);", "Б, В, А", "Б, В, А", "ПродолжитьВызов(б, В, Ф(А, 1));"),
        ("А, Б", "ProceedWithCall(А, Б); А.Б = 1; // Б", "А", "А", "ProceedWithCall(А); А.Б = 1; // Б"),
        ("Своё", "ПродолжитьВызов(Своё);", "Знач А", "Знач Своё", "ПродолжитьВызов(Своё);"),
    ],
)
def test_an_interceptor_follows_the_signature(ours, code, theirs, parameters, new_code):
    base = original("\n", theirs)
    text, (outcome,) = rebase_module(around(ours, code), base)
    assert (text, outcome.status) == (around(parameters, new_code), "rebased")
    assert rebase_module(text, base) == (text, [])


@pytest.mark.parametrize(
    ("code", "theirs", "name"),
    [
        ("Х(Б);", "А", "Б"),
        ("В = 1;", "А, Б, В", "В"),
        ("ПродолжитьВызов(А, Ф());", "А", "Ф()"),
        ("ПродолжитьВызов(А);", "Б, А", "ПродолжитьВызов"),
    ],
)
def test_a_signature_is_not_changed_under_code_that_depends_on_it(code, theirs, name):
    text, (outcome,) = rebase_module(around("А, Б", code), original("\n", theirs))
    assert (text, outcome.status, outcome.names) == (around("А, Б", code), "parameters", (name,))
