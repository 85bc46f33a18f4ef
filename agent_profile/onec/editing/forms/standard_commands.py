"""The name that XML gives a command, from the name that a person gives it."""

from agent_profile.core.catalogue import phrase
from agent_profile.core.errors import UserError
from agent_profile.host.paths import fold
from agent_profile.onec.editing import arguments
from agent_profile.onec.editing.dump import Dump
from agent_profile.onec.schema import kinds
from agent_profile.onec.schema.forms.standard_commands import STANDARD_COMMANDS
from agent_profile.onec.schema.naming import name_words


def standard_command(word: str) -> str:
    """The platform has more standard commands than we have Russian names for."""
    is_known = arguments.key(word) in {arguments.key(name) for pair in STANDARD_COMMANDS.items() for name in pair}
    is_english = word.isascii() and word.isalnum()
    return word if is_english and not is_known else arguments.choice("command", word, STANDARD_COMMANDS)


def configuration_command(dump: Dump, name: str) -> str:
    """``ОбщаяКоманда.X``, an object's command, or ``Документ.Заказ.СтандартнаяКоманда.Создать``, as XML names it."""
    words = name_words(name)
    if len(words) > 3 and fold(words[2]) in ("standardcommand", "стандартнаякоманда"):
        owner = dump.use(".".join(words[:2]))
        dimensions = [dump.use(f"{owner.full_name}.{word}").name for word in words[4:]]
        return ".".join([owner.full_name, "StandardCommand", standard_command(words[3]), *dimensions])
    found = dump.require(name)
    if found.kind not in kinds.COMMAND_KINDS:
        raise UserError(phrase("forms.not_a_command", name=found.russian_name))
    return dump.use(found).full_name
