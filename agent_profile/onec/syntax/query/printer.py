"""Turns a tree back into text with the same tokens. Comments and layout are not kept."""

from collections.abc import Iterable

from agent_profile.onec.syntax.query import clauses, tree
from agent_profile.onec.syntax.query.tree import Node
from agent_profile.onec.syntax.query.words import RUSSIAN

_SPELLINGS = RUSSIAN | {"VALUE": "ЗНАЧЕНИЕ", "TYPE": "ТИП"}


def print_tree(node: Node, english: bool = False) -> str:
    """``english`` is the script of the keywords. Names and literals stay as they were written."""
    return _Printer(english).text(node)


def _spaced(*parts: str) -> str:
    return " ".join(filter(None, parts))


class _Printer:
    def __init__(self, english: bool) -> None:
        self._english = english

    def text(self, node: Node | None) -> str:
        if node is None:
            return ""
        for group in (self._operand, self._operation, self._compound, self._source, self._clause, self._statement):
            if (text := group(node)) is not None:
                return text
        raise ValueError(f"{type(node).__name__} is printed only with its statement")

    def _words(self, *kinds: str, when: bool = True) -> str:
        if not when:
            return ""
        return _spaced(*(kind if self._english else _SPELLINGS.get(kind, kind) for kind in kinds))

    def _after(self, kind: str, node: Node | None) -> str:
        return f"{self._words(kind)} {self.text(node)}" if node else ""

    def _list(self, nodes: Iterable[Node | None], separator: str = ", ") -> str:
        return separator.join(map(self.text, nodes))

    def _operand(self, node: Node) -> str | None:
        match node:
            case tree.Path() | tree.Literal() | tree.Placeholder() | tree.PeriodUnit():
                return node.text
            case tree.Parameter():
                return "&" + ".".join([node.name, *node.members])
            case tree.Brackets():
                return f"({self._list(node.items)})"
            case clauses.Subquery():
                return f"({self.text(node.query)})"
            case tree.PredefinedValue():
                return f"{self._words('VALUE')}({node.path.text})"
            case tree.TypeLiteral():
                return f"{self._words('TYPE')}({node.type.text})"
            case tree.Member():
                dot = " ." if isinstance(node.owner, tree.Case) else "."  # ``КОНЕЦ.Код`` would be one path.
                return self.text(node.owner) + dot + node.path.text
            case tree.Star():
                return f"{self.text(node.owner)}.*" if node.owner else "*"
            case tree.WithChildren():
                return f"{self.text(node.operand)}.*"
        return None

    def _operation(self, node: Node) -> str | None:
        text, words = self.text, self._words
        match node:
            case tree.Unary():
                return self._after(node.operator, node.operand)
            case tree.Logical():
                return self._list(node.operands, f" {words(node.operator)} ")
            case tree.Arithmetic():
                return _spaced(text(node.operands[0]), *map(self._after, node.operators, node.operands[1:]))
            case tree.Comparison():
                return _spaced(text(node.left), node.operator, text(node.right))
            case tree.Between():
                bounds = self._after("BETWEEN", node.low), self._after("AND", node.high)
                return _spaced(text(node.operand), words("NOT", when=node.negated), *bounds)
            case tree.Like():
                pattern = self._after("LIKE", node.pattern), self._after("ESCAPE", node.escape)
                return _spaced(text(node.operand), words("NOT", when=node.negated), *pattern)
            case tree.In():
                hierarchy = words("HIERARCHY" if self._english else "ИЕРАРХИИ", when=node.hierarchy)
                operator = words("NOT", when=node.negated), words("IN"), hierarchy
                return _spaced(text(node.operand), *operator, text(node.values))
            case tree.IsNull():
                return _spaced(text(node.operand), words("IS"), words("NOT", when=node.negated), "NULL")
            case tree.Refs():
                return _spaced(text(node.operand), self._after("REFS", node.type))
        return None

    def _compound(self, node: Node) -> str | None:
        text, words = self.text, self._words
        match node:
            case tree.Call():
                return f"{node.name}({_spaced(words('DISTINCT', when=node.distinct), self._list(node.arguments))})"
            case tree.Case():
                branches = self._list(node.branches, " "), self._after("ELSE", node.otherwise)
                return _spaced(words("CASE"), text(node.subject), *branches, words("END"))
            case tree.When():
                return _spaced(self._after("WHEN", node.condition), self._after("THEN", node.result))
            case tree.Cast():
                qualifiers = f"({self._list(node.qualifiers)})" if node.qualifiers else ""
                return f"{words('CAST')}({text(node.operand)} {self._after('AS', node.type)}{qualifiers})"
            case tree.NestedTable():
                return f"{text(node.owner)}.({self._list(node.fields)})"
            case tree.EmptyTable():
                return f"{words('EMPTYTABLE')}.({self._list(node.columns)})"
            case tree.EmptyColumn():
                return _spaced(text(node.name), text(node.alias))
            case tree.SelectedField():
                return _spaced(text(node.expression), text(node.alias))
            case tree.Alias():
                name = (" . " if node.name.starts else ".").join(node.name.names)  # A path token is no alias.
                return _spaced(words("AS", when=node.has_keyword), name)
        return None

    def _source(self, node: Node) -> str | None:
        text, words = self.text, self._words
        match node:
            case clauses.TableSource():
                arguments = "" if node.arguments is None else f"({self._list(node.arguments)})"
                return _spaced(text(node.table) + arguments, text(node.alias))
            case clauses.TableArgument():
                return _spaced(text(node.value), words(node.direction), self._list(node.blocks, " "))
            case clauses.JoinTree():
                return self._list([node.first, *node.joins], "\n")
            case clauses.Join():
                opening = words(*node.words, "JOIN")
                opening = f"{{{opening}}}" if node.braced_words else opening
                comma = "," if node.after_comma else ""
                return _spaced(comma, opening, text(node.right), self._after("ON", node.condition))
            case clauses.OptionalJoins():
                return f"{{{self._list(node.joins, ' ')}}}"
            case clauses.BracketedJoins():
                return f"({text(node.tree)})"
            case clauses.CompositionBlock():
                return f"{{{_spaced(words(*node.words), self._list(node.fields), self._list(node.inner, ' '))}}}"
            case clauses.Characteristics():
                return f"{{{_spaced(words('CHARACTERISTICS'), text(node.type), self._list(node.parts, ' '))}}}"
            case clauses.CharacteristicsPart():
                return _spaced(node.word, text(node.value))
            case clauses.ForUpdate():
                return _spaced(words("FOR", "UPDATE"), words("OF", when=node.has_of), self._list(node.tables, " "))
            case clauses.LockedTable():
                return node.table.text + ("," if node.before_comma else "")
        return None

    def _clause(self, node: Node) -> str | None:
        text, words = self.text, self._words
        match node:
            case clauses.Modifier():
                return _spaced(words(node.kind), text(node.count))
            case clauses.Into():
                return self._after("ADD" if node.appends else "INTO", node.table)
            case clauses.GroupBy():
                return _spaced(words("GROUP", "BY"), words("GROUPING", when=node.by_sets), self._sets(node))
            case clauses.IndexBy():
                return _spaced(words("INDEX", "BY"), self._sets(node), words("UNIQUE", when=node.unique))
            case clauses.FieldSet():
                listed = self._list(node.expressions)
                return _spaced(f"({listed})" if node.bracketed else listed, words("UNIQUE", when=node.unique))
            case clauses.OrderBy():
                return _spaced(words("ORDER", "BY"), self._list(node.fields))
            case clauses.OrderField():
                return _spaced(text(node.expression), words(*node.words))
            case clauses.AutoOrder():
                return words("AUTOORDER")
            case clauses.Totals():
                first, rest = text(node.levels[0]), self._list(node.levels[1:])
                levels = f"{first}, {rest}" if rest and not node.omits_comma else _spaced(first, rest)
                return _spaced(words("TOTALS"), self._list(node.fields), words("BY"), levels)
            case clauses.TotalsLevel():
                hierarchy = words("ONLY", when=node.only), words("HIERARCHY", when=node.hierarchy)
                grouped = text(node.expression) or words("OVERALL")
                return _spaced(grouped, *hierarchy, text(node.periods), text(node.alias))
            case clauses.Periods():
                return f"{words('PERIODS')}({self._list([node.unit, *node.bounds])})"
        return None

    def _sets(self, node: clauses.GroupBy | clauses.IndexBy) -> str:
        return f"{self._words('SETS')} ({self._list(node.sets)})" if node.by_sets else self._list(node.sets)

    def _statement(self, node: Node) -> str | None:
        match node:
            case clauses.Select():
                return self._select(node)
            case clauses.Union():
                return _spaced(self._words("UNION"), self._words("ALL", when=node.all)) + "\n" + self.text(node.part)
            case clauses.Query():
                return self._list([node.first, *node.unions, *node.closing], "\n")
            case clauses.Drop():
                return self._after("DROP", node.table)
            case clauses.BrokenStatement():
                return node.text
            case clauses.Batch():
                statements = [*map(self.text, node.statements), ""]
                return "".join(";\n" * count + text for count, text in zip(node.semicolons, statements, strict=True))
        return None

    def _select(self, node: clauses.Select) -> str:
        opening = _spaced(self._words("SELECT"), self._list(node.modifiers, " "), self._list(node.fields))
        placed = [(part.start, self.text(part)) for part in (node.into, node.group, node.for_update) if part]
        placed += [(block.start, self.text(block)) for block in node.blocks]
        if node.sources:
            placed.append((node.sources[0].start, f"{self._words('FROM')} {self._list(node.sources)}"))
        for kind, condition in (("WHERE", node.where), ("HAVING", node.having)):
            if condition:
                placed.append((condition.start, self._after(kind, condition)))
        # A ``{…}`` block may stand after any clause.
        return "\n".join([opening, *(text for _, text in sorted(placed, key=lambda part: part[0]))])
