"""The names in data composition schemas and dynamic lists."""
