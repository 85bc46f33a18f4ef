"""Reads the statements of one method in order, following what its variables hold."""

from agent_profile.core.catalogue import phrase
from agent_profile.onec.checks.code import habits, members, shapes
from agent_profile.onec.checks.code.context import ModuleContext
from agent_profile.onec.checks.code.evaluation import Evaluator
from agent_profile.onec.checks.code.frame import Frame
from agent_profile.onec.checks.code.names import write_name
from agent_profile.onec.checks.code.values import UNDEFINED, Items, Value, release
from agent_profile.onec.schema.contexts import Context
from agent_profile.onec.syntax.bsl import tree
from agent_profile.onec.syntax.bsl.walking import assigned_keys


def check_routine(module: ModuleContext, routine: tree.Routine) -> None:
    _Reader(Frame(module, routine)).read()


class _Reader:
    def __init__(self, frame: Frame) -> None:
        self.frame = frame
        self.evaluator = Evaluator(frame)
        self.handlers = 0
        self.labels: list[tree.Label | tree.Goto] = []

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
            elif isinstance(statement, tree.Loop):
                self._loop(statement)
            elif type(statement) is tree.Try:
                goes_on &= self._try(statement)
            elif type(statement) is tree.Declaration:
                for variable in statement.variables:
                    self._declare(variable)
            elif type(statement) is tree.Label or type(statement) is tree.Goto:
                self.labels.append(statement)
                frame.forget_all()
                goes_on = True
            else:
                goes_on &= self._command(statement)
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
        if type(statement.value) is tree.Binary and target.key in frame.locals and _adds_to_itself(statement):
            self._report_unset(target)

    def _report_unset(self, name: tree.Name) -> None:
        frame = self.frame
        if frame.module.knows_all_names and (not frame.loops or assigned_keys(frame.routine.body).count(name.key) == 1):
            frame.report(name.start, "undefined-variable", phrase("code.no_first_value", name=name.name))

    def _declare(self, variable: tree.Variable) -> None:
        frame = self.frame
        if variable.key in frame.locals:
            frame.report(variable.start, "duplicate-name", phrase("code.duplicate_variable", name=variable.name))
        frame.assign(tree.Name(variable.start, variable.name, variable.key), UNDEFINED)

    def _if(self, statement: tree.If) -> bool:
        frame = self.frame
        guards, ends = frame.guards, []
        for branch in statement.branches:
            if branch.condition:
                self.evaluator.condition(branch.condition)
            skipped = frame.variables
            frame.variables = skipped.copy()
            if self._block(branch.body):
                ends.append(frame.variables)
            frame.variables = skipped
        paths = len(statement.branches)
        if statement.branches[-1].condition:
            ends.append(frame.variables)
            paths += 1
        # A test that leaves the method guards all that follows it.
        if frame.guards != guards and len(ends) == paths and not _leaves_loop(statement):
            frame.guards = guards
        if ends:
            frame.join(ends)
        return bool(ends)

    def _loop(self, loop: tree.Loop) -> None:
        frame = self.frame
        assigned = assigned_keys([loop])
        item: Value | None = frame.world.number
        if isinstance(loop, tree.While):
            frame.forget(assigned)
            self.evaluator.value(loop.condition)
        elif isinstance(loop, tree.For):
            self.evaluator.value(loop.first)
            self.evaluator.value(loop.last)
        else:
            item = self._item(self.evaluator.value(loop.collection), loop.collection.start)
        frame.forget(assigned)
        skipped = frame.variables.copy()
        if not isinstance(loop, tree.While):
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
        frame.variables |= dict.fromkeys(assigned_keys(statement.body))
        self.handlers += 1
        if self._block(statement.handler):
            ends.append(frame.variables)
        self.handlers -= 1
        if ends:
            frame.join(ends)
        return bool(ends)

    def _command(self, command: tree.Statement) -> bool:
        frame = self.frame
        match command:
            case tree.Return():
                self._return(command)
                return False
            case tree.HandlerChange():
                # The last name of each operand is an event or a method, not a property.
                for operand in (command.event, command.handler):
                    if isinstance(operand, tree.Chain):
                        self.evaluator.chain(operand.head, operand.steps[:-1], is_used=True)
            case tree.Execute():
                release(self.evaluator.value(command.code))
                frame.forget_all()
            case tree.Raise():
                for argument in filter(None, command.arguments):
                    release(self.evaluator.value(argument))
                if not command.arguments and not self.handlers:
                    frame.report(command.start, "misplaced", phrase("code.bare_raise"))
                return False
            case tree.Break() | tree.Continue() if not frame.loops:
                frame.report(command.start, "misplaced", phrase("code.outside_loop"))
        return True

    def _return(self, command: tree.Return) -> None:
        frame, routine = self.frame, self.frame.routine
        if command.value:
            value = self.evaluator.value(command.value)
            if frame.judged == Context.SERVER and frame.module.has_directives:
                frame.module.returned.setdefault(routine.key, set()).add(value.family if value else "")
        self.evaluator.transactions.see_return(command.start)
        if not routine.name:
            if frame.module.kind:
                frame.report(command.start, "misplaced", phrase("code.return_outside_method"))
        elif command.value and not routine.is_function:
            frame.report(command.start, "return-value", phrase("code.procedure_returns", name=routine.name))
        elif routine.is_function and not command.value:
            frame.report(command.start, "return-value", phrase("code.function_returns_nothing", name=routine.name))

    def _check_labels(self) -> None:
        placed: set[str] = set()
        for label in sorted(self.labels, key=lambda one: isinstance(one, tree.Goto)):
            name = label.label if isinstance(label, tree.Goto) else label.name
            if isinstance(label, tree.Goto) and name.key not in placed:
                self.frame.report(name.start, "undefined-label", phrase("code.undefined_label", name=name.name))
            elif not isinstance(label, tree.Goto) and name.key in placed:
                self.frame.report(name.start, "duplicate-name", phrase("code.duplicate_label", name=name.name))
            elif not isinstance(label, tree.Goto):
                placed.add(name.key)


def _adds_to_itself(statement: tree.Assign) -> bool:
    value, target = statement.value, statement.target
    if not isinstance(value, tree.Binary) or not isinstance(target, tree.Name):
        return False
    first = tree.left_spine(value)[0]
    return isinstance(first.left, tree.Name) and first.left.key == target.key and first.operator in ("+", "-", "*")


def _leaves_loop(statement: tree.If) -> bool:
    last = (branch.body[-1] for branch in statement.branches if branch.body and branch.condition)
    return any(isinstance(one, tree.Break | tree.Continue) for one in last)
