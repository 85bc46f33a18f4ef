"""Reading and checking KD 2 rule files, which are megabytes of XML that no model should read raw."""

from collections import Counter
from typing import TYPE_CHECKING, Annotated, Literal

from agent_profile.core.catalogue import phrase
from agent_profile.core.errors import UserError
from agent_profile.host.paths import fold
from agent_profile.tools.capability import Group, Result, capability
from agent_profile.tools.context import Context
from agent_profile.tools.files.reading import reads_path

if TYPE_CHECKING:
    from agent_profile.onec.exchange.rules import Handler, Rule

EXCHANGE = Group("exchange", "KD 2 exchange rules")
_FOR_A_MODEL = 60


@capability(tool="kd2_show", command="kd2 show", title=phrase("exchange.show"), group=EXCHANGE, effects=reads_path)
def show(context: Context, path: str, rule: Annotated[str, phrase("exchange.rule")] = "") -> Result:
    """Summarise a KD 2 exchange or registration rule file; or show one rule with its properties and handlers."""
    from agent_profile.onec.exchange.rules import read_rules

    file = read_rules(context.path(path))
    named = file.handlers + file.algorithms + file.queries
    if not rule:
        counts = Counter(item.kind for item in file.rules)
        totals = {kind: counts[kind] for kind in ("object", "export", "registration")}
        head = [f"{file.title}: {' → '.join(file.configurations.values())}", context.t("exchange.totals", **totals)]
        shared = [f"{item.line}: {item.event}" for item in named]
        listed = [
            {"kind": item.kind, "code": item.code, "line": item.line, "objects": item.names} for item in file.rules
        ]
        data = {"title": file.title, "configurations": file.configurations, "rules": listed}
        return Result("\n".join([*head, *shared, *map(_heading, file.rules)]), data)
    wanted = fold(rule)
    rules = [item for item in file.rules if wanted in _spellings(item)]
    handlers = [item for item in named if fold(item.event) == wanted]
    if not rules and not handlers:
        raise UserError(phrase("exchange.no_rule", name=rule))
    lines = [line for item in rules for line in _details(item, "")] + [_code(item, "") for item in handlers]
    return Result("\n".join(lines), {"rules": rules, "handlers": handlers})


@capability(tool="kd2_check", command="kd2 check", title=phrase("exchange.check"), group=EXCHANGE, effects=reads_path)
def check(
    context: Context,
    path: str,
    *,
    side: Annotated[Literal["auto", "source", "target", "both"], phrase("exchange.side")] = "auto",
) -> Result:
    """Check a KD 2 rule file against this configuration: objects, properties, rule references and handler code."""
    from agent_profile.onec.exchange.checking import RuleCheck, sides_of
    from agent_profile.onec.exchange.rules import read_rules
    from agent_profile.project.checking import finding_line

    file, workspace = read_rules(context.path(path)), context.project.workspace
    sides = (
        sides_of(file, workspace) if side == "auto" else [one for one in file.configurations if side in (one, "both")]
    )
    checker = RuleCheck(file, workspace, sides)
    findings = sorted(checker.findings(), key=lambda finding: finding.severity)
    errors = sum(finding.severity == "error" for finding in findings)
    shown = findings[: _FOR_A_MODEL if context.caller == "model" else None]
    lines = [finding_line(finding, context.project.root, context.language) for finding in shown]
    checked = ", ".join(f"{one} ({file.configurations[one]})" for one in checker.sides) or "—"
    lines.append(context.t("exchange.checked", sides=checked, errors=errors, warnings=len(findings) - errors))
    data = [{**vars(finding), "path": context.shown(finding.path)} for finding in findings]
    return Result("\n".join(lines), data, ok=not errors)


def _spellings(rule: "Rule") -> set[str]:
    """Its code, and its objects' names with and without their kind."""
    return {fold(part) for name in (rule.code, *rule.names.values()) for part in (name, name.rpartition(".")[2])}


def _heading(rule: "Rule") -> str:
    code = f"{rule.kind} {rule.code}: " if rule.kind in ("object", "export", "registration") else ""
    uses = f" [{rule.uses}]" if rule.uses else ""
    return f"{rule.line}: {code}{' → '.join(name or '∅' for name in rule.names.values())}{uses}"


def _details(rule: "Rule", indent: str) -> list[str]:
    lines = [" ".join([indent + _heading(rule), *rule.flags]), *(_code(item, f"{indent}  ") for item in rule.handlers)]
    return lines + [line for part in rule.parts for line in _details(part, f"{indent}  ")]


def _code(handler: "Handler", indent: str) -> str:
    body = (f"{indent}  {number}|{line}" for number, line in enumerate(handler.code.split("\n"), handler.line))
    return "\n".join([f"{indent}{handler.event} ({handler.side}):", *body])
