"""The platform's global functions and the types that need no infobase."""
