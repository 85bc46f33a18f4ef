"""Finding what nothing uses. It takes a look at the whole project, so it is no part of a check."""
