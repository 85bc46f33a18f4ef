import random
import re
from collections import defaultdict
from pathlib import Path

import pytest

from agent_profile.onec.index.index import Index
from agent_profile.onec.metadata.workspace import Workspace
from agent_profile.onec.syntax.bsl.lexer import Lines, tokenize
from agent_profile.onec.syntax.bsl.outline import outline
from tests.support.indexed import every_answer

pytestmark = pytest.mark.corpus


def built(root, folder):
    index = Index(Workspace.open(root), folder)
    index.update()
    return index


@pytest.fixture(scope="module")
def ssl(corpus, tmp_path_factory):
    return built(corpus("ssl_3_1") / "src/cf", tmp_path_factory.mktemp("ssl"))


def test_ssl_totals(ssl):
    totals = ssl.totals()
    assert (totals.objects, totals.modules, totals.methods, ssl.problems()) == (2639, 2197, 38310, [])


@pytest.mark.parametrize(("file", "least"), [("ssl_questions.tsv", 24), ("ssl_questions_later.tsv", 28)])
def test_plain_questions_find_their_method_among_the_first_five(ssl, file, least):
    lines = Path(__file__).with_name(file).read_text(encoding="utf-8").splitlines()
    questions = dict(line.split("\t") for line in lines if not line.startswith("#"))
    missed = [
        text for text, right in questions.items() if not {one.name for one in ssl.search(text, 5)} & set(right.split())
    ]
    print(f"{len(questions) - len(missed)} of {len(questions)}; missed: {missed}")
    assert len(questions) - len(missed) >= least


def calls_in_tokens(text):
    """Every ``Имя(`` outside comments and strings as (name, the names before it, line), by the full lexer."""
    tokens, lines = tokenize(text), Lines(text)
    kinds, texts = tokens.kinds, tokens.texts
    for at in (at for at, kind in enumerate(kinds) if kind == "(" and at and texts[at - 1].isidentifier()):
        first = at - 1
        while first > 1 and kinds[first - 1] == ".":
            first -= 2
        if kinds[first - 1] not in ("Procedure", "Function", "New", "&"):
            yield (
                texts[at - 1].lower(),
                "".join(texts[first : max(first, at - 2)]).lower(),
                lines.line(tokens.starts[at]),
            )


def test_callers_agree_with_a_scan_of_the_tokens(ssl):
    root, scanned, methods = ssl.workspace.root, defaultdict(list), []
    texts = {path.relative_to(root).as_posix(): path.read_bytes().decode("utf-8-sig") for path in root.rglob("*.bsl")}
    for path, text in sorted(texts.items()):
        methods += [(path, method) for method in outline(text)]
        for name, qualifier, line in calls_in_tokens(text):
            scanned[name].append((qualifier, path, line))
    exported = [pair for pair in methods if pair[1].export]
    checked = 0
    for path, method in random.Random(5).sample(methods, 1000) + random.Random(6).sample(exported, 1000):
        folder, owner = path.split("/")[:2]
        kind = ssl.workspace.locate(root / path).owner.kind
        qualifiers = {owner.lower()} if folder == "CommonModules" else set()
        qualifiers |= {f"{kind.russian_plural}.{owner}".lower()} if path.endswith("/ManagerModule.bsl") else set()
        sites = scanned[method.name.lower()]
        expected = {
            (at, line) for qualifier, at, line in sites if qualifier in qualifiers or (not qualifier and at == path)
        }
        found = ssl.callers(f"{path}:{method.name}")
        assert expected <= {(one.path, one.line) for one in found}, (path, method.name)
        in_code = {(at, line) for _, at, line in sites}
        for one in found:
            if one.how == "call" and (one.path, one.line) not in in_code:
                line = texts[one.path].split("\n")[one.line - 1]
                assert re.search(r'(Выполнить|Вычислить)\("', line), (method.name, one)
        checked += len(expected)
    print(f"{checked} calls")
    assert checked > 2000


SMALLER = """ssl_3_1_eng ssl_demo tasks demo_trade ext_ut_nn ext_bonus ext_mriya_erp ext_additions_ac ext_conversion3
    ext_http_server ext_mcp edt_yaxunit mdclasses vanessa"""


@pytest.mark.parametrize("name", SMALLER.split())
def test_every_corpus_opens(corpus, tmp_path, name):
    index = built(corpus(name), tmp_path)
    assert index.totals().modules == sum(1 for container in index.workspace.containers for _ in container.modules())
    assert [one for one in index.problems() if one.reason] == []
    if index.workspace.extensions:
        assert index.extension_changes()


@pytest.mark.parametrize(
    ("name", "folders", "out_of_step"),
    [
        (
            "ext_conversion3",
            ("src", "Конв*"),
            ("Расш1_Команда1", "ВыборКонфигурацийИсточникаПриемника", "ПоясняющийТекст"),
        ),
        ("mdclasses", ("*/*/*/ext/designer/*_3_27", "*/*/*/ext/edt/*_3_27"), ("Метод2", "Перерасчет1.Измерение")),
    ],
)
def test_designer_and_edt_forms_of_one_project_give_the_same_answers(corpus, tmp_path, name, folders, out_of_step):
    """``out_of_step`` names the parts in which the two copies themselves differ."""
    designer, edt = (built(next(corpus(name).glob(folder)), tmp_path / str(at)) for at, folder in enumerate(folders))
    first, second = (
        {answer for answer in every_answer(index) if not any(part in str(answer) for part in out_of_step)}
        for index in (designer, edt)
    )
    print(len(first), "answers")
    assert len(first) > 500
    # Of Designer's XML the model reads every property and data path, and of EDT's only what the scanner does.
    assert {answer[:2] for answer in second} <= {answer[:2] for answer in first}
    in_values = {answer[:2] for answer in first if answer[2] in ("form", "property")}
    assert {answer for answer in first ^ second if answer[:2] not in in_values} == set()
