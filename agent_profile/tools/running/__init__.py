"""Running code with no platform."""

COMMANDS = ("run",)
