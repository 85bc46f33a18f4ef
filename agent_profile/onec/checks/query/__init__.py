"""The rules about queries. Each asks what the resolver has found."""
