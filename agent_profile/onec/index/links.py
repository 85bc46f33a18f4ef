"""The ways in which one place of a project refers to another."""

from enum import IntEnum


class How(IntEnum):
    """The way in which a method is called or an object is used."""

    CALL = 0
    CALLBACK = 1
    BY_NAME = 2
    EVENT = 3
    COMMAND = 4
    SUBSCRIPTION = 5
    JOB = 6
    ROUTE = 7
    CODE = 8
    QUERY = 9
    STRING = 10
    WRITE = 11
    RECORD_SET = 12
    """A record set or a record manager is made."""
    TYPE = 13
    MOVEMENTS = 14
    SOURCE = 15
    CONTENT = 16
    OWNER = 17
    BASED_ON = 18
    FORM = 19
    PROPERTY = 20
    RIGHT = 21
    INTERFACE = 22
    UNCONFIRMED_CODE = 23
    """``Документы.Заказ`` in a module that has a variable named ``Документы``. No answer shows it."""
    UNCONFIRMED_QUERY = 24
    """``Документ.Заказ`` in a query that has an alias named ``Документ``."""

    @property
    def label(self) -> str:
        return self.name.lower().replace("_", "-")


class Doubt(IntEnum):
    NONE = 0
    PROBABLE = 1
    """Uncertain even if the receiver names a module."""
    VARIABLE = 2
    """Somewhere in the module, the receiver's first word is a variable or a parameter."""
