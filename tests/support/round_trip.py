"""Something is added to a real object and removed again; no byte of the dump may differ afterwards."""

import random

from agent_profile.core.catalogue import english
from agent_profile.core.errors import UserError
from agent_profile.onec.editing import objects, removal, rights, shorthand
from agent_profile.onec.editing.draft import Draft
from agent_profile.onec.editing.dump import Dump
from agent_profile.onec.editing.objects import Definition
from agent_profile.onec.schema import kinds
from agent_profile.onec.schema.rights import RIGHTS_BY_KIND
from tests.support.recreation import Outcome

NAME = "ПробноеДобавление"
FIELD = {"Тип": "Число(15,2)"}
ATTRIBUTE = Definition(kinds.ATTRIBUTE, NAME, FIELD)
COMMAND = Definition(kinds.COMMAND, NAME)
OF_OBJECTS = [ATTRIBUTE, Definition(kinds.TABULAR_SECTION, NAME, {}, [ATTRIBUTE]), COMMAND]
OF_REGISTERS = [ATTRIBUTE, Definition(kinds.DIMENSION, NAME, FIELD), Definition(kinds.RESOURCE, NAME, FIELD), COMMAND]
ADDITIONS = {
    **dict.fromkeys((kinds.CATALOG, kinds.DOCUMENT, kinds.REPORT, kinds.DATA_PROCESSOR), OF_OBJECTS),
    **dict.fromkeys((kinds.EXCHANGE_PLAN, kinds.CHART_OF_CHARACTERISTIC_TYPES, kinds.BUSINESS_PROCESS), OF_OBJECTS),
    **dict.fromkeys((kinds.INFORMATION_REGISTER, kinds.ACCUMULATION_REGISTER), OF_REGISTERS),
    kinds.ENUM: [Definition(kinds.ENUM_VALUE, NAME)],
    kinds.SUBSYSTEM: [Definition(kinds.SUBSYSTEM, NAME), Definition(kinds.CATALOG, NAME)],
    kinds.ROLE: [Definition(kinds.DOCUMENT, NAME)],
    kinds.HTTP_SERVICE: shorthand.routes(None, [f"GET /{NAME}"]),
    kinds.COMMON_MODULE: [Definition(kinds.SCHEDULED_JOB, NAME)],
}


def add_to(dump, owner, definition):
    """A part; or a new object that the subsystem lists, the role grants, or the module serves."""
    if owner.kind is kinds.COMMON_MODULE:
        return objects.add(dump, None, Definition(definition.kind, NAME, {"ИмяМетода": f"{owner.name}.{NAME}"}))
    is_part = definition.kind not in kinds.ROOT_KINDS or definition.kind is kinds.SUBSYSTEM
    item = objects.add(dump, owner if is_part else None, definition)
    if owner.kind is kinds.ROLE and item.kind.english in RIGHTS_BY_KIND:
        rights.set_rights(dump, owner, item.full_name, ["editor"])
    elif not is_part:
        objects.change(dump, owner, {"Состав": {"add": item.full_name}})
    return item


def round_trip(root_file, owner_name, definition):
    draft = Draft()
    dump = Dump(draft, root_file)
    try:
        name = add_to(dump, dump.require(owner_name), definition).full_name
        added = draft.changes()
        for change in added:  # As bytes, so that the removal reads them afresh, as a later command would.
            draft.write(change.path, change.after)
        dump = Dump(draft, root_file)
        removal.remove(dump, dump.require(name), removal.Referrers([change.path for change in added]))
    except UserError as error:
        return Outcome(owner_name, f"refused: {english(error.message)}")
    left = ", ".join(change.path.name for change in draft.changes())
    return Outcome(owner_name, left if added else "nothing was added")


def takes_additions(item):
    if not item.path.exists():
        return False
    return item.kind is not kinds.COMMON_MODULE or (item.text("Server"), item.text("Global")) == ("true", "false")


def round_trips(root_file, count, seed=0):
    chance = random.Random(seed)
    owners = [item for item in Dump(Draft(), root_file).root.children() if item.kind in ADDITIONS]
    chance.shuffle(owners)
    for owner in filter(takes_additions, owners):
        if (count := count - 1) < 0:
            return
        yield round_trip(root_file, owner.russian_name, chance.choice(ADDITIONS[owner.kind]))
