"""A turn does not end on errors that it brought in, or on an answer whose code is wrong, without a try to mend them."""

import asyncio
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from agent_profile.app.feature import Feature
from agent_profile.core.catalogue import Language, Phrase, current_language, phrase, t
from agent_profile.core.changes import FileChange
from agent_profile.host.paths import relative
from agent_profile.onec.findings import Finding

if TYPE_CHECKING:
    from agent_profile.app.session import Session
    from agent_profile.app.turn import Turn

MEND_ATTEMPTS = 2
ANSWER_ATTEMPTS = 1
_SHOWN = 15
_WARM_UP = "```bsl\nА = Б(Новый Массив, Справочники.В);\n```"

_MEND = (
    "Your changes left these errors. Mend them before you finish. "
    "If one is not a real error or cannot be mended, say why instead; do not hide it with a suppression comment.\n"
)
_CORRECT = (
    "The code in your answer was checked against this configuration. Give the whole answer again with these mended. "
    "If a block is wrong on purpose, or uses objects that are yet to be created, keep it and say so.\n"
)


@dataclass
class _Review:
    turn: str
    mends: int = 0
    corrections: int = 0
    changes: list[FileChange] = field(default_factory=list)


class Checks(Feature):
    def __init__(self, session: "Session") -> None:
        super().__init__(session)
        self._review = _Review("")
        self._is_warm = False

    async def before_step(self, turn: "Turn") -> None:
        """Load the checks while the model thinks, so that its first edit does not wait for them."""
        if self.session.state.mode == "build" and not self._is_warm:
            self._is_warm = True
            self.session.background(asyncio.to_thread(self._wrong_blocks, _WARM_UP, "en"))

    async def review(self, turn: "Turn") -> str:
        review = self._of(turn)
        if self.session.state.mode == "build":
            did_nothing = review.mends > 0 and review.changes == turn.changes
            errors = await self._errors_in_changes(turn)
            if not errors or did_nothing or review.mends >= MEND_ATTEMPTS:
                return ""
            review.mends += 1
            self.session.notify(phrase("checks.mending", count=len(errors)))
            return _MEND + _listed(self._lines(errors, "en"))
        wrong = await self._errors_in_answer(turn, "en") if review.corrections < ANSWER_ATTEMPTS else []
        if not wrong:
            return ""
        review.corrections += 1
        self.session.notify(phrase("checks.correcting", count=len(wrong)))
        return _CORRECT + _listed(wrong)

    async def after_turn(self, turn: "Turn") -> None:
        language = current_language()
        if errors := await self._errors_in_changes(turn):
            turn.errors_left = len(errors)
            lines = _listed(self._lines(errors, language))
            self.session.notify(f"{t('checks.left', count=len(errors))}\n{lines}", "warning")
        if self._of(turn).corrections and (wrong := await self._errors_in_answer(turn, language)):
            self.session.notify(f"{t('checks.left_in_answer')}\n{_listed(wrong)}", "warning")

    def _of(self, turn: "Turn") -> _Review:
        if self._review.turn != turn.id:
            self._review = _Review(turn.id)
        return self._review

    async def _errors_in_changes(self, turn: "Turn") -> list[Finding]:
        changes = self._of(turn).changes = turn.changes
        return await asyncio.to_thread(self._introduced, changes) if changes else []

    def _introduced(self, changes: list[FileChange]) -> list[Finding]:
        from agent_profile.project.checking import as_on_disk, introduced_findings

        found = introduced_findings(self.session.project, as_on_disk(changes))
        return [finding for finding in found if finding.severity == "error"]

    def _lines(self, findings: list[Finding], language: Language) -> list[str]:
        root = self.session.project.root
        places = (f"{relative(found.path, root)}:{found.line}:{found.column}" for found in findings)
        return [
            phrase("tools.new_error", place=place, code=found.code, text=found.message).render(language)
            for place, found in zip(places, findings, strict=True)
        ]

    async def _errors_in_answer(self, turn: "Turn", language: Language) -> list[str]:
        if "```" not in turn.reply and "~~~" not in turn.reply:
            return []
        return await asyncio.to_thread(self._wrong_blocks, turn.reply, language)

    def _wrong_blocks(self, answer: str, language: Language) -> list[str]:
        from agent_profile.onec.checks.snippets import check_snippet, code_blocks, is_proposed

        # A plan names the objects and methods that it proposes to create.
        is_plan = self.session.state.mode == "plan"
        prose = answer
        for block in code_blocks(answer):
            prose = prose.replace(block.code, "")
        workspace = self.session.project.workspace.snapshot()
        return [
            Phrase("checks.in_block", {"block": block.number, "line": found.line, "text": found.message}).render(
                language
            )
            for block in code_blocks(answer)
            for found in check_snippet(workspace, block.code)
            if found.severity == "error" and not (is_plan and is_proposed(found, prose))
        ]


def _listed(lines: list[str]) -> str:
    rest = [f"… +{len(lines) - _SHOWN}"] if len(lines) > _SHOWN else []
    return "\n".join([*lines[:_SHOWN], *rest])
