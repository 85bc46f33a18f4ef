"""Names in strings that the platform will look up and not find."""

from agent_profile.core.catalogue import Text, phrase
from agent_profile.host.paths import fold
from agent_profile.onec.checks.code.hints import is_typo
from agent_profile.onec.checks.code.reporting import MethodReport
from agent_profile.onec.schema import kinds
from agent_profile.onec.semantic.bsl.observer import MissingMention
from agent_profile.onec.semantic.bsl.values import Type


def missing(check: MethodReport, mention: MissingMention) -> None:
    code = "unknown-member" if mention.is_member else "unknown-object"
    hint = check.similar(mention.name, lambda: mention.candidates)
    message = phrase("code.no_object", name=mention.name, owner=mention.owner, hint=hint)
    # Libraries keep the name of an optional object in a variable, so that Designer's own check passes it over.
    check.report(mention.at, code if mention.is_written_in_place else "doubtful-name", message)


def unknown_type(check: MethodReport, at: int, text: str, is_written_in_place: bool) -> None:
    """Many types are never constructed and so are not in the table: only a slip of the pen is certain."""
    api, words = check.world.api, text.split(".")
    hint: Text
    if len(words) == 2 and (kind := kinds.find(words[0])) and kind.is_reference:
        family = f"{kind.english}Ref" if text.isascii() else f"{kind.russian}Ссылка"
        hint = phrase("code.write", mend=f"{family}.{words[1]}")
    elif len(words) > 1 or not is_written_in_place:
        return
    elif mend := api.mend(text):
        hint = phrase("code.write", mend=mend)
    elif not text.isascii() and is_typo(text, api.type_names()):
        hint = check.similar(text, api.type_names)
    else:
        return
    check.report(at, "undefined-type", phrase("code.undefined_type", name=text, hint=hint))


def handler(check: MethodReport, at: int, holder: Type, name: str, is_notified: bool) -> None:
    module = holder.module
    if module is None or not module.complete or fold(name) in check.module.unparsed_keys:
        return
    declarations = module.methods.get(fold(name))
    if not declarations:
        hint = check.similar(name, lambda: (group[0].name for group in module.methods.values()))
        check.report(at, "missing-handler", phrase("code.no_handler", name=name, hint=hint))
    elif not any(declared.export for declared in declarations):
        check.report(at, "not-exported", phrase("code.handler_not_exported", name=name))
    elif is_notified and all(declared.parameters == () for declared in declarations):
        check.report(at, "argument-count", phrase("code.handler_without_parameters", name=name), "warning")
