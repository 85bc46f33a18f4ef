"""The verdict on one run, from its exit code, result file, log and artifact together."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from agent_profile.core.catalogue import Text, phrase
from agent_profile.onec.platform.logs import Message, read_log

Tolerance = Callable[[Message], bool]

_ADVISED = (
    *("licence", "login", "designer-open", "sessions", "data-folder", "no-base", "arguments", "version"),
    *("sessions-denied", "file-shared", "in-repository", "same-extension"),
    *("not-locked", "foreign-lock", "no-such-object", "silent-loss", "applicability"),
)
_NO_DISPLAY = 255
_HAS_FINDINGS = 101


@dataclass(frozen=True)
class Evidence:
    """``log`` and ``result`` are None where the file was not written. ``is_check`` and ``must_say_done`` are the
    operation's.
    """

    code: int
    log: str | None
    result: str | None = None
    wants_result: bool = False
    timed_out_after: float = 0
    artifact: Path | None = None
    console: str = ""
    is_check: bool = False
    must_say_done: bool = False


@dataclass(frozen=True)
class Outcome:
    """``problem`` is empty only when every sign agrees on success. A ``planned`` command was not run."""

    command: str
    messages: Sequence[Message] = field(default_factory=tuple)
    problem: Text = ""
    advice: Text = ""
    planned: bool = False
    timed_out: bool = False
    answer: Sequence[str] = field(default=(), repr=False)  # The lines of the log, unmasked: never shown.

    @property
    def ok(self) -> bool:
        return not self.problem

    @property
    def is_declined(self) -> bool:
        """It failed, and not for a cause that would stop any other command too, such as a login or a lock."""
        return not self.ok and (not self.advice or self.says("arguments"))

    def subjects(self, kind: str) -> list[str]:
        return [message.subject for message in self.messages if message.kind == kind]

    def says(self, kind: str) -> bool:
        return any(message.kind == kind for message in self.messages)


def judge(command: str, evidence: Evidence, tolerated: Tolerance | None = None) -> Outcome:
    """``tolerated`` errors count as warnings. The only exit code that they outweigh is a check's "has findings"."""
    text = f"{evidence.log or ''}\n{evidence.console}"
    logged = read_log(text)
    messages = [
        replace(message, level="warning") if message.level == "error" and tolerated and tolerated(message) else message
        for message in logged
    ]
    # A line that is not understood may be a finding too.
    all_excused = messages != logged and not any(it.level == "error" or it.kind == "output" for it in messages)
    if evidence.is_check and all_excused:
        result = evidence.result and evidence.result.replace(str(_HAS_FINDINGS), "0")
        evidence = replace(evidence, code=0 if evidence.code == _HAS_FINDINGS else evidence.code, result=result)
    problem = _problem(evidence, messages)
    advice = _advice(evidence, messages) if problem else ""
    lines = [line.strip() for line in text.splitlines()]
    return Outcome(command, messages, problem, advice, timed_out=bool(evidence.timed_out_after), answer=lines)


def _problem(evidence: Evidence, messages: Sequence[Message]) -> Text:
    if evidence.timed_out_after:
        return phrase("platform.timed_out", seconds=round(evidence.timed_out_after))
    if evidence.code:
        return phrase("platform.exit_code", code=evidence.code)
    if evidence.wants_result and evidence.result is None:
        return phrase("platform.no_result")
    if evidence.wants_result and (result := (evidence.result or "").strip()) != "0":
        return phrase("platform.bad_result", result=result[:40])
    if any(message.level == "error" for message in messages):
        return phrase("platform.errors_in_log")
    if evidence.log is None:
        return phrase("platform.no_log")
    if evidence.artifact and not (evidence.artifact.is_file() and evidence.artifact.stat().st_size):
        return phrase("platform.no_artifact", name=evidence.artifact.name)
    if evidence.must_say_done and not any(message.level == "success" for message in messages):
        return phrase("platform.not_confirmed")
    return ""


def _advice(evidence: Evidence, messages: Sequence[Message]) -> Text:
    kinds = {message.kind for message in messages}
    for kind in _ADVISED:
        if kind in kinds:
            return phrase(f"platform.advice_{kind.replace('-', '_')}")
    if evidence.timed_out_after:
        return phrase("platform.advice_timeout")
    if evidence.code == _NO_DISPLAY and evidence.log is None:
        return phrase("platform.advice_display")
    if "bound" in kinds and not any(message.level == "error" for message in messages):
        return phrase("platform.advice_bound")
    return ""
