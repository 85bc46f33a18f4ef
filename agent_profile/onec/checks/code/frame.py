"""The state of one method while it is read from top to bottom."""

from collections.abc import Callable, Iterable

from agent_profile.core.catalogue import Text, phrase
from agent_profile.onec.api.model import Version
from agent_profile.onec.checks.code import hints
from agent_profile.onec.checks.code.context import ModuleContext
from agent_profile.onec.checks.code.interface import directive_of
from agent_profile.onec.checks.code.values import UNDEFINED, Facts, Value, merge, release
from agent_profile.onec.findings import Severity
from agent_profile.onec.schema.contexts import Context
from agent_profile.onec.syntax.bsl import tree

Variables = dict[object, Value | None]
"""By folded name. Other keys hold what else depends on the path taken, such as the text of a query."""

_MOBILE = (
    Context.MOBILE_CLIENT | Context.MOBILE_APP_CLIENT | Context.MOBILE_APP_SERVER | Context.MOBILE_STANDALONE_SERVER
)
_EXCUSED = ("unknown-object", "unknown-member", "doubtful-name", "query-unknown")
_MAX_HINTS = 300
_MAX_FOLLOWED = 500


class Frame:
    """Availability is judged only for the thin client and the server, which every configuration has."""

    def __init__(self, module: ModuleContext, routine: tree.Routine) -> None:
        self.module = module
        self.world = module.world
        self.routine = routine
        directive = module.directive(directive_of(routine.annotations)) if routine.name else None
        self.targets = routine.targets & (directive.targets if directive else Context.ALL)
        self.has_context = directive is None or directive.has_context
        this = module.this.api if module.this and self.has_context else None
        self.own_methods = this.methods if this else {}
        """Those that the platform gives to the module's own object."""
        is_placed = directive is not None or (module.known_targets and not module.has_directives)
        self.judged = self.targets & (Context.THIN_CLIENT | Context.SERVER) if is_placed else Context.NOWHERE
        # The platform table does not describe mobile devices.
        self.knows_platform = bool(self.targets & ~_MOBILE)
        self.locals: dict[str, str] = {one.key: one.name for one in routine.parameters}
        self.variables: Variables = dict.fromkeys(self.locals)
        self.loops: list[tree.Loop] = []
        self.guards = int(module.serves_absent_library)
        self.being_assigned = ""
        self.is_overwhelmed = False
        self.at_end: list[Callable[[], None]] = []

    def report(self, at: int, code: str, message: Text, severity: Severity | None = None) -> None:
        """Under a test for the presence of a subsystem or an object, a missing name is what the code expects."""
        if not (self.guards and code.startswith(_EXCUSED)):
            self.module.problems.append(tree.Problem(at, code, message, severity))

    def when_settled(self, facts: Facts, check: Callable[[], None]) -> None:
        """Run a check now, or at the end of the method if a later line can come first on another turn of a loop."""
        if len(self.loops) > facts.loops:
            self.at_end.append(check)
        else:
            check()

    @property
    def gives_hints(self) -> bool:
        """A search through all names is too slow for a module in which everything is wrong."""
        return len(self.module.problems) < _MAX_HINTS

    def similar(self, name: str, candidates: Callable[[], Iterable[str]]) -> Text:
        return hints.similar(name, candidates()) if self.gives_hints else ""

    def similar_or_all(self, name: str, known: Iterable[str]) -> Text:
        """For a short list, such as the keys of a structure."""
        names = list(dict.fromkeys(known))
        return self.similar(name, lambda: names) or phrase("code.there_are", names=", ".join(names[:12]) or "—")

    def require(self, at: int, name: str, targets: Context, hint: Text = "", severity: Severity | None = None) -> None:
        """Report a name that exists only in ``targets``, if this code runs elsewhere."""
        missing = self.judged & ~targets
        if missing & Context.THIN_CLIENT:
            hint = hint or phrase("code.move_to_server")
            self.report(at, "wrong-context", phrase("code.not_on_client", name=name, hint=hint), severity)
        elif missing:
            self.report(at, "wrong-context", phrase("code.not_on_server", name=name, hint=hint), severity)

    def require_platform(self, at: int, name: str, contexts: Context, since: Version | None) -> None:
        if self.judged & ~contexts:
            self.require(at, name, contexts)
        elif since and (limit := self.module.compatibility) and since > limit:
            mode, version = (".".join(map(str, one)) for one in (limit, since))
            self.report(at, "newer-api", phrase("code.newer_api", name=name, version=version, mode=mode))

    def assign(self, name: tree.Name, value: Value | None) -> None:
        self.locals.setdefault(name.key, name.name)
        self.variables[name.key] = value
        if len(self.variables) > _MAX_FOLLOWED:
            self.limit()

    def forget(self, keys: Iterable[object]) -> None:
        for key in keys:
            release(self.variables.get(key))
            self.variables[key] = None

    def forget_all(self) -> None:
        self.forget(list(self.variables))

    def limit(self) -> None:
        """Each branch copies the variables, so with very many the reading starts afresh to stay linear."""
        if len(self.variables) > _MAX_FOLLOWED:
            self.forget_all()
            self.variables.clear()
            self.is_overwhelmed = True

    def join(self, branches: list[Variables]) -> None:
        """Go on after several paths meet. A variable that one of them never set is Неопределено there."""
        joined = self.variables = branches[0]
        for branch in branches[1:]:
            if joined == branch:
                continue
            unset = None if self.is_overwhelmed else UNDEFINED
            for key in dict(joined.items() ^ branch.items()):
                joined[key] = merge(joined.get(key, unset), branch.get(key, unset))
            self.limit()
