"""``subagent_1c`` and ``workflow_1c``."""

import asyncio
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path
from typing import Annotated

from agent_profile.agent.roles import PREFIX, AgentRole, find_role, full_name
from agent_profile.agent.team import Assignment, Team
from agent_profile.agent.workflow import FIXER, TIER_STAGES, Run, Workflow
from agent_profile.app.feature import Feature
from agent_profile.app.hiring import hire, known_tool
from agent_profile.app.options import number_from_environment
from agent_profile.app.resources import markdown_in
from agent_profile.core.catalogue import phrase, t
from agent_profile.core.effects import READS, Effects
from agent_profile.core.errors import UserError
from agent_profile.core.messages import Json, Usage
from agent_profile.host.files import read_json
from agent_profile.project import risk
from agent_profile.tools import registry
from agent_profile.tools.capability import Capability, Result
from agent_profile.tools.context import Context

WORKFLOW_RECORD = "pi-1c-workflow"
DEPTHS = ("lite", "standard", "full")
MAX_BATCH = 8


@dataclass
class Task:
    agent: str
    task: str


class Delegation(Feature):
    @cached_property
    def roles(self) -> dict[str, AgentRole]:
        files = [path for folder in self._folders("agents") for path in markdown_in(folder) if path.stem != "README"]
        documents = self.session.resources.documents(files, lambda item: full_name(item.text("name", item.path.stem)))
        others = (item for feature in self.session.features if feature is not self for item in feature.capabilities())
        known = [known_tool(item) for item in (*registry.everything(), *others) if item.tool]
        roles = {name: AgentRole.of(document, known) for name, document in documents.items()}
        for name, role in roles.items():
            if role.tools.unknown:
                self.session.warn(
                    phrase("team.unknown_tools", path=documents[name].path, what=", ".join(role.tools.unknown))
                )
        return roles

    @property
    def workflows(self) -> dict[str, Path]:
        return {
            path.stem.lower(): path for folder in self._folders("workflows") for path in sorted(folder.glob("*.y*ml"))
        }

    @cached_property
    def team(self) -> Team:
        session = self.session
        return Team(
            session.project,
            partial(hire, session),
            session.emit,
            self._spend,
            session.keeper.queue.locked,
            seconds=number_from_environment("PI_1C_SUBAGENT_TIMEOUT_MS", 600_000) / 1000,
            slots=asyncio.Semaphore(number_from_environment("PI_1C_MAX_SUBAGENTS", 4)),
        )

    async def reload(self) -> None:
        for name in ("roles", "_tools"):
            vars(self).pop(name, None)

    def capabilities(self) -> Iterable[Capability]:
        return self._tools

    def standing_notes(self) -> Mapping[str, str]:
        run = self.session.log.latest(WORKFLOW_RECORD)
        unfinished = (
            f'The workflow {run.get("workflow")} is unfinished. workflow_1c with workflow="resume" goes on with it.'
        )
        if self.session.log.cancelled_since(WORKFLOW_RECORD):
            unfinished += " The user cancelled it: resume it only if they have asked for that since."
        return {"workflow": unfinished if run and not run["verdict"] else ""}

    @cached_property
    def _tools(self) -> list[Capability]:
        roles = ", ".join(name.removeprefix(PREFIX) for name in self.roles)
        delegate = (
            "Delegate large work to sub-agents, each with its own context. Give agent and task, or parallel, "
            f"or chain ({{previous}} is the last result). Agents: {roles}."
        )
        workflows = f"Run a team on a large change (BUILD): {', '.join(self.workflows)}, or auto to size it by risk."
        return [
            Capability(self._delegate, tool="subagent_1c", effects=READS, description=delegate),
            Capability(self._run_workflow, tool="workflow_1c", effects=Effects(edits=True), description=workflows),
        ]

    async def _delegate(
        self,
        context: Context,
        agent: str = "",
        task: str = "",
        parallel: list[Task] | None = None,
        chain: list[Task] | None = None,
    ) -> Result:
        batches = [batch for batch in ([Task(agent, task)] if agent else [], parallel, chain) if batch]
        if len(batches) != 1 or len(batches[0]) > MAX_BATCH or not all(item.task.strip() for item in batches[0]):
            raise UserError(
                f"Give exactly one of: agent with task; parallel; chain. At most {MAX_BATCH} tasks, none empty."
            )
        assignments = [self._assign(context, item.agent, item.task) for item in batches[0]]
        reports = await (self.team.chain if chain else self.team.parallel)(assignments)
        lines = [report.render() for report in reports]
        if skipped := assignments[len(reports) :]:
            lines.append(f"Not started: {', '.join(item.role.name for item in skipped)}.")
        return Result("\n\n".join(lines), ok=not skipped and any(report.status == "ok" for report in reports))

    async def _run_workflow(
        self, context: Context, workflow: str, task: Annotated[str, "Name the modules or objects it touches"] = ""
    ) -> Result:
        if self.session.state.mode != "build":
            raise UserError(phrase("team.workflow_needs_build"))
        run = self._unfinished(workflow.strip().lower(), task) or await self._new_run(
            context, workflow.strip().lower(), task
        )
        if isinstance(run, Result):
            return run
        for name in [*run.roles, FIXER]:
            find_role(self.roles, name)
        depth = self.session.project.env.choice("VERIFICATION_DEPTH", DEPTHS, "standard")
        account = await Workflow(run, self.team, partial(self._assign, context), self._save, depth).finish()
        return Result(account, ok=run.verdict in ("passed", "not verified"))

    def _unfinished(self, name: str, task: str) -> Run | None:
        saved = self.session.log.latest(WORKFLOW_RECORD)
        if saved and not saved["verdict"] and (name == "resume" or (name, task) == (saved["workflow"], saved["task"])):
            return Run(**{**saved, "stages": list(saved["stages"]), "reports": list(saved["reports"])})
        if name == "resume":
            raise UserError("No workflow is unfinished.")
        return None

    async def _new_run(self, context: Context, name: str, task: str) -> Run | Result:
        if not task.strip():
            raise UserError("Give the task.")
        if name in self.workflows:
            return Run.from_file(self.workflows[name], task)
        if name not in ("auto", "tier"):
            raise UserError(
                phrase("app.one_of", name="workflow", value=name, allowed=", ".join([*self.workflows, "auto"]))
            )
        project = self.session.project
        reports: list[Json] = []
        places = await asyncio.to_thread(risk.places_in, project, task)
        if not places:
            scout = await self.team.run(
                self._assign(context, "explorer", f"Name, by path, only the files that must change for:\n{task}")
            )
            if scout.status != "ok":
                return Result(scout.render(), ok=False)
            reports.append(scout.data())
            places = await asyncio.to_thread(risk.places_in, project, "\n".join([scout.summary, *scout.findings]))
        tier, triggers = await asyncio.to_thread(risk.tier_of, project, places) if places else (2, set())
        if tier not in TIER_STAGES:
            return Result(
                f"A small task with no risk trigger: no team is needed. Edit {context.shown(places[0])} yourself."
            )
        reasons = "; ".join(t(f"team.trigger_{name}") for name in sorted(triggers))
        self.session.notify(phrase("team.tier", tier=tier, triggers=reasons or "—"))
        stages = [[full_name(role)] for role in TIER_STAGES[tier].split()]
        return Run(name, task, stages[len(reports) :], reports=reports)

    def _assign(self, context: Context, name: str, task: str) -> Assignment:
        role = find_role(self.roles, name)
        return Assignment(role, role.limits(self.session.state.mode), task, f"{context.origin.call}>")

    def _spend(self, role: str, usage: Usage) -> None:
        self.session.log.spend(role, usage)

    def _save(self, run: Json) -> None:
        self.session.log.record(WORKFLOW_RECORD, run)

    def _folders(self, kind: str) -> list[Path]:
        """The project's own count only once it is trusted, and unless it has switched them off."""
        project, folders = self.session.project, self.session.resources.folders(kind)
        if not folders[-1].is_dir() or not project.trusted:
            return folders[:-1]
        return (
            folders
            if read_json(project.root / ".pi" / "1c" / "settings.json").get("projectAgents", True)
            else folders[:-1]
        )
