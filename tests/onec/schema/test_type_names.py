import pytest

from agent_profile.onec.api.table import platform_api
from agent_profile.onec.schema import kinds
from agent_profile.onec.schema.generated_types import generated_types, kinds_of_type
from agent_profile.onec.schema.type_spellings import PREFIXED_TYPES, UNPREFIXED_TYPES
from agent_profile.onec.schema.types import TypeName, type_name


@pytest.mark.parametrize("stem", [*PREFIXED_TYPES, *UNPREFIXED_TYPES])
def test_metadata_and_code_call_a_type_by_the_same_names(stem):
    russian = TypeName(stem).russian
    assert type_name(russian) == TypeName(stem)
    known = platform_api().type(russian)
    assert known.name == russian
    assert known.english in (stem, russian)  # The table has some types by their Russian name alone.


@pytest.mark.parametrize("kind", kinds.TOP_KINDS, ids=repr)
def test_a_generated_type_leads_back_to_its_kind(kind):
    names = generated_types([(kind, "Имя")], (2, 20)).values()
    assert [kinds_of_type(name.partition(".")[0]) for name in names] == [(kind,)] * len(names)
