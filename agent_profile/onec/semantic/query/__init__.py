"""The resolver of queries: what each name in a query means in a configuration."""
