"""The switches that the gate reads."""

from agent_profile.app.command import command, pick
from agent_profile.app.features.plans import Plans
from agent_profile.app.options import anon_level, one_of
from agent_profile.app.session import Session
from agent_profile.core.catalogue import phrase, t
from agent_profile.core.dialogs import Option
from agent_profile.core.effects import Disk
from agent_profile.core.errors import UserError
from agent_profile.core.gate import APPROVAL_LEVELS, MODES
from agent_profile.core.shell_risk import dangers_of
from agent_profile.core.shell_rules import typed_rule
from agent_profile.project import trust
from agent_profile.project.shell_rules import StoredShellRules


def _list_rules(session: Session, typed: str) -> None:
    rules = list(map(str, StoredShellRules(session.project.root).read()))
    lines = [f"{number}. {rule}" for number, rule in enumerate(rules, 1)]
    session.show("\n".join([t("shell.rules"), *lines]) if rules else t("shell.no_rules"), data=rules)


def _allow(session: Session, typed: str) -> None:
    rule = typed_rule(typed, session.shell.dialect)
    if rule is None:
        raise UserError(phrase("shell.bad_rule"))
    if dangers_of(typed.removesuffix(" *"), session.shell.dialect, Disk()):
        raise UserError(phrase("shell.rule_never_applies", rule=rule))
    StoredShellRules(session.project.root).add([rule])
    session.notify(phrase("shell.rule_added", rule=rule))


def _forget(session: Session, typed: str) -> None:
    store = StoredShellRules(session.project.root)
    named = [rule for number, rule in enumerate(store.read(), 1) if typed in ("all", str(number), str(rule))]
    if not named:
        raise UserError(phrase("shell.no_such_rule", rule=typed))
    store.remove(named)
    session.notify(phrase("shell.rule_removed", rule=", ".join(map(str, named))))


_RULE_ACTIONS = {"rules": _list_rules, "allow": _allow, "forget": _forget}


@command("mode", phrase("commands.mode"), "modes", choices=MODES, picker=True, while_busy=True)
async def mode(session: Session, typed: str) -> int:
    options = [Option(name, phrase(f"app.mode_{name}"), phrase(f"commands.mode_{name}")) for name in MODES]
    if not (chosen := await pick(session, typed, phrase("app.label_mode"), options, session.state.mode)):
        return 0
    previous = session.state.mode
    session.update(mode=one_of("/mode", chosen, MODES))
    session.notify(phrase("commands.mode_set", mode=phrase(f"app.mode_{session.state.mode}"), name=chosen.upper()))
    plans = session.feature(Plans)
    if (previous, session.state.mode) == ("plan", "build") and plans.ready and session.jobs.inside:
        return await plans.execute()
    return 0


@command(
    "approve",
    phrase("commands.approve"),
    "modes",
    choices=(*APPROVAL_LEVELS, *_RULE_ACTIONS),
    usage=f"[{'|'.join(APPROVAL_LEVELS)}] | rules | allow COMMAND [*] | forget NUMBER|RULE|all",
    picker=True,
    while_busy=True,
)
async def approve(session: Session, typed: str) -> None:
    word, _, rest = typed.partition(" ")
    if action := _RULE_ACTIONS.get(word.lower()):
        action(session, rest.strip())
        return
    options = [Option(level, level, phrase(f"commands.approve_{level}")) for level in APPROVAL_LEVELS]
    if chosen := await pick(session, typed, phrase("app.label_approval"), options, session.state.approval):
        session.update(approval=one_of("/approve", chosen, APPROVAL_LEVELS))
        level = session.state.approval
        session.notify(phrase("commands.set", name=level, meaning=phrase(f"commands.approve_{level}")))


@command("anon", phrase("commands.anon"), "modes", choices=("off", "1", "2", "3"), picker=True, while_busy=True)
async def anon(session: Session, typed: str) -> None:
    options = [Option(str(level), str(level), phrase(f"commands.anon_{level}")) for level in range(4)]
    if chosen := await pick(session, typed, phrase("commands.anon"), options, str(session.state.anon)):
        session.update(anon=anon_level(chosen))
        level = session.state.anon
        session.notify(phrase("commands.set", name=f"anon {level}", meaning=phrase(f"commands.anon_{level}")))


@command("trust", phrase("commands.trust"), "project", choices=("on", "off", "status"), picker=True)
async def trust_project(session: Session, typed: str) -> None:
    options = [Option(value, phrase(f"commands.trust_{value}")) for value in ("on", "off")]
    current = "on" if session.project.trusted else "off"
    if not typed and not session.dialogs.interactive:
        typed = "on"
    if chosen := await pick(session, typed, phrase("commands.trust"), options, current):
        value = one_of("/trust", chosen, ("on", "off"))
        trust.decide(session.project.root, value == "on")
        await session.reload()
        session.notify(phrase(f"commands.trust_{value}"))
