"""What code means: scopes, symbols and types of BSL, and the resolver of queries."""
