"""Facts about managed forms: their elements, properties, events and standard commands."""
