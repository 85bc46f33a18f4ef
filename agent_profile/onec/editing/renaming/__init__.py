"""Renaming metadata, parts of forms, methods and variables, with everything that names them."""
