"""Query texts inside a module: their names, at the module's offsets."""

import re
from dataclasses import dataclass, replace
from pathlib import Path

from agent_profile.host.paths import fold
from agent_profile.onec.semantic.bsl.wordings import Spelled
from agent_profile.onec.semantic.query.model import QueryModel
from agent_profile.onec.semantic.query.recording import ColumnPlace
from agent_profile.onec.semantic.symbols import Certainty, LocalNameSymbol, Occurrence, Symbol

_GOES_ON = re.compile(r"\s*+\+")


@dataclass(frozen=True)
class EmbeddedQuery:
    """One text that string literals make up. ``is_run`` if the method is seen to execute it as it stands.

    The offsets of ``model`` are in that text; ``offset`` turns one into the module's.
    """

    module: Path
    spelled: Spelled
    model: QueryModel
    is_run: bool

    def offset(self, position: int) -> int:
        return self.spelled.place(position)[1]

    def symbol(self, symbol: Symbol | None) -> Symbol | None:
        if isinstance(symbol, LocalNameSymbol):
            return LocalNameSymbol(self.offset(symbol.declared_at), symbol.name, self.module)
        return symbol

    def occurrences(self, module_text: str) -> list[Occurrence]:
        """A name that is put together from two literals is left out, and one that code may continue is in doubt."""
        found = []
        for occurrence in self.model.occurrences:
            (piece, start), (last_piece, last) = map(self.spelled.place, (occurrence.start, occurrence.end - 1))
            if piece is not last_piece:
                continue
            is_cut = not self.is_run and last + 2 == piece.end and _GOES_ON.match(module_text, piece.end)
            certainty = Certainty.POSSIBLE if is_cut else occurrence.certainty
            symbol = self.symbol(occurrence.symbol)
            found.append(replace(occurrence, start=start, end=last + 1, symbol=symbol, certainty=certainty))
        return found

    def column_symbols(self, statement: int) -> dict[str, Symbol | None]:
        """Those of one statement's result, by folded name."""
        statements = self.model.resolution.batch.statements
        if statement >= len(statements):
            return {}
        start, end = statements[statement].start, statements[statement].end
        own = (column for column in reversed(self.model.columns) if start <= column.start < end)
        return {fold(column.name): self.symbol(column.symbol) for column in own if column.place is ColumnPlace.RESULT}
