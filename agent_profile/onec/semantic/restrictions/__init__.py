"""The names in access restrictions: those of roles, and those of SSL."""
