"""The MCP server. Only this folder imports the SDK, which is an extra."""
