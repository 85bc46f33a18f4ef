"""A reply in PLAN that has the four sections is saved, and offered for execution."""

import hashlib
import re
from collections.abc import Mapping
from itertools import takewhile

from agent_profile.app.feature import Feature
from agent_profile.app.prompting import PLAN_HEADINGS
from agent_profile.app.turn import Turn
from agent_profile.core import events
from agent_profile.core.catalogue import phrase, t
from agent_profile.core.dialogs import Option
from agent_profile.core.effects import Effects
from agent_profile.core.errors import UserError
from agent_profile.host import paths, secrets
from agent_profile.host.crashes import explain
from agent_profile.host.files import write_atomic

RECORD = "pi-1c-plan"

# Models that answer in Russian often translate the headings too.
_SECTIONS = (r"plan|план", r"files|файлы|объекты|ожидаем|изменяем|затрагиваем", r"risks|риски", r"verif|провер|верифик")
_STEP = re.compile(r"^[ \t#*]*(?:(?:step|шаг) )?\d+[.):]", re.MULTILINE | re.IGNORECASE)


def missing_sections(reply: str) -> list[str]:
    return [
        heading
        for heading, pattern in zip(PLAN_HEADINGS, _SECTIONS, strict=True)
        if not re.search(rf"^#{{1,4}}[ \t*\d.]*(?:{pattern})", reply, re.MULTILINE | re.IGNORECASE)
    ]


def is_plan(reply: str) -> bool:
    return not missing_sections(reply) and bool(_STEP.search(reply))


def steps_of(plan: str) -> list[str]:
    lines = plan.split("\n")
    first = next(number for number, line in enumerate(lines) if _STEP.match(line))
    section = takewhile(lambda line: not line.startswith("## ") or _STEP.match(line), lines[first:])
    return [line[step.end() :].strip() for line in section if (step := _STEP.match(line))]


class Plans(Feature):
    @property
    def ready(self) -> bool:
        return self.session.log.latest(RECORD).get("status") == "ready"

    def standing_notes(self) -> Mapping[str, str]:
        plan = self.session.log.latest(RECORD)
        if self.session.state.mode != "build" or plan.get("status") != "running":
            return {}
        stopped = self.session.log.cancelled_since(RECORD)
        then = ", then cancelled the work. Carry it out only if they have asked for that since" if stopped else ""
        return {"plan": f"The user approved this plan ({plan['path']}){then}:\n\n{plan['text']}"}

    def facts(self) -> str:
        plan = self.session.log.latest(RECORD)
        return f"Plan ({plan['status']}): {plan['path']}" if plan else ""

    async def after_turn(self, turn: Turn) -> None:
        session, plan = self.session, self.session.log.latest(RECORD)
        # Here and not in ``execute``, since the work may be finished after an Esc or by another process.
        if (session.state.mode, plan.get("status"), turn.ending) == ("build", "running", "done"):
            session.log.record(RECORD, {**plan, "status": "executed"})
        if session.state.mode != "plan" or turn.ending != "done" or not is_plan(turn.reply):
            return
        text = secrets.mask(turn.reply).encode(errors="replace").decode().strip() + "\n"
        shown = f".pi/1c/plans/plan-{hashlib.sha256(text.encode()).hexdigest()[:12]}.md"
        path = paths.resolve(session.project.root, shown)
        session.keeper.check(Effects(writes=(path,)))
        write_atomic(path, text.encode())
        session.log.record(RECORD, {"path": shown, "text": text, "status": "ready"})
        session.notify(phrase("commands.plan_saved", path=shown))
        options = [Option(value, phrase(f"commands.plan_{value}")) for value in ("execute", "refine", "stay")]
        match await session.dialogs.choose(phrase("commands.plan_ready"), options):
            case "execute":
                try:
                    await self.execute()
                except UserError as error:  # The failure of a turn, which a hook's one-time warning would hide.
                    session.notify(explain(error), "error")
            case "refine":
                session.emit(events.Suggestion(t("commands.plan_refine_prompt")))

    async def execute(self) -> int:
        session = self.session
        plan = session.log.latest(RECORD)
        session.update(mode="build")
        session.log.record(RECORD, {**plan, "status": "running"})
        return await session.run_turn(t("commands.plan_go", path=plan["path"]))
