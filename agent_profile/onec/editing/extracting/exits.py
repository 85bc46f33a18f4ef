"""How the caller learns which way the extracted lines were left."""

from dataclasses import dataclass
from enum import Enum, auto

from agent_profile.core.catalogue import phrase
from agent_profile.onec.editing.extracting.selection import Obstacle, Selection, Stretch
from agent_profile.onec.syntax.bsl import tree

Jump = tree.Return | tree.Break | tree.Continue


class Ending(Enum):
    GOES_ON = auto()  # Any jump leads where the last line does.
    RETURNS = auto()  # The result of the new function is that of the old one.
    JUMPS = auto()  # Every path ends in the same jump, which follows the call.
    MAY_JUMP = auto()  # The new function says whether to go on.


@dataclass(frozen=True)
class Exits:
    ending: Ending
    jumps: list[Jump]


def exits_of(selection: Selection) -> Exits:
    stretches = selection.stretches
    jumps = list({jump.start: jump for stretch in stretches for jump in stretch.jumps}.values())
    if not jumps:
        return Exits(Ending.GOES_ON, [])
    passing = [stretch for stretch in stretches if stretch.falls_through]
    only_returns = all(isinstance(jump, tree.Return) for jump in jumps)
    if only_returns and selection.host.method.is_function and all(map(_ends_method, passing)):
        return Exits(Ending.RETURNS, jumps)
    if all(_leads_to_next(stretch, jump) for stretch in stretches for jump in stretch.jumps):
        return Exits(Ending.GOES_ON, jumps)
    meanings = set(map(_meaning, jumps))
    if len(meanings) == 1 and None not in meanings:
        return Exits(Ending.MAY_JUMP if passing else Ending.JUMPS, jumps)
    lines = sorted({selection.host.lines.line(jump.start) for jump in jumps})
    raise Obstacle(phrase("extract.several_exits", lines=", ".join(map(str, lines[:10]))))


def _ends_method(stretch: Stretch) -> bool:
    return bool(stretch.statements) and stretch.after is stretch.flow.control.end


def _leads_to_next(stretch: Stretch, jump: Jump) -> bool:
    has_value = isinstance(jump, tree.Return) and jump.value is not None
    return not has_value and stretch.flow.control.entries[jump].following == [stretch.after]


def _meaning(jump: Jump) -> object:
    """Equal for jumps that one statement can stand for. None for the return of a computed value."""
    if not isinstance(jump, tree.Return) or jump.value is None:
        return type(jump)
    if isinstance(jump.value, tree.Literal) and "\n" not in jump.value.text:
        return jump.value.kind, jump.value.value
    return None
