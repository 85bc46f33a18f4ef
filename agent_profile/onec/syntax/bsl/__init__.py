"""The 1C:Enterprise language: lexer, outline, preprocessor and parser."""
