"""Lays a join tree out as a list of sources."""

from dataclasses import dataclass, field

from agent_profile.onec.syntax.query.clauses import BracketedJoins, Join, JoinTree, OptionalJoins, TableSource
from agent_profile.onec.syntax.query.tree import Expression


@dataclass(slots=True)
class FlatSources:
    """``nullable`` and ``optional`` hold positions in ``sources``. What is optional is joined inside ``{…}``."""

    sources: list[TableSource] = field(default_factory=list)
    nullable: set[int] = field(default_factory=set)
    optional: set[int] = field(default_factory=set)
    conditions: list[Expression] = field(default_factory=list)
    optional_conditions: list[Expression] = field(default_factory=list)

    def add(self, tree: JoinTree, optional: bool = False) -> None:
        not_yet_nullable = len(self.sources)
        if isinstance(tree.first, BracketedJoins):
            self.add(tree.first.tree, optional)
        else:
            if optional:
                self.optional.add(len(self.sources))
            self.sources.append(tree.first)
        for written in tree.joins:
            is_braced = isinstance(written, OptionalJoins)
            for join in written.joins if isinstance(written, OptionalJoins) else [written]:
                joined = len(self.sources)
                self._add_join(join, optional or is_braced or join.braced_words)
                if join.side in ("LEFT", "FULL"):
                    self.nullable.update(range(joined, len(self.sources)))
                if join.side in ("RIGHT", "FULL"):
                    self.nullable.update(range(not_yet_nullable, joined))
                    not_yet_nullable = joined

    def _add_join(self, join: Join, optional: bool) -> None:
        self.add(join.right, optional)
        (self.optional_conditions if optional else self.conditions).append(join.condition)
