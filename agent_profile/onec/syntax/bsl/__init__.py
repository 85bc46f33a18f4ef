"""The syntax of the 1C:Enterprise language: lexer, outline, preprocessor, parser, walker and printer."""
