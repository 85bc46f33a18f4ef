import random
import shutil
import textwrap

import pytest

from agent_profile.host.text import read_text
from agent_profile.onec.syntax.bsl.outline import outline
from agent_profile.project.knowledge import briefing, deciding, upkeep
from agent_profile.project.knowledge.proposing import propose
from agent_profile.project.knowledge.survey import survey
from agent_profile.project.project import Project
from tests.support.demo_changes import put_on_support
from tests.support.knowledge import PRICES, accept, contents, fact, stale, teach
from tests.support.platform_bench import write_configuration

MODULE = """\
Функция Первая() Экспорт
	Если Истина Тогда
		Возврат 1;
	КонецЕсли;
КонецФункции

Функция Вторая() Экспорт
	Ставка = 20;
	Возврат 1;
КонецФункции
"""
XML = "<r>\n\t<a>\n\t\t<n>А</n>\n\t\t<len>9</len>\n\t</a>\n\t<a>\n\t\t<n>Б</n>\n\t\t<len>9</len>\n\t</a>\n</r>\n"


@pytest.fixture
def cited(tmp_path):
    (tmp_path / "м.bsl").write_text(MODULE, "utf-8")
    (tmp_path / "о.xml").write_text(XML, "utf-8")
    teach(
        tmp_path,
        fact("method", "м.bsl:первая"),
        fact("line", {"path": "М.BSL", "line": 9}),
        fact("range", "м.bsl:3-3"),
        fact("quote", {"path": "м.bsl", "quote": "Ставка = 20"}),
        fact("file", "м.bsl"),
        fact("element", "о.xml:2"),
        fact("twin", "о.xml:8"),
    )
    return tmp_path


@pytest.mark.parametrize(
    ("name", "old", "new", "expected"),
    [
        ("м.bsl", "Функция Первая", "Перем А;\n\nФункция Первая", {"file"}),
        ("м.bsl", "\tСтавка", "\t// почему\n\tСтавка", {"file"}),
        ("м.bsl", "Ставка = 20", "Ставка = 22", {"line", "quote", "file"}),
        ("м.bsl", "\t\tВозврат 1", "\t\tВозврат 2", {"method", "range", "file"}),
        ("м.bsl", "Истина", "Ложь", {"method", "file"}),
        ("м.bsl", "Вторая", "Третья", {"line", "quote", "file"}),
        ("о.xml", "Б</n>\n\t\t<len>9", "Б</n>\n\t\t<len>11", {"twin"}),
        ("о.xml", "А</n>\n\t\t<len>9", "А</n>\n\t\t<len>11", {"element"}),
        ("о.xml", "<r>\n", "<r>\n\t<b/>\n", set()),
    ],
)
def test_a_fact_goes_stale_with_its_own_evidence(cited, name, old, new, expected):
    (cited / name).write_text((cited / name).read_text("utf-8").replace(old, new), "utf-8")
    assert stale(cited) == expected


@pytest.mark.parametrize("encoding", ["utf-8-sig", "cp1251", "utf-16"])
def test_a_clone_with_other_line_ends_and_indents_changes_nothing(cited, tmp_path_factory, encoding):
    clone = shutil.copytree(cited, tmp_path_factory.mktemp("клон") / "x", copy_function=shutil.copy)
    (clone / "м.bsl").write_bytes(("\n\n" + textwrap.indent(MODULE, "  ")).replace("\n", "\r\n").encode(encoding))
    assert stale(clone) == set()
    assert "м.bsl:10" in briefing.relevant(Project(clone), "quote", 500)


def test_update_retires_and_brings_back(cited):
    (cited / "о.xml").rename(cited / "gone")
    assert briefing.relevant(Project(cited), "twin", 500) == ""
    assert {item.statement for item in accept(cited, upkeep.update(Project(cited)))} == {"element", "twin"}
    assert (len(contents(cited).active), upkeep.update(Project(cited)).draft) == (5, None)
    (cited / "gone").rename(cited / "о.xml")
    accept(cited, upkeep.update(Project(cited)))
    assert len(contents(cited).active) == 7


@pytest.mark.parametrize(
    ("evidence", "said"),
    [
        ("нет.bsl", "Файла нет.bsl нет"),
        (f"{PRICES}:9999", "нет такого места"),
        (f"{PRICES}:Выдумка", "нет метода"),
        ({"path": PRICES, "quote": "этого там нет"}, "нет текста"),
        (".dev.env", "не годится"),
        ("../чужой.txt", "не годится"),
    ],
)
def test_evidence_must_exist(demo, evidence, said):
    (demo / ".dev.env").write_text("A=1")
    (demo.parent / "чужой.txt").write_text("x")
    drafted = propose(Project(demo), "model", [fact("Факт", evidence)])
    assert (drafted.draft, said in str(drafted.notes[0])) == (None, True)


def test_verified_takes_a_checked_fragment(demo):
    items = teach(demo, fact("а", {"note": "поверьте", "fragment": {"sha256": "1"}}), fact("б", "src/cf"))
    assert [item.confidence for item in items] == ["medium", "medium"]


def test_the_survey_drafts_once_and_follows_the_sources(demo):
    put_on_support(demo, sealed=True)
    said = "\n".join(item.statement for item in accept(demo, upkeep.analyse(Project(demo))))
    for expected in ("ДемоТорговля, версия 1.0.0.1", "префикс Скд_", "ОбменССайтом", "на поддержке", "только в расш"):
        assert expected in said
    assert upkeep.analyse(Project(demo)).draft is None
    root = demo / "src/cf/Configuration.xml"
    root.write_bytes(root.read_bytes().replace(b"1.0.0.1", b"1.0.0.2"))
    changed = accept(demo, upkeep.update(Project(demo)))
    assert sorted((item.status, "1.0.0.2" in item.statement) for item in changed) == [
        ("active", True),
        ("superseded", False),
    ]


def test_the_survey_finds_libraries_and_the_teams_prefix(tmp_path):
    body = 'Процедура ПриДобавленииПодсистемы(О) Экспорт\n// О.Версия = "0";\n'
    body += 'О.Имя = "Биб";\nО.Версия = "2.1";\nКонецПроцедуры'
    modules = {
        "ОбновлениеИнформационнойБазыБиб": body,
        "мп_А": "",
        "мп_Б": "",
        **dict.fromkeys(("Чуж_А", "Чуж_Б", "Чуж_В"), ""),
    }
    write_configuration(tmp_path, "Учет", modules, extension=False)
    root = tmp_path / "Configuration.xml"
    root.write_bytes(root.read_bytes().replace(b"</ChildObjects>", "<Role>мп_В</Role></ChildObjects>".encode()))
    found = {claim["topic"]: claim["statement"] for claim in survey(Project(tmp_path).workspace)}
    assert set(found) == {"configuration", "library Биб", "prefix мп_"}
    assert "версии 2.1" in found["library Биб"]


def test_what_was_turned_down_is_not_proposed_again(demo):
    draft = upkeep.analyse(Project(demo)).draft
    assert deciding.decide(Project(demo), draft, (), draft.proposals).draft.status == "rejected"
    assert upkeep.analyse(Project(demo)).draft is None


@pytest.mark.corpus
def test_two_releases_of_ssl(corpus, tmp_path):
    """The expected answer comes from a plain search for the old method's text in the new file."""
    old, new = corpus("ssl_3_1_old") / "src/cf", corpus("ssl_3_1") / "src/cf"
    names = sorted(path.relative_to(old) for path in old.glob("CommonModules/*/Ext/Module.bsl"))

    def code(text):
        return "\n".join(line for raw in text.split("\n") if (line := raw.strip()) and not line.startswith("//"))

    def check_out(release):
        shutil.rmtree(tmp_path / "cf", ignore_errors=True)
        for name in filter(lambda name: (release / name).exists(), names):
            (tmp_path / "cf" / name).parent.mkdir(parents=True)
            shutil.copy(release / name, tmp_path / "cf" / name)
        shutil.copy(release / "Configuration.xml", tmp_path / "cf")

    claims, changed, in_changed_file, shifted, dice = [], set(), 0, 0, random.Random(1)
    for name in names:
        before, after = read_text(old / name), read_text(new / name) if (new / name).exists() else ""
        methods, now = outline(before), {method.name: method.line for method in outline(after)}
        for method in dice.sample(methods, min(2, len(methods))):
            label = f"{name.parts[1]}.{method.name}"
            claims.append(fact(label, f"cf/{name.as_posix()}:{method.line}"))
            if code(before[method.start : method.end]) not in code(after):
                changed.add(label)
            else:
                shifted += now[method.name] != method.line
            in_changed_file += before != after
    check_out(old)
    for start in range(0, len(claims), 200):
        teach(tmp_path, *claims[start : start + 200])
    accept(tmp_path, upkeep.analyse(Project(tmp_path)))
    assert stale(tmp_path) == set()
    check_out(new)
    accept(tmp_path, upkeep.update(Project(tmp_path)))
    items = contents(tmp_path).items.values()
    print(f"{len(claims)} facts, {in_changed_file} in changed files, {len(changed)} changed, {shifted} only moved")
    assert {item.statement for item in items if item.status == "stale"} == changed
    assert changed and shifted
    libraries = {item.status: item.statement for item in items if item.topic == "library СтандартныеПодсистемы"}
    assert set(libraries) == {"active", "superseded"}
