"""The places where code is compiled and run, and the directives that choose among them."""

from dataclasses import dataclass
from enum import IntFlag
from functools import cache
from typing import TYPE_CHECKING

from agent_profile.host.paths import fold


class Context(IntFlag):
    """A set of places. The preprocessor, the platform table and the checks all speak in it."""

    NOWHERE = 0
    THIN_CLIENT = 1
    WEB_CLIENT = 2
    MOBILE_CLIENT = 4
    THICK_CLIENT = 8
    SERVER = 16
    EXTERNAL_CONNECTION = 32
    ORDINARY_CLIENT = 64
    MOBILE_APP_CLIENT = 128
    MOBILE_APP_SERVER = 256
    MOBILE_STANDALONE_SERVER = 512

    MANAGED_CLIENTS = THIN_CLIENT | WEB_CLIENT | MOBILE_CLIENT | THICK_CLIENT | MOBILE_APP_CLIENT
    CLIENTS = MANAGED_CLIENTS | ORDINARY_CLIENT
    SERVERS = SERVER | MOBILE_APP_SERVER | MOBILE_STANDALONE_SERVER
    ALL = CLIENTS | SERVERS | EXTERNAL_CONNECTION

    if not TYPE_CHECKING:
        # A flag's own operators take a microsecond each, and a check of a large dump asks millions of times.
        __and__ = cache(IntFlag.__and__)
        __or__ = cache(IntFlag.__or__)
        __invert__ = cache(IntFlag.__invert__)
        __contains__ = cache(IntFlag.__contains__)


@dataclass(frozen=True, slots=True)
class Directive:
    """A compilation directive. Without ``has_context`` a form's method cannot reach the form."""

    name: str
    english: str
    targets: Context
    has_context: bool = True


_SERVER_SIDE = Context.SERVERS | Context.EXTERNAL_CONNECTION
AT_SERVER = Directive("НаСервере", "AtServer", _SERVER_SIDE)
DIRECTIVES = {
    fold(spelling): directive
    for directive in (
        AT_SERVER,
        Directive("НаКлиенте", "AtClient", Context.CLIENTS),
        Directive("НаСервереБезКонтекста", "AtServerNoContext", _SERVER_SIDE, has_context=False),
        Directive("НаКлиентеНаСервереБезКонтекста", "AtClientAtServerNoContext", Context.ALL, has_context=False),
        Directive("НаКлиентеНаСервере", "AtClientAtServer", Context.ALL),
    )
    for spelling in (directive.name, directive.english)
}
"""By each folded spelling."""
