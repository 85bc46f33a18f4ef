"""The first thing on the screen: what was found in the folder, and what to try."""

from dataclasses import dataclass, field

from rich.text import Text

from agent_profile import __version__
from agent_profile.core.catalogue import t
from agent_profile.project.project import Project
from agent_profile.tui.completion import full_name
from agent_profile.tui.literal import one_line, shortened
from agent_profile.tui.rows import BLANK, Block, Look, Row, indent, wrap

_NAMED = 6


@dataclass(frozen=True)
class Survey:
    """``facts`` are labelled lines about the sources. ``example`` is an object to ask about."""

    facts: list[tuple[str, str]] = field(default_factory=list)
    example: str = ""


def survey(project: Project) -> Survey:
    """Reads the root file of each container, so it runs in a thread."""
    from agent_profile.onec.schema import kinds

    workspace, facts = project.workspace.snapshot(), []
    if main := workspace.main:
        count = t("tui.objects", count=sum(len(main.names(kind)) for kind in kinds.ROOT_KINDS))
        title = f"{main.root.synonym or main.name} {main.version}".strip()
        facts.append((t("tui.configuration"), " · ".join([title, count, t(f"tui.format_{main.format}")])))
    for label, containers in (("extensions", workspace.extensions), ("externals", workspace.externals)):
        names = [container.name for container in containers[:_NAMED]]
        names += [f"+{len(containers) - _NAMED}"] if len(containers) > _NAMED else []
        facts += [(t(f"tui.{label}"), ", ".join(names))] if names else []
    scope = workspace.scope()
    for kind in (kinds.DOCUMENT, kinds.CATALOG, kinds.COMMON_MODULE):
        if known := scope.names(kind):
            return Survey(facts, full_name(kind.russian, kind.english, known[0]))
    return Survey(facts)


class Welcome(Block):
    def __init__(self) -> None:
        super().__init__()
        self.survey: Survey | None = None
        self.connected = True

    def lay_out(self, width: int, look: Look) -> list[Row]:
        title = Text.assemble((" pi-1c ", "badge.accent"), (f" {__version__}  ", "muted"), t("tui.tagline"))
        if self.survey is None:
            facts = [(t("tui.configuration"), t("tui.reading"))]
        else:
            facts = self.survey.facts or [(t("tui.configuration"), t("tui.no_sources"))]
        rows = [BLANK, Row(shortened(title, width)), BLANK, *_table(facts, "muted", "", width), BLANK]
        if not self.connected:
            rows += [*wrap(one_line(t("tui.no_model"), "warning"), width), BLANK]
        return rows + _table(self._suggestions(), "name", "muted", width)

    def _suggestions(self) -> list[tuple[str, str]]:
        example = self.survey.example if self.survey else ""
        lines = [] if self.connected else [("/login", t("tui.try_login"))]
        if self.survey and not self.survey.facts:
            lines.append(("/init", t("tui.try_init")))
        else:
            lines.append(("@", t("tui.try_mention", example=example) if example else t("tui.try_mention_any")))
            lines += [("/tree", t("tui.try_tree")), ("/check", t("tui.try_check"))]
        return [*lines, ("Ctrl+Alt+P", t("tui.try_mode")), ("/", t("tui.try_commands"))]


def _table(lines: list[tuple[str, str]], left: str, right: str, width: int) -> list[Row]:
    column = max(len(label) for label, _ in lines) + 2
    return [
        row
        for label, text in lines
        for row in indent(wrap(one_line(text, right), width - column), Text.assemble((label.ljust(column), left)))
    ]
