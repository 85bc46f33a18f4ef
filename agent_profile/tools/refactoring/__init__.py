"""Changing the structure of code while its behaviour stays, and finding what can go."""

COMMANDS = ("rename", "extract-method", "unused")
