"""Reads the statements of one method in order, following what its variables hold."""

from agent_profile.core.catalogue import phrase
from agent_profile.onec.checks.code import habits, members, shapes
from agent_profile.onec.checks.code.context import ModuleContext
from agent_profile.onec.checks.code.evaluation import Evaluator
from agent_profile.onec.checks.code.frame import Frame
from agent_profile.onec.checks.code.names import write_name
from agent_profile.onec.checks.code.values import UNDEFINED, Items, Value, release
from agent_profile.onec.syntax.bsl import tree
from agent_profile.onec.syntax.bsl.preprocessor import SERVER


def check_routine(module: ModuleContext, routine: tree.Routine) -> None:
    _Reader(Frame(module, routine)).read()


class _Reader:
    def __init__(self, frame: Frame) -> None:
        self.frame = frame
        self.evaluator = Evaluator(frame)
        self.handlers = 0
        self.labels: list[tree.Label] = []

    def read(self) -> None:
        self._block(self.frame.routine.body)
        self.evaluator.queries.finish()
        self.evaluator.transactions.finish()
        for check in self.frame.at_end:
            check()
        self._check_labels()

    def _block(self, block: tree.Block) -> bool:
        """False if the path ends in it."""
        frame, evaluator = self.frame, self.evaluator
        guards, goes_on = frame.guards, True
        for statement in block:
            if type(statement) is tree.Assign:
                self._assign(statement)
            elif type(statement) is tree.Evaluate:
                evaluator.value(statement.expression, is_used=False)
            elif type(statement) is tree.If:
                goes_on &= self._if(statement)
            elif type(statement) is tree.Command:
                goes_on &= self._command(statement)
            elif type(statement) is tree.Loop:
                self._loop(statement)
            elif type(statement) is tree.Try:
                goes_on &= self._try(statement)
            elif type(statement) is tree.Variable:
                self._declare(statement)
            elif type(statement) is tree.Label:
                self.labels.append(statement)
                frame.forget_all()
                goes_on = True
        frame.guards = guards
        return goes_on

    def _assign(self, statement: tree.Assign) -> None:
        frame, target = self.frame, statement.target
        if isinstance(target, tree.Chain):
            self.evaluator.store(target, self.evaluator.value(statement.value))
            return
        frame.being_assigned = target.key
        value = self.evaluator.value(statement.value)
        frame.being_assigned = ""
        if value and value.literal:
            habits.secret_named(frame, target.key, value)
        if target.key in frame.locals:
            frame.variables[target.key] = value
            return
        write_name(frame, target, value)
        if type(statement.value) is tree.Operation and target.key in frame.locals and _adds_to_itself(statement):
            self._report_unset(target)

    def _report_unset(self, name: tree.Name) -> None:
        frame = self.frame
        if frame.module.knows_all_names and (not frame.loops or frame.routine.assigned.count(name.key) == 1):
            frame.report(name.at, "undefined-variable", phrase("code.no_first_value", name=name.name))

    def _declare(self, variable: tree.Variable) -> None:
        frame = self.frame
        if variable.key in frame.locals:
            frame.report(variable.at, "duplicate-name", phrase("code.duplicate_variable", name=variable.name))
        frame.assign(tree.Name(variable.at, variable.name, variable.key), UNDEFINED)

    def _if(self, statement: tree.If) -> bool:
        frame = self.frame
        guards, ends = frame.guards, []
        for condition, block in statement.branches:
            self.evaluator.condition(condition)
            skipped = frame.variables
            frame.variables = skipped.copy()
            if self._block(block):
                ends.append(frame.variables)
            frame.variables = skipped
        if self._block(statement.otherwise):
            ends.append(frame.variables)
        # A test that leaves the method guards all that follows it.
        if frame.guards != guards and len(ends) > len(statement.branches) and not _leaves_loop(statement):
            frame.guards = guards
        if ends:
            frame.join(ends)
        return bool(ends)

    def _loop(self, loop: tree.Loop) -> None:
        frame = self.frame
        if loop.kind == "while":
            frame.forget(loop.assigned)
        header = [self.evaluator.value(expression) for expression in loop.header]
        item = self._item(header[0], loop.header[0].at) if loop.kind == "each" else frame.world.number
        frame.forget(loop.assigned)
        skipped = frame.variables.copy()
        if loop.variable:
            write_name(frame, loop.variable, item)
        frame.loops.append(loop)
        self._block(loop.body)
        frame.loops.pop()
        frame.join([frame.variables, skipped])

    def _item(self, collection: Value | None, at: int) -> Value | None:
        if collection is None:
            return None
        item = members.element_of(self.frame, collection, at)
        facts = collection.facts
        if isinstance(facts, Items):
            return None if facts.open else facts.every
        return shapes.element(collection, facts, item) if isinstance(facts, shapes.Shape) else item

    def _try(self, statement: tree.Try) -> bool:
        frame = self.frame
        habits.swallowed_exception(frame, statement)
        before = frame.variables.copy()
        ends = [frame.variables.copy()] if self._block(statement.body) else []
        frame.join([before, frame.variables])
        frame.variables |= dict.fromkeys(statement.assigned)
        self.handlers += 1
        if self._block(statement.handler):
            ends.append(frame.variables)
        self.handlers -= 1
        if ends:
            frame.join(ends)
        return bool(ends)

    def _command(self, command: tree.Command) -> bool:
        frame, kind = self.frame, command.kind
        if kind in ("AddHandler", "RemoveHandler"):
            # The last name of each operand is an event or a method, not a property.
            for operand in command.operands:
                if isinstance(operand, tree.Chain):
                    self.evaluator.chain(operand.head, operand.steps[:-1], is_used=True)
            return True
        for operand in command.operands:
            value = self.evaluator.value(operand)
            if kind != "Return":
                release(value)
            elif frame.judged == SERVER and frame.module.has_directives:
                frame.module.returned.setdefault(frame.routine.key, set()).add(value.family if value else "")
        if kind == "Return":
            self._return(command)
        elif kind == "Execute":
            frame.forget_all()
        elif kind == "Raise" and not command.operands and not self.handlers:
            frame.report(command.at, "misplaced", phrase("code.bare_raise"))
        elif kind in ("Break", "Continue") and not frame.loops:
            frame.report(command.at, "misplaced", phrase("code.outside_loop"))
        return kind not in ("Return", "Raise")

    def _return(self, command: tree.Command) -> None:
        frame, routine = self.frame, self.frame.routine
        self.evaluator.transactions.see_return(command.at)
        if not routine.name:
            if frame.module.kind:
                frame.report(command.at, "misplaced", phrase("code.return_outside_method"))
        elif command.operands and not routine.is_function:
            frame.report(command.at, "return-value", phrase("code.procedure_returns", name=routine.name))
        elif routine.is_function and not command.operands:
            frame.report(command.at, "return-value", phrase("code.function_returns_nothing", name=routine.name))

    def _check_labels(self) -> None:
        placed: set[str] = set()
        for label in sorted(self.labels, key=lambda one: one.is_jump):
            name = label.name
            if label.is_jump and name.key not in placed:
                self.frame.report(name.at, "undefined-label", phrase("code.undefined_label", name=name.name))
            elif not label.is_jump and name.key in placed:
                self.frame.report(name.at, "duplicate-name", phrase("code.duplicate_label", name=name.name))
            elif not label.is_jump:
                placed.add(name.key)


def _adds_to_itself(statement: tree.Assign) -> bool:
    value, target = statement.value, statement.target
    if not isinstance(value, tree.Operation) or not isinstance(target, tree.Name):
        return False
    first = value.operands[0]
    return isinstance(first, tree.Name) and first.key == target.key and value.operators[:1] in (["+"], ["-"], ["*"])


def _leaves_loop(statement: tree.If) -> bool:
    last = (block[-1] for _, block in statement.branches if block)
    return any(isinstance(one, tree.Command) and one.kind in ("Break", "Continue") for one in last)
