"""The parser of statements, which goes on after a mistake."""

from agent_profile.core.catalogue import phrase
from agent_profile.onec.syntax.bsl import tree
from agent_profile.onec.syntax.bsl.cursor import MAX_DEPTH, Refusal, TooDeep
from agent_profile.onec.syntax.bsl.lexer import KEYS, KEYWORDS
from agent_profile.onec.syntax.bsl.recovery import CLOSERS, METHOD_LIMITS, METHOD_STARTS, RecoveringParser
from agent_profile.onec.syntax.bsl.tree import Block, Expression, Statement

_STATEMENT_ENDS = CLOSERS | {";"}


class StatementParser(RecoveringParser):
    def block(self) -> Block:
        """Statements up to a keyword that an enclosing block, or the method, waits for."""
        kinds = self.kinds
        depth = self.depth = self.depth + 1
        if depth > MAX_DEPTH:
            raise TooDeep
        block: Block = []
        while True:
            first = self.index
            kind = kinds[first]
            if kind == ";":
                if block and type(block[-1]) is tree.Broken and not block[-1].has_semicolon:
                    self.end_statement(block[-1])
                else:
                    block.append(self.empty())
            elif kind in CLOSERS:
                if kind in METHOD_LIMITS or self._is_awaited(kind):
                    break
                self._stray_closer(kind)
            elif (kind == "&" or (kinds[first + 1] in METHOD_STARTS and kind == "name")) and self.at_method():
                break
            else:
                try:
                    statement = self._assignment_or_call() if kind == "name" else self._statement(kind, block)
                    block.append(statement)
                    if kinds[self.index] == ";":
                        statement.end, statement.has_semicolon = self.starts[self.index] + 1, True
                        self.index += 1
                    else:
                        statement.end = self.end_of_previous()
                        if kinds[self.index] not in CLOSERS and type(statement) is not tree.Label:
                            self.missing_semicolon()
                except Refusal as refusal:
                    self.depth = depth
                    if not self._mend_keyword(first):
                        self._drop_unfinished(block, first)
                        block.append(self.recover(refusal, first))
        self.depth = depth - 1
        return block

    def _drop_unfinished(self, block: Block, first: int) -> None:
        """A simple statement that goes on with something else is a part of the broken code."""
        if block and block[-1].start == self.starts[first] and isinstance(block[-1], tree.Assign | tree.Evaluate):
            block.pop()

    def end_statement(self, statement: Statement) -> None:
        statement.has_semicolon = self.take(";")
        statement.end = self.end_of_previous()

    def empty(self) -> tree.Empty:
        statement = tree.Empty(self.starts[self.index])
        self.end_statement(statement)
        return statement

    def at_method(self) -> bool:
        """Whether the header of a method, or an annotation on its own line, begins here."""
        index = self.index
        if self.kinds[index] == "&":
            return self.kinds[index + 1] == "name" and (index == 0 or self.on_new_line())
        return self.kinds[index + 1] in METHOD_STARTS and KEYS[self.texts[index]] in ("асинх", "async")

    def _statement(self, kind: str, block: Block) -> Statement:
        """One that does not begin with a name."""
        start = self.starts[self.index]
        if self.kinds[self.index + 1] in ("=", ".") and kind in KEYWORDS:
            word = self.texts[self.index]
            raise self.refusal(phrase("syntax.keyword_as_name", word=word), "keyword-as-name")
        match kind:
            case "If":
                return self._if()
            case "For" | "While":
                return self._loop()
            case "Try":
                return self._try()
            case "?":
                return self._assignment_or_call()
            case "Var":
                last = next((earlier for earlier in reversed(block) if type(earlier) is not tree.Empty), None)
                if self.open_blocks or not isinstance(last, tree.Declaration | tree.Broken | None):
                    self.report(start, "misplaced", phrase("syntax.late_variable"))
                return self.declaration()
        return self._command(kind, start)

    def _command(self, kind: str, start: int) -> Statement:
        if self.take("Return"):
            return tree.Return(start, None if self.kinds[self.index] in _STATEMENT_ENDS else self.expression())
        if self.take("Raise"):
            return tree.Raise(start, self._raised())
        if self.take("Continue"):
            return tree.Continue(start)
        if self.take("Break"):
            return tree.Break(start)
        if self.take("Execute"):
            return tree.Execute(start, self.expression())
        if self.take("Goto"):
            self.expect("~")
            return tree.Goto(start, self.name())
        if self.take("~"):
            label = tree.Label(start, self.name())
            self.expect(":")
            return label
        if self.take("AddHandler") or self.take("RemoveHandler"):
            event = self.expression()
            self.expect(",")
            return tree.HandlerChange(start, kind == "AddHandler", event, self.expression())
        raise self.known_mistake() or self.refusal(phrase("syntax.not_a_statement", found=self.shown()))

    def _assignment_or_call(self) -> Statement:
        target = self.operand()
        if type(target) is tree.Chain:
            last = target.steps[-1]
            if type(last) is tree.Member and last.arguments is not None:
                return tree.Evaluate(target.start, target)
        elif type(target) is tree.Call or type(target) is tree.Await:
            return tree.Evaluate(target.start, target)
        if self.kinds[self.index] != "=" or not isinstance(target, (tree.Name, tree.Chain)):
            raise self.expected(phrase("syntax.assignment_or_call"))
        self.index += 1
        return tree.Assign(target.start, target, self.expression())

    def _raised(self) -> tree.Arguments:
        if self.kinds[self.index] in _STATEMENT_ENDS:
            return []
        if self.kinds[self.index] == "(":
            first, reported = self.index, len(self.problems)
            arguments = self.arguments()
            if len(arguments) > 1:
                return arguments
            self.index = first
            del self.problems[reported:]
        return [self.expression()]

    def declaration(self) -> tree.Declaration:
        declaration = tree.Declaration(self.starts[self.index], [])
        self.index += 1
        while True:
            name = self.name()
            export = self.take("Export")
            declaration.variables.append(tree.Variable(name.start, self.end_of_previous(), name.name, name.key, export))
            if self.kinds[self.index] == "=":
                raise self.refusal(phrase("syntax.variable_with_value"))
            if not self.take(","):
                return declaration

    def _if(self) -> tree.If:
        opener = self.index
        branches: list[tree.Branch] = []
        self.open_blocks.append(("If", opener))
        while self.index == opener or self.kinds[self.index] == "ElsIf":
            start = self.starts[self.index]
            self.index += 1
            condition, body = self._header("Then"), self.block()
            branches.append(tree.Branch(start, self.end_of_previous(), condition, body))
        start = self.starts[self.index]
        if self.take("Else"):
            body = self._last_branch(opener)
            branches.append(tree.Branch(start, self.end_of_previous(), None, body))
        self._close(opener, "EndIf")
        return tree.If(self.starts[opener], branches)

    def _last_branch(self, opener: int) -> Block:
        after = self.index
        self.open_blocks[-1] = ("Else", opener)
        block = self.block()
        if (
            self.kinds[self.index] != "EndIf"
            and self.kinds[after] == "If"
            and self.line_of(after) == self.line_of(after - 1)
        ):
            message = phrase(
                "syntax.foreign_sign", typed=" ".join(self.texts[after - 1 : after + 1]), mend=self.spell("ElsIf")
            )
            self.report(self.starts[after - 1], "unbalanced-block", message)
            self._closer_is_explained = True
        return block

    def _loop(self) -> tree.Loop:
        opener, depth = self.index, self.depth
        start = self.starts[opener]
        self.index += 1
        loop: tree.Loop
        try:
            loop = self._for_header(start) if self.kinds[opener] == "For" else tree.While(start, self._header("Do"), [])
        except Refusal as refusal:
            self.depth = depth
            self.problems.append(refusal.problem)
            loop = tree.While(start, self._skip_header(opener), [])
        self.open_blocks.append(("Do", opener))
        loop.body = self.block()
        self._close(opener, "EndDo")
        return loop

    def _for_header(self, start: int) -> tree.For | tree.ForEach:
        each = self.take("Each")
        if not each and self.kinds[self.index] == "name" and self.kinds[self.index + 1] in ("name", "In"):
            raise self.expected(phrase("syntax.token", token=self.spell("Each")))
        variable = self.name()
        self.expect("In" if each else "=")
        if each:
            return tree.ForEach(start, variable, self._header("Do"), [])
        first = self.expression()
        self.expect("To")
        return tree.For(start, variable, first, self._header("Do"), [])

    def _try(self) -> tree.Try:
        opener = self.index
        self.index += 1
        self.open_blocks.append(("Try", opener))
        body = self.block()
        except_start = self.starts[self.index]
        if not self.take("Except") and self.kinds[self.index] == "EndTry":
            self.report(except_start, "unbalanced-block", phrase("syntax.no_except", word=self.spell("Except")))
            handler: Block = [self.broken(self.index)]
        else:
            self.open_blocks[-1] = ("Except", opener)
            handler = self.block()
        closer_start = self.starts[self.index]
        self._close(opener, "EndTry")
        return tree.Try(self.starts[opener], body, except_start, handler, closer_start)

    def _header(self, ending: str) -> Expression:
        """An expression and the ``Тогда`` or ``Цикл`` after it."""
        first, depth = self.index, self.depth
        try:
            expression = self.expression()
            self.expect(ending)
        except Refusal as refusal:
            self.depth = depth
            self.problems.append(refusal.problem)
            return self._skip_header(first)
        return expression
