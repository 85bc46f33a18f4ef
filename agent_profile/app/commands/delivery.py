"""``/test-fix-loop``: the program deploys and judges, the model only fixes."""

import asyncio
from dataclasses import replace
from typing import TYPE_CHECKING, Annotated

from agent_profile.app.command import command
from agent_profile.app.features.records import Records
from agent_profile.core.catalogue import phrase, t
from agent_profile.core.effects import EDITS, Effects
from agent_profile.core.errors import UserError
from agent_profile.core.events import Output
from agent_profile.core.messages import Json
from agent_profile.host import secrets
from agent_profile.tools import command_line
from agent_profile.tools.capability import Result, capability
from agent_profile.tools.context import Context
from agent_profile.tools.delivery.common import changing_base, request_of, result_of

if TYPE_CHECKING:
    from agent_profile.app.session import Session
    from agent_profile.project.delivery.steps import Report

MAX_ITERATIONS = 10
_BRIEF = """The sources were deployed to the test infobase, and this is the program's report:

{report}

Find the cause in the code and fix it with the smallest change. Do not weaken, skip or delete a test to make it pass;
if the test itself is wrong, say why and change nothing. Do not deploy: the program does that when you finish."""


@command("test-fix-loop", phrase("delivery.loop_title"), "delivery", usage="[TEST…] [--iterations N] [--confirm]")
async def test_fix_loop(session: "Session", text: str) -> int:
    from agent_profile.tools.invoke import invoke

    def effects(context: Context, given: Json) -> Effects:
        if not 1 <= given["iterations"] <= MAX_ITERATIONS:
            raise UserError(phrase("delivery.bad_iterations", most=MAX_ITERATIONS))
        if not context.dry_run:
            session.keeper.check(EDITS)  # --confirm covers the base; it does not let the model edit in ASK.
        return changing_base(context, given, t("delivery.will_loop", rounds=given["iterations"] + 1))

    @capability(command="test-fix-loop", title=phrase("delivery.loop_title"), effects=effects, consent="confirm")
    async def loop(
        context: Context,
        test: Annotated[list[str] | None, phrase("delivery.help_test")] = None,
        *,
        iterations: Annotated[int, phrase("delivery.help_iterations")] = 3,
        target: Annotated[str, phrase("delivery.help_target")] = "all",
    ) -> Result:
        return await _loop(session, context, target, test or [], iterations)

    result = await invoke(loop, session.context("slash"), command_line.parse(loop, command_line.split(text)))
    session.emit(Output(result.text, result.format, result.ok, result.data))
    return 0 if result.ok else 1


async def _loop(session: "Session", context: Context, target: str, tests: list[str], iterations: int) -> Result:
    from agent_profile.project.delivery import fixing
    from agent_profile.project.delivery.deploy import deploy_and_test
    from agent_profile.project.delivery.report_text import render

    project, reports = context.project, list["Report"]()
    approved = changing_base(context, {})
    while True:
        reports.append(report := await deploy_and_test(project, target, tests, request_of(context)))
        result = result_of(context, report)
        if ending := fixing.reason_to_stop(reports, iterations):
            break
        session.emit(Output(secrets.mask(result.text), ok=False, data=result.data))
        before = await asyncio.to_thread(fixing.sources_digest, project)
        request = t("delivery.fix_request", round=len(reports), rounds=iterations)
        with session.feature(Records).fixing_tests(quotes_base=report.quotes_base):
            code = await session.run_turn(
                request, context=_BRIEF.format(report=secrets.mask(render(report, project.root, "en")))
            )
        if code or before == await asyncio.to_thread(fixing.sources_digest, project):
            ending = phrase("delivery.loop_interrupted" if code else "delivery.loop_no_edit")
            result = replace(result, text="")
            break
        # The answer was for one base, in the mode of that moment.
        session.keeper.check(EDITS)
        if (now := changing_base(context, {})) != approved:
            await replace(context, confirmed=False).permit(approved := now)
    data = {**report.as_data(project.root), "rounds": len(reports)}
    passed = report.verdict in ("passed", "dry-run") and not fixing.vanished_tests(reports)
    if not passed and report.verdict == "passed":
        data["verdict"] = "failed"
    return Result("\n".join(filter(None, [result.text, context.say(ending)])), data, ok=passed)
