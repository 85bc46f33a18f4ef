"""Facts about the platform, each stated once. Nothing here reads a file or knows a project."""
