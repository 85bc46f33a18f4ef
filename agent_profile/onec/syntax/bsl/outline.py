"""The methods of a module, found without parsing their bodies. Works on broken code too."""

import re
from dataclasses import dataclass
from typing import Literal, NamedTuple

from agent_profile.host.paths import fold
from agent_profile.onec.syntax.bsl.lexer import COMMENT, DATE, GAP, NAME, STRING, tokenize
from agent_profile.onec.syntax.bsl.tree import Parameter

InterceptKind = Literal["before", "after", "around", "change"]

INTERCEPT_KINDS: dict[str, InterceptKind] = {
    "перед": "before",
    "before": "before",
    "после": "after",
    "after": "after",
    "вместо": "around",
    "around": "around",
    "изменениеиконтроль": "change",
    "changeandvalidate": "change",
}


@dataclass(frozen=True, slots=True)
class Interceptor:
    kind: InterceptKind
    target: str


class Method(NamedTuple):
    """One procedure or function. Lines count from 1 and are inclusive; offsets are for slicing the text."""

    name: str
    is_function: bool
    parameter_text: str
    export: bool
    is_async: bool
    directives: tuple[str, ...]
    """Compilation directives as spelled, without ``&``."""
    interceptor: Interceptor | None
    conditions: tuple[tuple[str, ...], ...]
    """For each enclosing ``#Если``, outermost first: its preprocessor lines down to the method's own branch."""
    regions: tuple[str, ...]
    comment: str
    """The whole lines of the comment right above, as they are written."""
    signature: str
    """The header on one line."""
    first_line: int
    """The line of the doc comment, else of the first annotation, else of the header."""
    line: int
    """The line of the header."""
    last_line: int
    start: int
    """Where ``first_line`` begins."""
    header_start: int
    """At ``Асинх``, ``Процедура`` or ``Функция``."""
    body_start: int
    """After ``)`` or ``Экспорт``."""
    body_end: int
    """At the closing keyword."""
    end: int
    """After the closing keyword. Equals ``body_end`` if there is none."""

    @property
    def doc(self) -> str:
        """``comment`` without the slashes."""
        lines = (line.strip().lstrip("\ufeff")[2:].removeprefix(" ") for line in self.comment.split("\n"))
        return "\n".join(lines).strip("\n")

    @property
    def parameters(self) -> tuple[Parameter, ...]:
        return _read_parameters(self.parameter_text)


_ANNOTATION = rf"&[ \t]*+({NAME})(?:[ \t]*+\(([^)\n]*+)\))?+"
_HEADER_START = (
    rf"(?P<header>(?P<async>(?:Асинх|Async)\s++)?(?:(?P<function>Функция|Function)|Процедура|Procedure)\b"
    rf"{GAP}(?P<name>{NAME}){GAP}\()"
)
_END = r"(?P<end>КонецПроцедуры|КонецФункции|EndProcedure|EndFunction)\b"
_MARK = rf"(?=[#&пфакpfae])(?:(?P<directive>\#[^\r\n]*+)|{_END}|{_HEADER_START}|(?P<annotation>{_ANNOTATION}))"
# Every later line of a string begins with `|`, so a mark at the start of a line is never inside one.
_NEXT_MARK = re.compile(rf"\n[^\S\n]*+{_MARK}", re.IGNORECASE)
_MARK_HERE = re.compile(rf"(?:[^\S\n]|[;\ufeff])*+{_MARK}", re.IGNORECASE)
_ONE_ANNOTATION = re.compile(_ANNOTATION)
_PARAMETERS = rf"""((?:[^()"'/;]++|{STRING}|{DATE}|{COMMENT})*+)\)"""
_HEADER_REST = re.compile(rf"{_PARAMETERS}({GAP}(?:Экспорт|Export)\b)?", re.IGNORECASE)
# Nearly every method is written like this, and two matches are much quicker than going from mark to mark.
_USUAL_HEAD = re.compile(
    rf"(?:(?<=\w)[ \t]*+{COMMENT}|[ \t\r]*+)\n(?:[ \t\r]*+\n)*+((?:{COMMENT}\n)*+)(?:&((?:На|At)[А-яA-Za-z]++)\r?\n|)"
    rf"((?:(Функция|Function)|Процедура|Procedure) ([А-яA-Za-z][А-я\w]*+)\({_PARAMETERS}"
    rf"(?:( Экспорт| Export)|(?!{GAP}(?i:Экспорт|Export))))(?=[ \t\r]*+\n)"
)
_LIKE_MARK = re.compile(
    r"\n\s*+(?:[#&]|[Кк](?i:онец[пф])|[Пп](?i:роцедура\b)|[Фф](?i:ункция\b)|[Аа](?i:синх\b)"
    r"|[Ee](?i:nd[pf])|[Pp](?i:rocedure\b)|[Ff](?i:unction\b)|[Aa](?i:sync\b))"
)
_USUAL_END = re.compile(r"\s++(КонецПроцедуры|КонецФункции|EndProcedure|EndFunction)\b")
PARAMETER = re.compile(
    rf"{COMMENT}|&{NAME}|((?:Знач|Val)\b{GAP})?({NAME})"
    rf"(?:{GAP}={GAP}((?:{STRING}\s*+)++|{DATE}|[^,/]*+))?",
    re.IGNORECASE,
)
_HEADER_NOISE = re.compile(rf"({STRING})|(?:\s++|{COMMENT})++")
_DIRECTIVE_WORDS = re.compile(rf"#\s*+({NAME})?\s*+({NAME})?")


def outline(text: str) -> list[Method]:
    """Every method of a module in order, whichever preprocessor branch it is in."""
    return _Scanner(text).scan()


def find_methods(methods: list[Method], name: str) -> list[Method]:
    """The methods of that name: several when preprocessor branches each define their own."""
    wanted = fold(name)
    return [method for method in methods if fold(method.name) == wanted]


class _Scanner:
    def __init__(self, text: str) -> None:
        self.text = text
        self.methods: list[Method] = []
        self.regions: list[str] = []
        self.conditions: list[tuple[str, ...]] = []
        self.annotations: list[re.Match[str]] = []
        self.counted = 0
        self.line = 1

    def scan(self) -> list[Method]:
        position = 0
        while mark := self._next_mark(position if self.annotations else self._usual_methods(position)):
            position = mark.end()
            if mark["directive"]:
                self._follow(mark["directive"])
            elif mark["annotation"]:
                self._keep_adjacent_annotations(mark.start("annotation"))
                self.annotations.append(mark)
            elif mark["header"]:
                self._keep_adjacent_annotations(mark.start("header"))
                self.methods.append(self._method(mark))
                position = self.methods[-1].end
        return self.methods

    def _usual_methods(self, position: int) -> int:
        """Takes them for as long as they follow each other, and tells where they end."""
        text, count = self.text, self.text.count
        conditions, regions = tuple(self.conditions), tuple(self.regions)
        while head := _USUAL_HEAD.match(text, position):
            start, (header_start, body_start) = head.start(1), head.span(3)
            mark = _LIKE_MARK.search(text, body_start)
            if not (closing := mark and _USUAL_END.match(text, mark.start())):
                break
            comment, directive, header, function, name, parameters, export = head.groups()
            body_end, position = closing.span(1)
            first_line = self.line + count("\n", self.counted, start)
            line = first_line + count("\n", start, header_start)
            self.line, self.counted = line + count("\n", header_start, position), position
            self.methods.append(
                Method(
                    name,
                    bool(function),
                    parameters,
                    bool(export),
                    False,
                    (directive,) if directive else (),
                    None,
                    conditions,
                    regions,
                    comment,
                    _one_line(header),
                    first_line,
                    line,
                    self.line,
                    start,
                    header_start,
                    body_start,
                    body_end,
                    position,
                )
            )
        return position

    def _next_mark(self, position: int) -> re.Match[str] | None:
        return _MARK_HERE.match(self.text, position) or _NEXT_MARK.search(self.text, position)

    def _keep_adjacent_annotations(self, position: int) -> None:
        """An annotation that other code follows belongs to that code, a variable for one."""
        if self.annotations:
            between = self.text[self.annotations[-1].end() : position]
            if between.strip() and not set(tokenize(between).kinds) <= {"directive", "end"}:
                self.annotations = []

    def _follow(self, directive: str) -> None:
        words = _DIRECTIVE_WORDS.match(directive)
        word = (words[1] or "").lower() if words else ""
        line = directive.partition("//")[0].strip()
        if words and word in ("область", "region"):
            self.regions.append(words[2] or "")
        elif word in ("конецобласти", "endregion"):
            del self.regions[-1:]
        elif word in ("если", "if"):
            self.conditions.append((line,))
        elif word in ("иначеесли", "elsif", "иначе", "else") and self.conditions:
            self.conditions[-1] += (line,)
        elif word in ("конецесли", "endif"):
            del self.conditions[-1:]

    def _method(self, header: re.Match[str]) -> Method:
        text = self.text
        header_start = header.start("header")
        rest = _HEADER_REST.match(text, header.end())
        body_start = rest.end() if rest else header.end()
        annotations, self.annotations = self.annotations, []
        declared = annotations[0].start("annotation") if annotations else header_start
        start, comment = self._comment_above(declared)
        if annotations and not comment.strip("/ \t\r\n"):
            comment = self._comment_above(header_start)[1] or comment
        directives, interceptor = _read_annotations(annotations) if annotations else ((), None)
        conditions, regions = tuple(self.conditions), tuple(self.regions)
        body_end, end = self._find_end(body_start)
        return Method(
            name=header["name"],
            is_function=bool(header["function"]),
            parameter_text=rest[1] if rest else "",
            export=bool(rest and rest[2]),
            is_async=bool(header["async"]),
            directives=directives,
            interceptor=interceptor,
            conditions=conditions,
            regions=regions,
            comment=comment,
            signature=_one_line(text[header_start:body_start]),
            first_line=self._line_at(start),
            line=self._line_at(header_start),
            last_line=self._line_at(end),
            start=start,
            header_start=header_start,
            body_start=body_start,
            body_end=body_end,
            end=end,
        )

    def _line_at(self, offset: int) -> int:
        self.line += self.text.count("\n", self.counted, offset)
        self.counted = offset
        return self.line

    def _comment_above(self, position: int) -> tuple[int, str]:
        text = self.text
        floor = self.methods[-1].end if self.methods else 0
        start = max(text.rfind("\n", floor, position) + 1, floor)
        first = start
        # After another method, the first piece is the rest of that method's last line.
        for line in reversed(text[floor:start].split("\n")[1 if floor else 0 : -1]):
            if not line.strip().lstrip("\ufeff").startswith("//"):
                break
            first -= len(line) + 1
        return first, text[first:start]

    def _find_end(self, body_start: int) -> tuple[int, int]:
        position = body_start
        while (mark := self._next_mark(position)) and mark["directive"]:
            self._follow(mark["directive"])
            position = mark.end()
        if mark and mark["end"]:
            return mark.span("end")
        # The closing keyword stands after other code on its line, or is missing.
        tokens = tokenize(self.text, body_start, mark.start() if mark else None)
        end = body_start
        for index, kind in enumerate(tokens.kinds[:-1]):
            end = tokens.starts[index] + len(tokens.texts[index])
            if kind in ("EndProcedure", "EndFunction") and tokens.kinds[index - 1] != ".":
                return tokens.starts[index], end
        return end, end


def _read_annotations(marks: list[re.Match[str]]) -> tuple[tuple[str, ...], Interceptor | None]:
    directives: list[str] = []
    interceptor = None
    for mark in marks:
        for name, argument in _ONE_ANNOTATION.findall(mark["annotation"]):
            if kind := INTERCEPT_KINDS.get(name.lower()):
                interceptor = Interceptor(kind, argument.strip(' \t"'))
            else:
                directives.append(name)
    return tuple(directives), interceptor


def _read_parameters(text: str) -> tuple[Parameter, ...]:
    return tuple(
        Parameter(name, bool(by_value), default.strip() or None)
        for by_value, name, default in PARAMETER.findall(text)
        if name
    )


def _one_line(header: str) -> str:
    if "\n" not in header:
        return header
    return _HEADER_NOISE.sub(lambda found: found[1] or " ", header).replace("( ", "(", 1)
