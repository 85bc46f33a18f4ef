"""The MCP client. Only ``client`` and ``leniency`` import the SDK, which takes over a second to load."""
