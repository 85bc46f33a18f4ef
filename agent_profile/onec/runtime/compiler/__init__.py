"""From the syntax tree of one method to a Python function."""
