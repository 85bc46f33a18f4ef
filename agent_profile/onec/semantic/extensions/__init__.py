"""How the objects and interceptors of an extension stand to those of its base."""
