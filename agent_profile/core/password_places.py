"""Passwords found by where they stand: after their name, after a flag, or in an address.

Every search is bounded to a few hundred characters around its anchor, so time is linear in the text.
"""

import re
from collections.abc import Iterator

Span = tuple[int, int]

_NAME_TAIL = re.compile(r"(?:pwd|pass|secret|token|key|пароль|uccode|wsp)\w{0,40}+")
_NAME_HEAD = re.compile(r"[\w.-]*")  # Matched on reversed text.
_PASSWORD_NAME = re.compile(
    r"(?i:pwd|passw(?:or)?d|pass_?phrase|[_.-]pass|^--uccode|^wsp|пароль)\d*$|^PASS$"
    r"|(?:PASSWORD|_PWD)_(?!FILE|PATH|MODE|LEN|MIN|MAX)[A-Z0-9_]+$|(?:^|\.)Пароль[А-Я]\w*$"
)
_TOKEN_NAME = re.compile(r"(?:secret|token|(?:api|access|secret)[_-]?key)$", re.IGNORECASE)
_SIGN = re.compile(
    r"""(?P<quote>\\"|""|["']|&quot;)?(?P<sign>[ \t]{0,40}(?:=(?![=>])|:=?|,)[ \t]{0,8}|>"""
    r"""| value=| (?:я ввожу )?текст |[ \t]{1,8})"""
)
_QUOTED = re.compile(
    r"""&quot;(.{1,200}?)&quot;|\\"(.{1,200}?)\\"|\\'(.{1,200}?)\\'|""([^"\n]{1,200})""|«([^»\n]{1,200})»"""
    r"""|"((?:""|\\"|[^"\n]){1,2000})"|'([^'\n]{1,2000})'"""
)
# Up to a space, or to the end of the string or element that the value stands in.
_BARE = re.compile(r"""(?!["'`]|\\')(?:(?!\\[nr"]|</|&quot;|""|["'`](?:[\s,;:.)\]}>]|$))\S){1,2000}+""")
_IN_QUOTES = re.compile(r"""(?<=")(?! ?\+)[^"\r\n]{1,200}|(?<=')[^'\r\n]{1,200}""")
_TO_SEMICOLON = re.compile(r"""[^\s;"'\\&][^;"'\n=<&]{0,80}+(?=;)""")
_TO_LINE_END = re.compile(
    r"""[^\s"'`]\S{0,2000}+(?: [^\s#/\\&|=-][^\s=]{0,40}+){0,2}(?=[ \t]{0,40}(?:\r?$| #))""", re.M
)
_LINE_END = re.compile(r"[ \t]{0,40}(?:\r?$|[ \t][#;])", re.MULTILINE)
_LINE_START = re.compile(r"(?:^|[\n|:#+-]|//|\b(?:set|export|rem))[ \t]*$", re.IGNORECASE)
_ELEMENT_TEXT = re.compile(r"[^<\n]{1,200}(?=</)")
_INSERTING = re.compile(r'(?:Вставить|Insert)\("$', re.IGNORECASE)

_SAYS_PASSWORD = r"[^\d]*(?i:pass|pwd|парол|secret|token)[^\d]*"
_PLACEHOLDER = re.compile(
    r"%\d{1,2}'?|пароль|%s|%\??[\w-]+%|%\(\w+\)s|![A-Z_]+!|#\w+#|\$[{(].*|\$(?:env:\w+|[A-Z_]+|\d)|\{\{.*|<\D*|&lt;\D*|[*.…•?]+"
    rf"|\{{[\dA-Z_]?\}}|\{{[A-Z_]+\}}|[$&@:]{_SAYS_PASSWORD}|[\[{{]{_SAYS_PASSWORD}"
)
# What lies between the end of one string literal and the start of the next: "Pwd=" + Пароль + ";".
_BETWEEN_LITERALS = re.compile(r"""[\s,;)\]}"'].*|[+&].*[+&(, ]|\\['"].*""")
_KEYWORD = re.compile(r"true|false|none|null|nil|undefined|str|string|bytes|bool|required|yes|no|[|>~-]", re.IGNORECASE)
_NAME_IN_CODE = re.compile(r"/\w+/.*|[А-Я][а-я]+(?:_?[А-Я]+[а-я]+)+")  # Вставить("Пароль", "ПарольАдминистратора")
_CALL = re.compile(r"[^\W\d][\w.]*[(\[].*|\?\(.*")
_VARIABLE = re.compile(r"[^\W\d][\w.]*")

_FLAG = re.compile(
    r"""/(?<![^\s,"'|=]/)(?:(ConfigurationRepositoryP|PPasswd|PPwd|WSP|UC)|P(?!roxy|Srv|Port|User))""", re.I
)
_FLAG_GAP = re.compile(r"""(?:"|'), ?(?=["'])|[ \t]{0,4}""")
_LAUNCH = re.compile(
    r"""(?i:1cv8|_ARGS|AdditionalParameters|--additional)|\b(?:DESIGNER|ENTERPRISE|CONFIG)\b"""
    r"""|(?i:designer|enterprise) +/"""
    r"""|(?<![^\s"])/(?:[NFS][\s"\\]|N[А-яЁё]|IBName|WA[+-]|ConfigurationRepository)"""
)
_AFTER_USER = re.compile(r"""(?<![^\s"'=])/N ?(?:"[^"\n]+"|[^\s/"',]+)[\s"',^`\\-]+$""")
_TAKES_PATH = re.compile(r"""(?:/(?:F|Out|Execute|\w*(?:Cfg|Files|IB))|\b(?i:cd|set))\s+["']?$""")
_LOGIN = re.compile(r"""://(?:[^\s/:"'<>]{0,100}+:([^\s/"<>]{1,200})|((?=[\w-]{0,200}\d)[\w-]{16,200}))@""")
_ARGUMENT = re.compile(
    r"""(?:authorization[\\"':=, ]{1,8}(?:basic|bearer) (?=\w)([\w.~+/=-]{4,4000})"""
    r"""|(?:sqlcmd|ibcmd)\b[^\n]{0,300}? -p ?["']?([^\s"']{1,200})"""
    r"""|convertto-securestring (?:-string )?["']([^"'\n]{1,200})["']"""
    r"""|tp(?:соединение|connection)\((?:[^,()]{0,200}+,){3}\s{0,40}"([^"\n]{1,200})"\s?[,)]"""
    r"""|curl\b[^\n]{0,300}? (?:-u|--user) ["']?[^\s:]{1,100}:([^\s"']{1,200}))""",
    re.ASCII,
)


def password_spans(text: str) -> Iterator[Span]:
    """In no order, and they may overlap."""
    lowered = text.replace("İ", "i").lower()  # Far quicker than IGNORECASE. That one letter would become two.
    covered = 0
    for found in _NAME_TAIL.finditer(lowered):
        sign = _SIGN.match(text, found.end())
        if sign and sign.end() >= covered and (span := _after_name(text, found.start(), sign)):
            covered = span[1]
            yield span
    for found in _FLAG.finditer(text):
        if span := _after_launch_flag(text, found):
            yield span
    for pattern in (_LOGIN, _ARGUMENT):
        for found in pattern.finditer(lowered):
            start, end = found.span(found.lastindex or 0)
            if not _PLACEHOLDER.fullmatch(text[start:end]):
                yield start, end


def _after_name(text: str, anchor: int, sign: re.Match[str]) -> Span | None:
    head = _NAME_HEAD.match(text[max(anchor - 60, 0) : anchor][::-1])
    start = anchor - (head.end() if head else 0)
    name, before = text[start : sign.start()], text[max(start - 12, 0) : start]
    is_password = bool(_PASSWORD_NAME.search(name))
    if not is_password and not _TOKEN_NAME.search(name):
        return None
    span = _value_of(text, name, before, sign)
    value = text[span[0] : span[1]] if span else ""
    if not value or _PLACEHOLDER.fullmatch(value):
        return None
    if name in ("PWD", "OLDPWD") and re.match(r"/|\w:", value):  # The shell's current folder.
        return None
    if before.endswith("xmlns:"):  # In a WSDL, wsp is a namespace.
        return None
    if "арол" in name and _NAME_IN_CODE.fullmatch(value):
        return None
    is_random = len(value) >= 8 and bool(re.search(r"\d", value))
    return span if is_password or is_random or (name.isupper() and sign["sign"] == "=") else None


def _value_of(text: str, name: str, before: str, sign: re.Match[str]) -> Span | None:
    at, mark = sign.end(), sign["sign"].strip()
    is_flag = bool(re.match(r"--\w|-P", name))
    if mark == ">":
        return _span(_ELEMENT_TEXT.match(text, at)) if before.endswith("<") else None
    if mark == ",":
        return _quoted(text, at) if sign["quote"] and (is_flag or _INSERTING.search(before)) else None
    if mark.startswith(("value", "я", "текст")):  # <add key="Password" value="…"/>, and a step of a scenario.
        return _quoted(text, at) if sign["quote"] else None
    if not mark and (sign["quote"] or not is_flag or text.startswith(("-", "+"), at)):
        return None
    # Here a quote can only open a value, whatever follows it.
    is_setting = (name.isupper() and _LINE_START.search(before)) or (sign["quote"] == '"' and mark == ":")
    if span := _quoted(text, at) or (_span(_IN_QUOTES.match(text, at + 1)) if is_setting else None):
        is_assignment_in_code = mark == "=" and sign["sign"] != "=" and not name.isupper()
        value = text[span[0] : span[1]]
        is_caption = re.fullmatch(_SAYS_PASSWORD, value) or (
            " " in value and "арол" in name and not re.search(r"\d", value)
        )
        return None if is_caption and (is_assignment_in_code or "арол" in name) else span
    if is_flag and not sign["quote"]:
        return _span(_BARE.match(text, at))
    if sign["quote"]:  # In JSON only a number stands bare.
        return _span(re.compile(r"\d{1,40}").match(text, at))
    return _bare_setting(text, name, before, sign)


def _bare_setting(text: str, name: str, before: str, sign: re.Match[str]) -> Span | None:
    """Unquoted, a password looks much like a variable, so the text around it decides."""
    at, is_tight = sign.end(), sign["sign"] == "="
    if not (bare := _BARE.match(text, at)):
        return None
    value = bare[0]
    signs_of_connection = (is_tight, before.rstrip(" ").endswith(";"), name.lower().endswith("pwd"))
    if sum(signs_of_connection) >= 2 and "_" not in name:
        return _span(_TO_SEMICOLON.match(text, at)) or (at, at + len(value.partition(";")[0]))
    if is_tight and before.endswith(("?", "&", "&amp;")):
        return at, at + len(value.partition("&")[0])
    if name.isupper() and sign["sign"].strip() == "=" and _LINE_START.search(before):
        is_code = not is_tight and _CALL.match(value)
        return None if is_code else _span(_TO_LINE_END.match(text, at) or bare)
    if name.isupper() and is_tight:
        return bare.span()
    word = value.rstrip(";,)")
    if _CALL.match(value) or _KEYWORD.fullmatch(word):
        return None
    if _VARIABLE.fullmatch(word) and (word != value or _names_password(word, name, sign["sign"])):
        return None
    if "арол" in name.lower() and not re.search(r"^[!-~]*\d[!-~]*$", word):
        return None
    stands_alone = _LINE_START.search(before) and _LINE_END.match(text, bare.end()) and word == value
    return bare.span() if is_tight or (stands_alone and re.search(r"\w", value)) else None


def _names_password(word: str, name: str, sign: str) -> bool:
    """``UserPassword`` or ``settings.password`` is a variable, and ``mypassword`` is somebody's choice."""
    is_compound = "." in word or (sign == " = " and not (word.isalpha() and word.islower()))
    return bool(re.fullmatch(_SAYS_PASSWORD, word)) and (is_compound or name.lower().endswith(word.lower()))


def _after_launch_flag(text: str, flag: re.Match[str]) -> Span | None:
    """``/P`` also begins a path, and an option of many other programs."""
    gap = _FLAG_GAP.match(text, flag.end())
    at = gap.end() if gap else flag.end()
    before = text[max(flag.start() - 300, 0) : flag.start()]
    line_start = re.sub(r"[\^\\`]\r?\n", " ", before).rpartition("\n")[2]
    if _TAKES_PATH.search(line_start[-40:]):
        return None
    span = _quoted(text, at)
    if span is None and (bare := _BARE.match(text, at)):
        value, is_joined = bare[0], at == flag.end()
        line_end = text[bare.end() : bare.end() + 100].partition("\n")[0]
        is_path = re.match(r"/|:\w+=|[a-z]\w*(?:/|\.[a-z]{2,4}$)" if is_joined else "/", value)
        in_launch = _LAUNCH.search(line_start) or _LAUNCH.search(line_end) or len(flag[0]) > len("/UC")
        unlike_a_word = r"\d" if before.endswith('"') else r"\w*\d[^/]*$"
        is_evident = flag[0].isupper() and len(value) < 32 and re.match(unlike_a_word, value)
        is_evident = is_evident or (is_joined and re.match("[А-яЁё]", value))  # No path changes alphabet after its P.
        follows_user = _AFTER_USER.search(before) and not value.startswith("/")
        span = bare.span() if follows_user or (not is_path and (in_launch or is_evident)) else None
    return span if span and not _PLACEHOLDER.fullmatch(text[span[0] : span[1]]) else None


def _quoted(text: str, at: int) -> Span | None:
    found = _QUOTED.match(text, at)
    if not found or _BETWEEN_LITERALS.fullmatch(found[found.lastindex or 0]):
        return None
    return found.span(found.lastindex or 0)


def _span(found: re.Match[str] | None) -> Span | None:
    return found.span() if found else None
