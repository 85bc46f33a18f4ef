"""What the search gives, and what it holds while other files are yet to be read."""

from dataclasses import dataclass
from enum import Enum, auto
from pathlib import Path
from typing import Literal

from agent_profile.onec.semantic.symbols import Symbol

UnusedKind = Literal["method", "parameter", "variable", "attribute", "unreachable"]


@dataclass(frozen=True, order=True)
class Unused:
    """Unreachable code has the name of its method. ``method`` is that of a parameter or a local variable."""

    path: Path
    line: int
    kind: UnusedKind
    name: str
    method: str = ""


class Reach(Enum):
    """How other modules can get at a name."""

    STRING = auto()  # A form's private method: they can make it a handler.
    FORM = auto()  # A form's attribute: after a dot, or by a string.
    EXPORT = auto()  # Expressions and code in templates can, too.
    GLOBAL = auto()  # Also without a dot.


@dataclass(frozen=True, eq=False)
class Suspect:
    """What is unused unless another file uses the name ``key``. ``holder`` is the folded name of its common module.

    For a parameter the name is its method's. A plain call leaves it unused; any other use may fix the signature.
    """

    unused: Unused
    key: str
    symbol: Symbol
    reach: Reach
    holder: str = ""

    @property
    def is_cleared_by_call(self) -> bool:
        return self.unused.kind != "parameter"
