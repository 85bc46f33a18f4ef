"""Commands that only show how things stand."""

from collections import Counter

from agent_profile.app import prompting
from agent_profile.app.command import command
from agent_profile.app.features.team import Delegation
from agent_profile.app.options import one_of
from agent_profile.app.session import Session
from agent_profile.core.catalogue import phrase, t
from agent_profile.core.messages import AssistantMessage, Note, ToolResult, UserMessage
from agent_profile.core.model import Request
from agent_profile.core.tokens import estimate, message_tokens, request_tokens
from agent_profile.host.files import read_json
from agent_profile.host.json_edit import set_value


@command("status", phrase("team.status"), "session", while_busy=True)
async def status(session: Session, typed: str) -> None:
    items = sorted(session.status(), key=lambda item: item.group != "session")
    rows = [(str(item.label), f"{item.value}  {item.command}") for item in items]
    rows.append((t("commands.trust"), t("team.on" if session.project.trusted else "team.off") + "  /trust"))
    state = {"mode": session.state.mode, "trusted": session.project.trusted}
    session.show(_table(rows), data={item.id: str(item.value) for item in items} | state)


@command("context", phrase("team.context"), "session", while_busy=True)
async def context(session: Session, typed: str) -> None:
    messages = session.log.context
    parts = {f"system:{name}": estimate(text) for name, text in session.system_sections.items()}
    parts["tools"] = request_tokens(Request("", (), session.tools.specs()))
    parts["notes"] = sum(message_tokens(message) for message in messages if isinstance(message, Note))
    parts["messages"] = sum(message_tokens(message) for message in messages if not isinstance(message, Note))
    window = session.model.info.context_window if session.model else 0
    total, budget = sum(parts.values()), prompting.budget(session)
    labels = {name: t(f"team.part_{name.partition(':')[0]}", name=name.partition(":")[2]) for name in parts}
    summary = t("team.context_total", total=total, window=window or "—", budget=budget, share=prompting.share(session))
    table = _table([(labels[name], f"{count:>7}") for name, count in parts.items()])
    session.show(f"{table}\n{summary}", data={"parts": parts, "total": total, "window": window, "budget": budget})


@command("session-stats", phrase("team.stats"), "session", aliases=("session",), while_busy=True)
async def session_stats(session: Session, typed: str) -> None:
    log, usage = session.log, session.log.usage
    calls = Counter(message.tool_name for message in log.messages if isinstance(message, ToolResult))
    data = {
        "file": str(log.path or "—"),
        "requests": sum(isinstance(message, UserMessage) for message in log.messages),
        "replies": sum(isinstance(message, AssistantMessage) for message in log.messages),
        "calls": ", ".join(f"{name} {count}" for name, count in calls.most_common()) or "0",
        "input": usage.input + usage.cache_write,
        "cached": usage.cache_read,
        "output": usage.output,
        "cost": round(usage.cost, 4),
    }
    charged = [f"{round(amount, 4)} {sign}" for amount, sign in ((usage.cost, "$"), (usage.roubles, "₽")) if amount]
    shown = data | {"cost": " + ".join(charged) or "—"}
    table = _table([(t(f"team.stats_{name}"), str(value)) for name, value in shown.items()])
    session.show(table, data=data | {"roubles": round(usage.roubles, 4)})


@command("agents", phrase("team.agents"), "agents", while_busy=True)
async def agents(session: Session, typed: str) -> None:
    delegation = session.feature(Delegation)
    rows = [
        (name, f"{t('team.writes' if role.writes else 'team.reads')}, {role.model or role.tier}: {role.title}")
        for name, role in delegation.roles.items()
    ]
    workflows = t("team.workflows", names=", ".join(delegation.workflows))
    session.show(f"{_table(rows)}\n{workflows}", data=list(delegation.roles))


@command("agent-scope", phrase("team.agent_scope"), "agents", choices=("on", "off"))
async def agent_scope(session: Session, typed: str) -> None:
    path = session.project.root / ".pi" / "1c" / "settings.json"
    if typed.lower() not in ("", "status"):
        set_value(path, ["projectAgents"], one_of("/agent-scope", typed, ("on", "off")) == "on")
        await session.reload()
    enabled = read_json(path).get("projectAgents", True)
    session.show(f"{t('team.agent_scope')}: {t('team.on' if enabled else 'team.off')}")
    if enabled and not session.project.trusted:
        session.notify(phrase("app.inert", what=".pi/agents"), "warning")


@command("capabilities", phrase("team.capabilities"), "agents", aliases=("tools",), while_busy=True)
async def capabilities(session: Session, typed: str) -> None:
    offered = [spec.name for spec in session.tools.specs()]
    groups: dict[str, list[str]] = {t("team.offered"): offered}
    for item in session.capabilities():
        if item.tool and item.group and item.tool not in offered and session.options.tools is None:
            groups.setdefault(item.group.name, []).append(item.tool)
    session.show(_table([(name, ", ".join(tools)) for name, tools in groups.items()]), data=groups)


def _table(rows: list[tuple[str, str]]) -> str:
    width = max((len(label) for label, _ in rows), default=0)
    return "\n".join(f"{label:<{width}}  {value}".rstrip() for label, value in rows)
