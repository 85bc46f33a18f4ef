import random
import unicodedata

import pytest

from agent_profile.host.text import text_of
from agent_profile.onec.editing.renaming.splicing import Edit, applied, spliced
from agent_profile.onec.schema import kinds
from tests.support import renames
from tests.support.checks import DEMO, workspace
from tests.support.renames import Renamed


def _targets(view):
    pools = [renames.metadata_targets(view)]
    pools += [renames.form_targets(form.holder) for form in pools[0][kinds.FORM.english]]
    pools += [
        renames.code_targets(view, module.path) for container in view.containers for module in container.modules()
    ]
    by_kind = {}
    for pool in pools:
        for kind, found in pool.items():
            by_kind.setdefault(kind, []).extend(found)
    return by_kind


@pytest.mark.parametrize("seed", range(2))
def test_random_renamings_bring_no_finding_and_can_be_taken_back(seed):
    view, chance = workspace(), random.Random(seed)
    search, by_kind = renames.RememberedSearch(view), _targets(view)
    assert len(by_kind) > 12
    for found in by_kind.values():
        for target in chance.choices(found, k=2):
            trip = renames.there_and_back(view, target, chance.choice(("Ы", f"Иной{target.name}")), search)
            assert trip.places, target.label
            assert trip.faults == [], target.label


CODE = "Процедура Проба() Экспорт\n\t// Проверка остатка\n\tА = УчетТоваров.§(1);\n\n"
CODE += "\tБ = УчетТоваров.§(2);\nКонецПроцедуры\n"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1251", "utf-16"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r\r\n"])
def test_a_file_keeps_its_encoding_and_line_ends(encoding, line_end):
    def saved(name):
        return CODE.replace("§", name).replace("\n", line_end).encode(encoding)

    renamed = Renamed("УчетТоваров.ОстатокТовара", "Запас", {"server": saved("ОстатокТовара")})
    assert renamed.data("server") == saved("Запас")


@pytest.mark.parametrize(
    ("written", "expected"),
    [("остатоктовара", "свободныйзапас"), ("ОСТАТОКТОВАРА", "СВОБОДНЫЙЗАПАС"), ("остатокТовара", "свободныйЗапас")],
)
def test_a_use_keeps_its_letter_case(written, expected):
    renamed = Renamed("УчетТоваров.ОстатокТовара", "СвободныйЗапас", {"server": CODE.replace("§", written)})
    assert renamed.text("server") == CODE.replace("§", expected)
    assert renamed.is_reversible()


def test_a_name_with_decomposed_letters_is_found():
    code = "Процедура А() Б = Справочники.Склады.§; КонецПроцедуры"
    files = {"server": code.replace("§", unicodedata.normalize("NFD", "Основной"))}
    assert Renamed("Справочник.Склады.Основной", "Главный", files).text("server") == code.replace("§", "Главный")


def test_splicing_changes_only_what_the_edits_cover():
    chance = random.Random(1)
    for _ in range(200):
        lines = [("слово" * chance.randrange(3), chance.choice(("\n", "\r\n", "\r\r\n"))) for _ in range(6)]
        data = "".join(map("".join, lines)).encode("utf-8-sig")
        text = text_of(data)
        starts = [place for place in range(len(text)) if text.startswith("слово", place) and chance.random() < 0.5]
        edits = [Edit(start, start + 5, "да") for start in starts]
        result = spliced(DEMO, data, edits)
        assert text_of(result) == applied(text, edits)
        assert result.replace("да".encode(), "слово".encode()) == data
