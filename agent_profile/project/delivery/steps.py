"""The record of one command: its steps, what each found, and the verdict that follows from them."""

import re
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal, NoReturn

from agent_profile.core.catalogue import Text, phrase
from agent_profile.host.paths import relative
from agent_profile.onec.findings import Finding
from agent_profile.onec.platform.junit import Case

Status = Literal["passed", "failed", "skipped", "planned"]
Verdict = Literal["passed", "failed", "not-tested", "dry-run"]

_MEET_DATA = ("update-database", "yaxunit", "vanessa", "tester", "browser")
_NOT_UNIQUE = re.compile("уникальн|unique", re.IGNORECASE)  # A warning that lists codes, and lets the update go on.


@dataclass(frozen=True)
class Request:
    """How to run, whatever the command. ``end_sessions`` lets a database update throw users out.

    ``permit`` puts a further question about the base to the user, and raises if the answer is no.
    """

    dry: bool = False
    end_sessions: bool = False
    progress: Callable[[Text], None] | None = None
    permit: Callable[[str], Awaitable[None]] | None = None


@dataclass(frozen=True)
class TestResult:
    """``path`` and ``line`` are where a failure happened, if that is in the sources."""

    __test__ = False

    case: Case
    path: Path | None = None
    line: int = 0


class Stopped(Exception):
    """A step failed, so the rest do not run."""


class Skipped(Exception):
    """A step cannot or need not run; the rest go on."""


@dataclass
class Step:
    """``subject`` is the configuration or extension. ``log`` has the platform's lines that point at no file."""

    name: str
    subject: str = ""
    status: Status = "passed"
    detail: Text = ""
    advice: Text = ""
    seconds: float = 0
    commands: list[str] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)
    log: list[str] = field(default_factory=list)
    files: list[Path] = field(default_factory=list)
    tests: list[TestResult] = field(default_factory=list)

    @property
    def title(self) -> Text:
        title = phrase(f"delivery.step_{self.name.replace('-', '_')}")
        return phrase("delivery.titled", title=title, subject=self.subject) if self.subject else title

    def fail(self, reason: Text, advice: Text = "") -> NoReturn:
        self.status, self.detail, self.advice = "failed", reason, advice
        raise Stopped

    def skip(self, reason: Text) -> NoReturn:
        self.status, self.detail = "skipped", reason
        raise Skipped


@dataclass
class Report:
    """``untested`` says why there is no proof from tests."""

    target: str = ""
    platform: str = ""
    dry: bool = False
    steps: list[Step] = field(default_factory=list)
    notes: list[Text] = field(default_factory=list)
    untested: Text = ""
    extensions: list[str] = field(default_factory=list)
    release: dict[str, Any] = field(default_factory=dict)

    @property
    def failed_step(self) -> Step | None:
        return next((step for step in self.steps if step.status == "failed"), None)

    @property
    def verdict(self) -> Verdict:
        if self.failed_step:
            return "failed"
        return "dry-run" if self.dry else "not-tested" if self.untested else "passed"

    @property
    def ok(self) -> bool:
        return self.verdict not in ("failed", "not-tested")

    @property
    def quotes_base(self) -> bool:
        """Whether its text may repeat records. Findings about the sources, ours or Designer's, do not."""
        if (failed := self.failed_step) and failed.name in _MEET_DATA:
            return True
        updates = (step for step in self.steps if step.name == "update-database")
        return any(_NOT_UNIQUE.search(line) for step in updates for line in step.log)

    def as_data(self, root: Path) -> dict[str, Any]:
        return {
            "verdict": self.verdict,
            "target": self.target,
            "platform": self.platform,
            "steps": [_step_data(step, root) for step in self.steps],
            "notes": [str(note) for note in (*self.notes, self.untested) if note],
            **self.release,
        }


def _step_data(step: Step, root: Path) -> dict[str, Any]:
    findings = [
        {**vars(finding), "path": relative(finding.path, root), "message": str(finding.message)}
        for finding in step.findings
    ]
    tests = [
        {
            **{key: getattr(test.case, key) for key in ("suite", "name", "context", "status", "seconds", "message")},
            "path": test.path and relative(test.path, root),
            "line": test.line or None,
        }
        for test in step.tests
    ]
    return {
        "name": step.name,
        "subject": step.subject,
        "status": step.status,
        "detail": str(step.detail),
        "advice": str(step.advice),
        "seconds": round(step.seconds, 2),
        "commands": step.commands,
        "findings": findings,
        "log": step.log,
        "files": [relative(path, root) for path in step.files],
        "tests": tests,
    }
