"""The lexer, grammar and tree of the 1C query language."""
