"""The choices and the plan of ``/init`` as a person sees them before agreeing. Secrets are never shown."""

from agent_profile.core.catalogue import t
from agent_profile.host.paths import relative
from agent_profile.host.secrets import hide_inside
from agent_profile.project import dev_env
from agent_profile.project.env_keys import KEYS
from agent_profile.project.setup.choices import Choices, is_secret
from agent_profile.project.setup.plan import Plan


def shown_value(choices: Choices, name: str) -> str:
    value = choices.value(name)
    return "********" if value and is_secret(name) else hide_inside(name, value)


def outcome(plan: Plan) -> dict[str, list[str]]:
    """Paths as they stand before the plan is applied."""
    created = [relative(change.path, plan.root) for change in plan.changes if change.before is None]
    updated = [relative(change.path, plan.root) for change in plan.changes if change.before is not None]
    if plan.env is not None:
        (updated if (plan.root / dev_env.NAME).exists() else created).append(dev_env.NAME)
    created += [f"{relative(folder, plan.root)}/" for folder in plan.folders]
    return {"created": sorted(created), "updated": sorted(updated)}


def describe_plan(choices: Choices, plan: Plan, source: str) -> list[str]:
    fetching = [t("setup.planned_import", source=source)] * (source != "empty")
    return describe_choices(choices) + describe_outcome(outcome(plan), done=False) + fetching


def describe_choices(choices: Choices) -> list[str]:
    configuration = f"{choices.configuration_name} {choices.configuration_version}".strip()
    lines = [t("setup.line_project", name=choices.project_name, configuration=configuration or "—")]
    if choices.mode != "knowledge":
        for name, setting in choices.settings.items():
            if setting.value != (KEYS[name].default if name in KEYS else "") and setting.value:
                lines.append(f"  {name}={shown_value(choices, name)}  ({t(f'setup.origin_{setting.origin}')})")
        lines.append(f"  {t('setup.line_defaults')}")
    return lines


def describe_outcome(paths: dict[str, list[str]], *, done: bool) -> list[str]:
    tense = "done" if done else "planned"
    lines = [t(f"setup.{tense}_{what}", paths=", ".join(listed)) for what, listed in paths.items() if listed]
    return lines or [t("setup.nothing_to_do")]
