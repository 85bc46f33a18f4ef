"""The rarer questions: how code runs, what a change touches, and where it belongs."""

from collections.abc import Sequence
from itertools import groupby
from typing import Annotated, Literal

from agent_profile.core.catalogue import phrase
from agent_profile.core.effects import READS
from agent_profile.onec.index.answers import Access, Callee, Change, Step
from agent_profile.tools.capability import Group, Result, capability
from agent_profile.tools.context import Context
from agent_profile.tools.index.asking import (
    Limit,
    asking,
    definition_lines,
    listing,
    most,
    usage_lines,
    usage_listing,
)

TRACING = Group("tracing", "call chains, posting order, impact, rights, target container")

Object = Annotated[str, phrase("index.help_object")]

_IN_SECTION = 15
_STEPS = 80
_OWN = ("module", "form")
_ADDITIONS = ("object", "member", "form-member", "method")


@capability(tool="calls", command="calls", title=phrase("index.calls_title"), group=TRACING, effects=READS)
def calls(
    context: Context,
    method: Annotated[str, phrase("index.help_method")],
    *,
    to: Annotated[str, phrase("index.help_to")] = "",
    limit: Limit = None,
) -> Result:
    """What a method calls; with `to`, the shortest chain of calls from it to that method."""

    def lines(found: Sequence[Callee]) -> list[str]:
        text = []
        for at, one in enumerate(found):
            is_repeat = context.caller == "model" and at > 0 and found[at - 1].path == one.path
            is_local = is_repeat and one.defined_at.startswith(f"{one.path}:")
            marks = [one.how] * (one.how != "call") + [context.t("index.probable")] * one.probable
            target = one.target.rpartition(".")[2] if is_local else one.target
            place = f"{'  ' if is_repeat else one.path}:{one.line}"
            text.append(f"{place} → {target}" + "".join(f" [{mark}]" for mark in marks))
        return text

    with asking(context) as index:
        if to:
            return listing(context, index.chain(method, to), limit, lines, "index.no_chain")
        return listing(context, index.callees(method), limit, lines, "index.no_callees")


@capability(tool="writers", command="writers", title=phrase("index.writers_title"), group=TRACING, effects=READS)
def writers(
    context: Context, register: Annotated[str, phrase("index.help_register")], *, limit: Limit = None
) -> Result:
    """Who writes a register or a constant: recorder documents, Движения, record sets."""
    with asking(context) as index:
        return usage_listing(context, index.writers(register), limit, "index.no_writers")


@capability(tool="lifecycle", command="lifecycle", title=phrase("index.lifecycle_title"), group=TRACING, effects=READS)
def lifecycle(
    context: Context,
    name: Object,
    *,
    action: Annotated[Literal["write", "post", "unpost", "delete"] | None, phrase("index.help_action")] = None,
    limit: Limit = None,
) -> Result:
    """What runs when an object is written or posted, in order: handlers, subscriptions, extension interceptors."""

    def lines(steps: Sequence[Step]) -> list[str]:
        text = []
        for event, same in groupby(steps, lambda step: step.event):
            text.append(event)
            for step in same:
                method, origin = step.name.rpartition(".")[2], step.subscription or step.container
                via = step.via if origin == method else f"{step.via} {origin}"
                text.append(f"  {step.path}:{step.line} {method}" + f" [{via}]" * (step.via not in _OWN))
        return [*text, context.t("index.order_note")]

    with asking(context) as index:
        steps = index.lifecycle(name, action)
    heading = ""
    if context.caller != "cli":  # A document's twenty registers mostly share their subscriptions.
        first = {(step.path, step.line, step.event.rpartition(".")[2]): step for step in reversed(steps)}
        distinct = [step for step in steps if step in first.values()]
        heading = context.t("index.repeats_hidden") if len(distinct) < len(steps) else ""
        steps, limit = distinct, limit if limit is not None else _STEPS
        if len(steps) > limit and (registers := _registers(steps, context)):
            steps = [step for step in steps if step not in registers]
            names = {step.event.rpartition(".")[0] for step in registers}
            heading = context.t("index.registers_hidden", count=len(names))
    return listing(context, steps, limit, lines, "index.no_steps", heading)


def _registers(steps: Sequence[Step], context: Context) -> set[Step]:
    """The record sets' handlers, less what extensions add: a vendor's hundred would bury those few."""
    extensions = {container.name for container in context.project.workspace.snapshot().extensions}
    return {step for step in steps if step.event.count(".") > 1 and step.container not in extensions}


@capability(tool="impact", command="impact", title=phrase("index.impact_title"), group=TRACING, effects=READS)
def impact(context: Context, name: Annotated[str, phrase("index.help_name")], *, limit: Limit = None) -> Result:
    """What changing a method, object or attribute can touch: direct users, extensions, entry points."""
    with asking(context) as index:
        found = index.impact(name)
    wanted = most(context, limit, _IN_SECTION)
    sections = (
        ("index.impact_direct", found.direct, usage_lines(context, found.direct[:wanted])),
        ("index.impact_extensions", found.extensions, definition_lines(found.extensions[:wanted])),
        ("index.impact_entries", found.entry_points, usage_lines(context, found.entry_points[:wanted])),
        ("index.impact_objects", found.objects, [", ".join(found.objects[:wanted])]),
    )
    text = []
    for key, items, lines in sections:
        if items:
            text += [context.t(key, count=len(items)), *(f"  {line}" for line in lines)]
            text += ["  …"] * (len(items[:wanted]) < len(items))
    text += [] if found.complete else [context.t("index.impact_cut")]
    return Result("\n".join(text) or context.t("index.no_refs"), found)


@capability(tool="access", command="access", title=phrase("index.access_title"), group=TRACING, effects=READS)
def access(
    context: Context, name: Object, *, right: Annotated[str, phrase("index.help_right")] = "", limit: Limit = None
) -> Result:
    """Which roles have rights on an object, or one right (Чтение, Posting)."""

    def lines(roles: Sequence[Access]) -> list[str]:
        text = []
        for role in roles:
            parts = [context.t("index.all_rights") if role.by_default else " ".join(role.allowed)]
            parts += [context.t("index.denied", rights=" ".join(role.denied))] * bool(role.denied)
            parts += [context.t("index.restricted", rights=" ".join(role.restricted))] * bool(role.restricted)
            text.append(f"{role.path}:{role.line} " + "; ".join(filter(None, parts)))
        return text

    with asking(context) as index:
        return listing(context, index.rights(name, right), limit, lines, "index.no_roles")


@capability(
    tool="extension_changes", command="ext changes", title=phrase("index.changes_title"), group=TRACING, effects=READS
)
def extension_changes(
    context: Context,
    extension: Annotated[str, phrase("index.help_extension")] = "",
    *,
    name: Annotated[str, phrase("index.help_changed")] = "",
    limit: Limit = None,
) -> Result:
    """What an extension adds to its base and what it intercepts. No name means all extensions."""

    def lines(changes: Sequence[Change]) -> list[str]:
        return [f"{one.path}:{one.line} [{one.change}] {one.name} {one.detail}".rstrip() for one in changes]

    with asking(context) as index:
        changes = index.extension_changes(extension)
    if name.strip():
        subject = context.project.workspace.snapshot().require(name)
        owners = (f"{subject.russian_name}.", f"{subject.russian_name.removeprefix('ОбщийМодуль.')}.")
        changes = [one for one in changes if f"{one.name}.".startswith(owners)]
    if len(changes[: most(context, limit)]) < len(changes):  # What alters the base's behaviour must not be cut.
        changes = sorted(changes, key=lambda one: one.change in _ADDITIONS)
    return listing(context, changes, limit, lines, "index.no_changes")


@capability(tool="target_container", command="target", title=phrase("index.target_title"), group=TRACING, effects=READS)
def target(context: Context, name: Annotated[str, phrase("index.help_target")] = "") -> Result:
    """Which container (main configuration or extension) should take a change to a method or object, and why.
    No name means a new object."""
    from agent_profile.project.placement import place

    workspace, notes = context.project.workspace.snapshot(), []
    subject = workspace.find(name) if name.strip() else None
    if name.strip() and subject is None:
        with asking(context) as index:
            method = index.definition(name)
            location = workspace.locate(context.path(method.path))
            subject = location.object if location else None
            notes = [
                context.t("index.place_replaced", container=one.container, place=f"{one.path}:{one.line}")
                for one in index.interceptors(method.path, method.name.rpartition(".")[2])
                if one.intercepts in ("around", "change")
            ]
    placement = place(context.project, subject)
    chosen, reasons = placement.container, [*map(context.say, placement.reasons), *notes]
    data = {
        "container": chosen and chosen.name,
        "kind": chosen and chosen.kind,
        "path": chosen and context.shown(chosen.path),
        "reasons": reasons,
    }
    heading = [context.t("index.place", name=chosen.name, path=context.shown(chosen.path))] if chosen else []
    return Result("\n".join(heading + reasons), data, ok=chosen is not None)
