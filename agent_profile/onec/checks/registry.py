"""The one registry of checks. Edits, workflows, deploy and ``pi-1c check`` all come here.

Any module of this package, or the ``rules`` module of a subpackage, takes part by defining
``check_file(source) -> Iterable[Finding]``, and lists the rules that it adds in ``RULES``.
"""

import importlib
import importlib.util
import pkgutil
from collections.abc import Callable, Iterable
from functools import cache
from pathlib import Path
from types import ModuleType

from lxml import etree

from agent_profile.core.catalogue import phrase
from agent_profile.onec.checks.catalogue import RULE
from agent_profile.onec.checks.rule import Rule
from agent_profile.onec.checks.source import SUFFIXES, Source
from agent_profile.onec.checks.suppression import unsuppressed
from agent_profile.onec.findings import Finding
from agent_profile.onec.metadata.workspace import Workspace

Check = Callable[[Source], Iterable[Finding]]

MAX_MODULE_BYTES = 64 * 2**20
"""The largest modules of ERP have about 10 MB."""

_PACKAGE = __name__.rpartition(".")[0]


@cache
def _members() -> tuple[ModuleType, ...]:
    names = [
        f"{_PACKAGE}.{found.name}.rules" if found.ispkg else f"{_PACKAGE}.{found.name}"
        for found in pkgutil.iter_modules([str(Path(__file__).parent)])
    ]
    return tuple(importlib.import_module(name) for name in names if importlib.util.find_spec(name))


@cache
def _checks() -> tuple[Check, ...]:
    return tuple(member.check_file for member in _members() if hasattr(member, "check_file"))


def all_rules() -> dict[str, Rule]:
    return {rule.code: rule for member in _members() for rule in getattr(member, "RULES", ())}


def is_checked(path: Path) -> bool:
    return path.suffix.lower() in SUFFIXES


def check_path(workspace: Workspace, path: Path) -> list[Finding]:
    data = workspace.files.read(path)
    if data is None:
        rule = RULE["unreadable-file"]
        return [Finding(path, 1, 1, rule.severity, rule.code, phrase("checks.cannot_read"))]
    return check_source(Source(path, data, workspace.snapshot()))


def check_source(source: Source) -> list[Finding]:
    """Every finding of one file that no comment suppresses, in the order of its lines."""
    if source.is_module:
        if len(source.data) > MAX_MODULE_BYTES:
            message = phrase("checks.too_large", limit=MAX_MODULE_BYTES // 2**20)
            return [source.finding_at(RULE["unreadable-file"], 1, 1, message)]
        if (content := source.content) is None:
            return [source.finding_at(RULE["unreadable-file"], 1, 1, phrase("host.not_text", path=source.path.name))]
        if content.is_garbled:
            line = content.damaged_line
            message = phrase("host.damaged_text", path=source.path.name, line=line, encoding=content.encoding)
            return [source.finding_at(RULE["unreadable-file"], line, 1, message)]
    else:
        try:
            _ = source.xml
        except ValueError as error:
            return _malformed(source, error)
    findings = {
        (finding.line, finding.column, finding.code, finding.path, str(finding.message)): finding
        for check in _checks()
        for finding in check(source)
    }
    return unsuppressed(source, [findings[place] for place in sorted(findings)])


def _malformed(source: Source, error: ValueError) -> list[Finding]:
    if source.path.suffix.lower() == ".form" and source.path.name.lower() != "form.form":
        return []  # An ordinary form of a flat dump, which is binary.
    cause = error.__cause__
    if isinstance(cause, etree.XMLSyntaxError):
        line, column = cause.position
    elif source.location:
        line = column = 1
    else:
        return []  # Well-formed, and the limits of 1C sources do not bind other files.
    reason = str(error).partition(", line ")[0]
    message = phrase("checks.malformed_xml", reason=reason)
    return [source.finding_at(RULE["malformed-xml"], max(line, 1), max(column, 1), message)]
