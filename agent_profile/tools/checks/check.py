"""``check``: a short form for a model, and one with baselines and formats for people and CI."""

import json
from collections import Counter
from pathlib import Path
from typing import Annotated, Literal

from agent_profile.core.catalogue import phrase
from agent_profile.core.errors import UserError
from agent_profile.host.git import Git
from agent_profile.host.json_data import as_data
from agent_profile.onec.findings import Finding
from agent_profile.tools.capability import Result, capability
from agent_profile.tools.checks.named_paths import paths_of, reads_named, without_links_out
from agent_profile.tools.context import Context

_FILES_FOR_A_MODEL = 2000
_SHOWN_TO_A_MODEL = 40
_SHOWN_IN_A_SESSION = 200


@capability(tool="check", title=phrase("checks.title"), effects=reads_named)
def check_for_model(context: Context, paths: list[str] | None = None, code: str = "") -> Result:
    """Check BSL, queries and XML against the metadata: paths or objects (default: changed files), or draft code."""
    from agent_profile.onec.checks.comparison import without_repeats

    if code.strip():
        from agent_profile.onec.checks.snippets import check_snippet

        findings = check_snippet(context.project.workspace, code)
        count = 1
    else:
        only_changed = not paths and bool(Git(context.project.root).commit())
        typed = paths or ([] if only_changed else _written(context))
        findings, files = _run(context, typed, "HEAD" if only_changed else "", jobs=0, at_most=_FILES_FOR_A_MODEL)
        count = len(files)
    findings = sorted(without_repeats(findings), key=lambda finding: finding.severity != "error")
    return report(context, findings, count, _SHOWN_TO_A_MODEL)


@capability(command="check", title=phrase("checks.title"), effects=reads_named)
def check(
    context: Context,
    paths: Annotated[list[str] | None, phrase("checks.help_paths")] = None,
    *,
    changed: Annotated[bool, phrase("checks.help_changed")] = False,
    since: Annotated[str, phrase("checks.help_since")] = "",
    baseline: Annotated[str, phrase("checks.help_baseline")] = "",
    update_baseline: Annotated[bool, phrase("checks.help_update_baseline")] = False,
    format: Annotated[Literal["text", "json", "sarif"], phrase("checks.help_format")] = "text",
    strict: Annotated[bool, phrase("checks.help_strict")] = False,
    limit: Annotated[int, phrase("checks.help_limit")] = 0,
    jobs: Annotated[int, phrase("checks.help_jobs")] = 0,
) -> Result:
    """Check modules, queries and XML."""
    from agent_profile.onec.checks import baseline as baselines
    from agent_profile.onec.checks.comparison import without_repeats
    from agent_profile.onec.checks.sarif import as_sarif

    if update_baseline and not baseline:
        raise UserError(phrase("checks.baseline_needed"))
    if min(limit, jobs) < 0:
        raise UserError(phrase("checks.negative"))
    root = context.project.root
    accepted = baselines.read(context.path(baseline), may_be_absent=update_baseline) if baseline else {}
    findings, files = _run(context, paths or [], since or ("HEAD" if changed else ""), jobs)
    if update_baseline:
        baselines.write(context.path(baseline), accepted, findings, files, root)
        return Result(context.t("checks.baseline_written", count=len(findings), path=baseline), data=[])
    if accepted:
        findings = baselines.without_accepted(findings, accepted, root)
    shown = limit or (_SHOWN_IN_A_SESSION if context.caller == "slash" else 0)
    result = report(context, without_repeats(findings), len(files), shown)
    is_clean = not findings if strict else result.ok
    if format == "text":
        return Result(result.text, result.data, is_clean)
    document = as_sarif(findings[: limit or None], root) if format == "sarif" else result.data
    return Result(json.dumps(as_data(document), ensure_ascii=False, indent=1), result.data, is_clean)


def _written(context: Context) -> list[str]:
    """The sources that the agent has written, for a project with no commit to compare with."""
    from agent_profile.onec.checks.registry import is_checked

    project = context.project
    written = {project.root / path for record in project.checkpoints.records() for path, *_ in record.files}
    return [str(path) for path in sorted(written) if is_checked(path) and path.is_file()]


def _run(
    context: Context, typed: list[str], since: str, jobs: int, at_most: int = 0
) -> tuple[list[Finding], list[Path]]:
    """The findings, and the files that were checked. ``at_most`` keeps a model from holding a turn for minutes."""
    from agent_profile.onec.checks.batch import source_files
    from agent_profile.onec.checks.registry import is_checked
    from agent_profile.project import checking

    def progress(done: int, total: int) -> None:
        context.progress(phrase("checks.progress"), done, total)

    project = context.project
    paths = [path for name in typed for path in paths_of(context, name)] or [project.root]
    if since:
        changed = checking.changed_files(project, since)
        files = [file for file in changed if any(file.is_relative_to(path) for path in paths)]
    else:
        files = source_files(paths)
    if at_most and len(files) > at_most:
        raise UserError(phrase("checks.too_many_files", count=len(files), limit=at_most))
    if context.caller == "model":
        files = without_links_out(context, files, paths)
    if since:
        return checking.check_changed(project, files, since, jobs=jobs, progress=progress), files
    if not files:
        is_file = not all(path.is_dir() or is_checked(path) for path in paths)
        raise UserError(phrase("checks.not_sources") if is_file else phrase("checks.no_sources"))
    return checking.check_paths(project, paths, files=files, jobs=jobs, progress=progress), files


def report(context: Context, findings: list[Finding], files: int, limit: int) -> Result:
    from agent_profile.project.checking import finding_line

    shown = findings[: limit or None]
    lines = [finding_line(finding, context.project.root, context.language) for finding in shown]
    if len(shown) < len(findings):
        lines.append(context.t("checks.more", count=len(findings) - len(shown)))
    counts = Counter(finding.severity for finding in findings)
    lines.append(context.t("checks.summary", files=files, errors=counts["error"], warnings=counts["warning"]))
    data = [
        {
            "path": context.shown(finding.path),
            "line": finding.line,
            "column": finding.column,
            "severity": finding.severity,
            "code": finding.code,
            "message": context.say(finding.message),
        }
        for finding in shown
    ]
    return Result("\n".join(lines), data, ok=not counts["error"])
