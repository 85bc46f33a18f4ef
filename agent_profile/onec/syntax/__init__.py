"""Exact syntax trees of BSL and of the query language. Nothing here knows a configuration."""
